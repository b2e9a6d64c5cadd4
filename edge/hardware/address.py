"""A network camera's URL. Makers put passwords in its path and query too, so only its host is ever shown."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit, urlunsplit

from edge.hardware.frames import SourceError

DEFAULT_PORTS = {"rtsp": 554, "rtsps": 322, "http": 80, "https": 443}
_LOOKS_LIKE_URL = re.compile(r"://|^\s*\w+:.*[@=]|^\s*\w+:/")
_ADVICE = "In a user name or password, write / as %2F, ? as %3F and # as %23; after the host, write @ as %40"


@dataclass(frozen=True)
class Address:
    scheme: str
    host: str
    port: int
    url: str = field(repr=False)
    url_without_login: str = field(repr=False)
    user: str | None = field(repr=False)
    password: str = field(repr=False)

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{self.scheme}://{host}:{self.port}"


def is_url(source: str) -> bool:
    """True for a mistyped one too, which must not be repeated in a message either."""
    return bool(_LOOKS_LIKE_URL.search(source))


def parse(url: str) -> Address:
    """Raises SourceError, which never quotes the URL."""
    try:
        parts = urlsplit(url.strip())
        port = parts.port
    except ValueError:
        raise SourceError(f"The camera's URL has no usable host and port. {_ADVICE}") from None
    if parts.scheme not in DEFAULT_PORTS or not parts.hostname:
        raise SourceError("The camera's URL must begin with rtsp://, rtsps://, http:// or https://, and name a host")
    if "@" in parts.path + parts.query + parts.fragment:
        raise SourceError(f"The camera's URL does not show where its password ends. {_ADVICE}")
    return Address(
        scheme=parts.scheme,
        host=parts.hostname,
        port=port or DEFAULT_PORTS[parts.scheme],
        url=urlunsplit(parts),
        url_without_login=urlunsplit(parts._replace(netloc=parts.netloc.rpartition("@")[2])),
        user=unquote(parts.username) if parts.username else None,
        password=unquote(parts.password or ""),
    )
