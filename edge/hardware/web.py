"""Requests to a camera's web server."""

import ssl
from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from requests.auth import HTTPBasicAuth, HTTPDigestAuth

from edge.hardware import stream
from edge.hardware.address import Address
from edge.hardware.frames import CameraError

CHUNK_BYTES = 2**16
NEEDS_LOGIN = "asks for a login: put it in the URL, as USER:PASSWORD@ before the host"


class WebCamera:
    """It logs in as the camera's first answer asks, so a wrong password costs one failed login a try."""

    def __init__(self, address: Address, tls: ssl.SSLContext | None) -> None:
        self._address = address
        self._session = requests.Session()
        self._session.trust_env = False  # A proxy for the internet cannot reach a camera at home.
        self._session.headers["Accept-Encoding"] = "identity"
        if tls:
            self._session.mount("https://", _TrustingAdapter(tls))

    def get(self) -> requests.Response:
        """The answer, with its body yet to be read. Raises CameraError, or what `requests` does."""
        response = self._ask()
        if response.status_code == HTTPStatus.UNAUTHORIZED and self._address.user and not self._session.auth:
            response.close()
            self._session.auth = self._login(self._address.user, response.headers.get("WWW-Authenticate", ""))
            response = self._ask()
        if not response.ok:
            response.close()
            raise CameraError(f"{self._address} {self._why_refused(response)}")
        return response

    def close(self) -> None:
        self._session.close()

    def _ask(self) -> requests.Response:
        return self._session.get(self._address.url_without_login, stream=True, timeout=stream.STALL_S)

    def _login(self, user: str, challenge: str) -> HTTPBasicAuth | HTTPDigestAuth:
        if "digest " in challenge.lower():
            return HTTPDigestAuth(user, self._address.password)
        return HTTPBasicAuth(user.encode(), self._address.password.encode())

    def _why_refused(self, response: requests.Response) -> str:
        status = response.status_code
        if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            if not self._address.user:
                return NEEDS_LOGIN
            if status == HTTPStatus.UNAUTHORIZED and "Authorization" not in response.request.headers:
                return "asks for a kind of login that is not supported: set it to basic, or digest with MD5 or SHA-256"
            return "refuses the user name or password in the URL"
        remedy = "check the URL's path" if status < HTTPStatus.INTERNAL_SERVER_ERROR else "it is busy or failing"
        return f"answers with HTTP status {status}: {remedy}"


def chunks(response: requests.Response) -> Iterator[bytes]:
    """The body, each piece as soon as it has come. `iter_content` would wait until it has a full one."""
    while chunk := response.raw.read1(CHUNK_BYTES, decode_content=True):
        yield chunk


class _TrustingAdapter(HTTPAdapter):
    """Trusts what our TLS context does, and not the list of authorities that comes with `requests`."""

    def __init__(self, tls: ssl.SSLContext) -> None:
        self._tls = tls
        super().__init__()

    def init_poolmanager(self, *arguments: Any, **options: Any) -> None:
        options["ssl_context"] = self._tls
        if not self._tls.check_hostname:
            options["assert_hostname"] = False
        super().init_poolmanager(*arguments, **options)

    def cert_verify(self, *_: Any, **__: Any) -> None:
        """It would add that list."""
