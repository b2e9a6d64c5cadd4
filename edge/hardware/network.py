"""A camera behind a URL: an RTSP stream, an MJPEG stream, or a still that is fetched again and again.

No message here quotes the URL or a library's words about it, since either may hold the password.
"""

import ssl
import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import requests
import urllib3

from edge.config.board import expanded
from edge.config.hardware import CameraSettings
from edge.hardware import multipart, rtsp, stream
from edge.hardware.address import Address
from edge.hardware.frames import CameraError, Frame, SourceError, live_frame
from edge.hardware.web import WebCamera, chunks
from edge.vision.loading import ImageError, load
from edge.vision.types import Image

LEAST_STILL_PERIOD_S = 0.2  # Each still costs the camera a request.
MOST_STILL_BYTES = 16 * 2**20
MOST_STILL_MEMORY = 64 * 2**20
STILL_TRIES = 3
NETWORK_ERRORS = (OSError, ValueError, urllib3.exceptions.HTTPError)  # Those of `requests` are OSErrors.


class NetworkCamera:
    """What an HTTP address gives is found out each time that it is opened. Raises SourceError for a bad ca_file."""

    def __init__(self, address: Address, settings: CameraSettings) -> None:
        self.period_s = 1 / settings.fps
        self._address = address
        self._settings = settings
        self._tls = _tls_context(settings.ca_file) if address.scheme in ("https", "rtsps") else None
        self._stream: stream.Stream | None = None
        self._web: WebCamera | None = None

    def open(self) -> None:
        self.close()
        try:
            with _explained(self._address):
                feed = self._open_rtsp() if self._address.scheme.startswith("rtsp") else self._open_http()
        except CameraError:
            self.close()
            raise
        self.period_s = max(1 / self._settings.fps, 0 if feed else LEAST_STILL_PERIOD_S)
        self._stream = stream.Stream(feed, self._address, self._settings) if feed else None

    def read(self, sharp: bool = False, fresh: bool = False) -> Frame:
        if self._stream:
            return self._stream.read(fresh)
        if self._web is None:
            raise CameraError(f"{self._address} is not open")
        for _ in range(STILL_TRIES):
            try:
                return live_frame(load(self._download(self._web), MOST_STILL_MEMORY).pixels, self._settings)
            except ImageError as error:
                reason = error.message
        raise CameraError(f"{self._address} gives no usable picture. {reason}")

    def close(self) -> None:
        if self._stream:
            self._stream.close()
        if self._web:
            self._web.close()
        self._stream = None
        self._web = None

    def _open_rtsp(self) -> stream.Feed:
        rtsp.connect(self._address, self._tls).close()  # FFmpeg checks no certificate.
        if feed := stream.open_with_ffmpeg(self._address):
            return feed
        raise CameraError(f"{self._address} {rtsp.why_no_video(self._address, self._tls)}")

    def _open_http(self) -> stream.Feed | None:
        """None for a camera that gives stills."""
        self._web = WebCamera(self._address, self._tls)
        response = self._web.get()
        media = response.headers.get("Content-Type", "").lower()
        if media.startswith("multipart/"):
            return _MjpegFeed(response)
        response.close()
        if media.startswith("text/html"):
            remedy = "use the address of the picture or the stream on that page"
            raise CameraError(f"{self._address} gives a web page: {remedy}")
        if media.startswith("image/") or (not media.startswith("video/") and "Content-Length" in response.headers):
            return None
        if feed := stream.open_with_ffmpeg(self._address):
            return feed
        raise CameraError(f"{self._address} gives neither a picture nor a video that can be played: check its path")

    def _download(self, web: WebCamera) -> bytes:
        deadline = time.monotonic() + stream.STALL_S
        data = bytearray()
        with _explained(self._address), web.get() as response:
            for chunk in chunks(response):
                data += chunk
                if len(data) > MOST_STILL_BYTES:
                    limit = f"the limit is {MOST_STILL_BYTES >> 20} MB"
                    raise CameraError(f"{self._address} gives too large a picture: {limit}")
                if time.monotonic() > deadline:
                    raise TimeoutError
        return bytes(data)


class _MjpegFeed:
    is_undecoded = True

    def __init__(self, response: requests.Response) -> None:
        self._response = response
        self._jpegs = multipart.jpegs(chunks(response))
        self._newest = b""

    def grab(self) -> bool:
        deadline = time.monotonic() + stream.STALL_S
        try:
            while (jpeg := next(self._jpegs)) is None:
                if time.monotonic() > deadline:
                    return False
        except (StopIteration, *NETWORK_ERRORS):
            return False
        self._newest = jpeg
        return True

    def retrieve(self) -> Image:
        return np.frombuffer(self._newest, np.uint8)

    def release(self) -> None:
        self._response.close()


def _tls_context(ca_file: str) -> ssl.SSLContext:
    """A camera's own certificate seldom has its address or meets the strict rules, so one in `ca_file` need not."""
    if not ca_file:
        return ssl.create_default_context()
    try:
        context = ssl.create_default_context(cafile=expanded(ca_file))
    except OSError as error:
        raise SourceError(f"cannot use [camera] ca_file {ca_file} ({error.strerror}): give a PEM file") from None
    context.check_hostname = False
    context.verify_flags = ssl.VERIFY_X509_PARTIAL_CHAIN
    return context


@contextmanager
def _explained(address: Address) -> Iterator[None]:
    try:
        yield
    except NETWORK_ERRORS as error:
        raise CameraError(f"{address} {_what_happened(error)}") from None


def _what_happened(error: BaseException) -> str:
    """The libraries wrap each other's errors, and the first one tells the most."""
    while not isinstance(error, ssl.SSLError | TimeoutError) and (earlier := error.__cause__ or error.__context__):
        error = earlier
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"has a certificate that is not trusted ({error.verify_message}): name it as ca_file under [camera]"
    if isinstance(error, ssl.SSLError):
        return f"does not speak TLS as we do ({error.reason}): check the port and the scheme"
    if isinstance(error, TimeoutError):
        return "does not answer in time: check the camera and the network"
    if isinstance(error, requests.TooManyRedirects):
        return "keeps sending us to another address: check the URL's path"
    if isinstance(error, OSError):
        return f"cannot be reached ({error.strerror or 'it hung up'}): check the camera and the network"
    return "broke off, or does not speak HTTP: check the port and the scheme"
