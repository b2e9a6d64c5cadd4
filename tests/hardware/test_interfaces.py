import socket
import struct
from ipaddress import ip_address

import pytest

from edge.hardware import interfaces
from edge.hardware.interfaces import own_address

GLOBAL_V6 = "20010db8000000000000000000000005 03 40 00 00 wlan0\n"
LINK_LOCAL_V6 = "fe800000000000000000000000000005 03 40 20 80 wlan0\n"


@pytest.mark.parametrize(
    ("running", "v4", "v6", "expected"),
    [
        ("docker0 wlan0", {"docker0": "172.17.0.1", "wlan0": "192.168.1.9"}, GLOBAL_V6, "192.168.1.9"),
        ("wlan0", {"eth0": "10.0.0.2", "wlan0": "192.168.1.9"}, "", "192.168.1.9"),
        ("wlan0", {}, LINK_LOCAL_V6 + GLOBAL_V6, "2001:db8::5"),
        ("wlan0", {"wlan0": "169.254.3.4"}, LINK_LOCAL_V6, None),
        ("", {"wlan0": "192.168.1.9"}, GLOBAL_V6, None),
    ],
    ids=["a bridge", "a cable pulled out", "only IPv6", "no lease", "Wi-Fi not joined"],
)
def test_the_address_is_one_that_a_phone_can_reach(tmp_path, monkeypatch, running, v4, v6, expected):
    def ioctl(_socket, request, asked):
        name = asked[:16].rstrip(b"\0").decode()
        if request == 0x8913:
            return asked[:16] + struct.pack("=H22x", 0x1003 | (0x40 if name in ("lo", *running.split()) else 0))
        if name not in (addresses := {"lo": "127.0.0.1", **v4}):
            raise OSError("Cannot assign requested address")
        return asked[:16] + struct.pack("=H2x4s16x", socket.AF_INET, socket.inet_aton(addresses[name]))

    for folder in ("sys/class/net/eth0/device", "sys/class/net/wlan0/device", "proc/net"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "proc/net/if_inet6").write_text(v6)
    monkeypatch.setattr(interfaces, "ROOT", tmp_path)
    monkeypatch.setattr(interfaces.fcntl, "ioctl", ioctl)
    monkeypatch.setattr(socket, "if_nameindex", lambda: list(enumerate(["lo", "docker0", "eth0", "wlan0"], 1)))
    assert own_address() == (expected and ip_address(expected))


def test_the_kernel_answers_as_it_is_asked():
    assert ("lo", ip_address("127.0.0.1")) in list(interfaces._addresses())
