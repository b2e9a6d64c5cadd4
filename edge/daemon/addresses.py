"""Where a phone on the same network finds the dashboard."""

import ipaddress
import math
import socket
from typing import NamedTuple

from edge.config.settings import DashboardSettings
from edge.hardware.interfaces import Address, own_address

KEPT_S = 3.0  # The network may come up late, and its address may change.


class Reach(NamedTuple):
    links: tuple[str, ...]  # By name, and then by number. There are none if it listens on loopback only.
    is_network_up: bool


class Addresses:
    def __init__(self, settings: DashboardSettings) -> None:
        self._settings = settings
        self._reach = Reach((), False)
        self._found_at = -math.inf

    def at(self, now: float) -> Reach:
        if now - self._found_at >= KEPT_S:
            number = own_address()
            hosts = _hosts(self._settings.host, number)
            self._reach = Reach(tuple(f"http://{host}:{self._settings.port}" for host in hosts), number is not None)
            self._found_at = now
        return self._reach


def is_on_the_network(settings: DashboardSettings) -> bool:
    return bool(_hosts(settings.host, None))


def _hosts(host: str, number: Address | None) -> list[str]:
    try:
        listening = ipaddress.ip_address(host)
    except ValueError:
        return [] if host == "localhost" else [host]
    if not listening.is_unspecified:
        return [] if listening.is_loopback else [_literal(listening)]
    name = f"{socket.gethostname().partition('.')[0]}.local"
    return [name, _literal(number)] if number and number.version == listening.version else [name]


def _literal(address: Address) -> str:
    return f"[{address}]" if address.version == 6 else str(address)
