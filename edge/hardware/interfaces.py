"""This machine's own address on its network. Finding it sends nothing."""

import fcntl
import ipaddress
import socket
import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

ROOT = Path("/")

# From linux/sockios.h and linux/if.h: the requests, and where their answers stand in `struct ifreq`.
GET_FLAGS = 0x8913
GET_ADDRESS = 0x8915
REQUEST = struct.Struct("16s24x")
FLAGS = struct.Struct("16xH")
ADDRESS = struct.Struct("20x4s")
RUNNING = 0x40  # The cable is in, or the Wi-Fi is joined.

Address = ipaddress.IPv4Address | ipaddress.IPv6Address


def own_address() -> Address | None:
    """None while no network is up. A real port comes before a bridge or a tunnel, and IPv4 before IPv6."""
    ranked = [
        (not (ROOT / "sys/class/net" / name / "device").exists(), address.version, address)
        for name, address in _addresses()
        if not (address.is_loopback or address.is_link_local)
    ]
    return min(ranked, key=lambda each: each[:2])[2] if ranked else None


def _addresses() -> Iterator[tuple[str, Address]]:
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        names = [
            name for _, name in socket.if_nameindex() if FLAGS.unpack_from(_ask(probe, GET_FLAGS, name))[0] & RUNNING
        ]
        for name in names:
            with suppress(OSError):  # It has no IPv4 address.
                yield name, ipaddress.IPv4Address(ADDRESS.unpack_from(_ask(probe, GET_ADDRESS, name))[0])
        for digits, *_, name in map(str.split, (ROOT / "proc/net/if_inet6").read_text().splitlines()):
            if name in names:
                yield name, ipaddress.IPv6Address(int(digits, 16))


def _ask(probe: socket.socket, request: int, name: str) -> bytes:
    return fcntl.ioctl(probe, request, REQUEST.pack(name.encode()))
