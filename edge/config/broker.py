"""The broker's settings and its address."""

from dataclasses import dataclass, field
from typing import Annotated, ClassVar
from urllib.parse import quote, unquote, urlsplit

from msgspec import Meta, Struct

from edge.contract.topics import DEFAULT_PREFIX

DEFAULT_PORTS = {"mqtt": 1883, "mqtts": 8883, "ws": 80, "wss": 443}
DEFAULT_WEBSOCKET_PATH = "/mqtt"
TOPIC_LEVELS = r"^(?!\$)[^/+#\x00-\x1f\x7f-\x9f]+(/[^/+#\x00-\x1f\x7f-\x9f]+)*\Z"
URL_PUNCTUATION = "/?&=%+:,;"
# The address is never quoted back: it may hold a password.
URL_REMEDY = "the broker's address must look like mqtt://HOST:PORT or ws://HOST:PORT/PATH; mqtts:// or wss:// for TLS"


class MqttSettings(Struct, frozen=True, forbid_unknown_fields=True):
    broker: Annotated[
        str, Meta(description="The broker, as mqtt://HOST:PORT or ws://HOST:PORT/PATH; mqtts:// or wss:// for TLS")
    ] = "mqtt://localhost:1883"
    username: Annotated[str, Meta(description="The user name, if the broker asks for one")] = ""
    password: Annotated[str, Meta(description="That user's password")] = ""
    ca_file: Annotated[
        str, Meta(description="PEM file of the authority that signed the broker's certificate; empty for the system's")
    ] = ""
    cert_file: Annotated[str, Meta(description="PEM file of a client certificate, if the broker asks for one")] = ""
    key_file: Annotated[str, Meta(description="PEM file of that certificate's key, with no passphrase")] = ""
    prefix: Annotated[
        str,
        Meta(
            description="Topics begin PREFIX/DEVICE-ID/. It may have several levels, but no + or #",
            pattern=TOPIC_LEVELS,
            max_length=128,
        ),
    ] = DEFAULT_PREFIX
    home_assistant: Annotated[bool, Meta(description="Announce the device to Home Assistant")] = True
    discovery_prefix: Annotated[
        str,
        Meta(
            description="The discovery prefix that Home Assistant's MQTT integration is set to, with no + or #",
            pattern=TOPIC_LEVELS,
            max_length=128,
        ),
    ] = "homeassistant"

    may_speak_mqtt_5: ClassVar[bool] = True  # This is no key of the file. The demo knows its own broker better.

    def __post_init__(self) -> None:
        if not parse_broker(self.broker).tls and (self.ca_file or self.cert_file):
            raise ValueError("certificates are set but broker has no TLS: begin its address with mqtts:// or wss://")
        if self.key_file and not self.cert_file:
            raise ValueError("key_file is set without cert_file: set both, or neither")
        if self.password and not (self.username or parse_broker(self.broker).username):
            raise ValueError("password is set without username: set both, or neither")

    def __repr__(self) -> str:
        return f"MqttSettings({parse_broker(self.broker)})"


@dataclass(frozen=True)
class BrokerAddress:
    """Prints without its credentials, so it is safe to log."""

    scheme: str
    host: str
    port: int
    username: str = ""
    password: str = field(default="", repr=False)
    websocket_path: str = field(default="", repr=False)  # Its query may hold a token.

    @property
    def tls(self) -> bool:
        return self.scheme in ("mqtts", "wss")

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{self.scheme}://{host}:{self.port}{self.websocket_path.partition('?')[0]}"


def parse_broker(url: str) -> BrokerAddress:
    """Read [SCHEME://][USER:PASSWORD@]HOST[:PORT], with a path after it for websockets. Raises ValueError."""
    try:
        parts = urlsplit(url.strip() if "://" in url else f"mqtt://{url.strip()}")
        default_port = DEFAULT_PORTS[parts.scheme]
        port = default_port if parts.port is None else parts.port
        host = parts.hostname or ""
        host.encode("idna")
    except (ValueError, KeyError):
        raise ValueError(URL_REMEDY) from None
    is_websocket = parts.scheme in ("ws", "wss")
    has_path = bool(parts.path.strip("/") or parts.query)
    # An @ in the path means that a password with a slash in it was not percent-encoded.
    if not host or " " in host or not port or parts.fragment or "@" in parts.path or (has_path and not is_websocket):
        raise ValueError(URL_REMEDY)
    path = (parts.path or DEFAULT_WEBSOCKET_PATH) + (f"?{parts.query}" if parts.query else "")
    return BrokerAddress(
        parts.scheme,
        host,
        port,
        username=unquote(parts.username or ""),
        password=unquote(parts.password or ""),
        websocket_path=quote(path, safe=URL_PUNCTUATION) if is_websocket else "",
    )
