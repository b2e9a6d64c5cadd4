"""Network cameras on loopback: GStreamer's RTSP server, µStreamer, and a small HTTP one that sends what a test says."""

import hashlib
import signal
import socket
import subprocess
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote
from urllib.request import parse_http_list, parse_keqv_list

import cv2

from tests.support.waiting import free_port, wait_until

USER = "admin"
PASSWORD = "hunter2@/#"
FRAME_PERIOD_S = 0.05


def as_jpeg(picture):
    return cv2.imencode(".jpg", picture)[1].tobytes()


class CameraServer:
    """A real server's process. `kind` is rtsp, mjpeg or still. `tls` is a certificate and its key, for rtsp."""

    def __init__(self, kind, folder, picture, tls=()):
        self.kind = kind
        self._tls = tls
        self.port = free_port()
        self._file = folder / "view.jpeg"
        self.show(picture)
        self.start()

    def url(self, password=PASSWORD):
        scheme, path = {"rtsp": ("rtsp", "live"), "mjpeg": ("http", "stream"), "still": ("http", "snapshot")}[self.kind]
        scheme += "s" if self._tls else ""
        return f"{scheme}://{USER}:{quote(password, safe='')}@127.0.0.1:{self.port}/{path}"

    def show(self, picture):
        """µStreamer takes the picture only as it starts."""
        self._file.with_suffix(".new").write_bytes(as_jpeg(picture))
        self._file.with_suffix(".new").replace(self._file)

    def start(self):
        if self.kind == "rtsp":
            script = Path(__file__).with_name("rtsp_server.py")
            command = ["/usr/bin/python3", "-I", script, str(self.port), self._file, USER, PASSWORD, *self._tls]
        else:  # With no device, it serves its blank picture.
            command = ["ustreamer", "--device", self._file.with_name("none"), "--blank", self._file]
            command += ["--host", "127.0.0.1", "--port", str(self.port), "--user", USER, "--passwd", PASSWORD]
        self._process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        wait_until(self._listens, f"the {self.kind} server")

    def stall(self):
        self._process.send_signal(signal.SIGSTOP)

    def resume(self):
        self._process.send_signal(signal.SIGCONT)

    def stop(self):
        self._process.kill()
        self._process.wait()

    def _listens(self):
        assert self._process.poll() is None, f"the {self.kind} server did not start: run `make test-packages`"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


# How cameras frame each JPEG of a stream. All of them declare the boundary 123.
FRAMINGS = {
    "ESP32-CAM": b"\r\n--123\r\nContent-Type: image/jpeg\r\nContent-Length: %(length)d\r\n\r\n%(jpeg)b",
    "boundary after": b"Content-Type: image/jpeg\r\nContent-Length: %(length)d\r\n\r\n%(jpeg)b\r\n--123\r\n",
    "no length": b"--123\r\nContent-Type: image/jpeg\r\n\r\n%(jpeg)b\r\n",
    "another boundary, bare line feeds": b"Content-Type: image/jpeg\n\n%(jpeg)b\n--frame\n",
}


def framed(jpeg, framing):
    return FRAMINGS[framing] % {b"length": len(jpeg), b"jpeg": jpeg}


class ScriptedCamera(ThreadingHTTPServer):
    """It sends each of `queued` once, and otherwise `current`. With `digest` set to an algorithm it wants a login."""

    def __init__(self, jpeg, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.current = jpeg
        self.queued = []
        self.sent = 0
        self.framing = "ESP32-CAM"
        self.digest = None
        self.failed_logins = 0
        self.stopping = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def next_jpeg(self):
        self.sent += 1
        return self.queued.pop(0) if self.queued else self.current

    def __exit__(self, *_):
        self.stopping.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        media = {"/": "text/html", "/capture": "image/jpeg", "/stream": "multipart/x-mixed-replace;boundary=123"}
        path = self.path.partition("?")[0]
        if path not in media:
            self.send_error(500 if path == "/broken" else 404)
            return
        if self.server.digest and not self._is_signed_in():
            self.server.failed_logins += "Authorization" in self.headers
            self.send_response(401)
            self.send_header(
                "WWW-Authenticate", f'Digest realm="r", nonce="n", qop="auth", algorithm={self.server.digest}'
            )
            self.end_headers()
            return
        with suppress(OSError):
            self.send_response(200)
            self.send_header("Content-Type", media[path])
            self.end_headers()
            if path != "/stream":
                self.wfile.write(self.server.next_jpeg())
                return
            while not self.server.stopping.wait(FRAME_PERIOD_S):
                self.wfile.write(framed(self.server.next_jpeg(), self.server.framing))

    def _is_signed_in(self):
        def hashed(*words):
            return hashlib.new(self.server.digest.replace("-", ""), ":".join(words).encode()).hexdigest()

        if "Authorization" not in self.headers:
            return False
        given = parse_keqv_list(parse_http_list(self.headers["Authorization"].removeprefix("Digest ")))
        secret, request = hashed(USER, "r", PASSWORD), hashed("GET", self.path)
        return given["response"] == hashed(secret, "n", given["nc"], given["cnonce"], "auth", request)

    def log_message(self, *_):
        pass
