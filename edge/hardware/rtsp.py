"""What FFmpeg does not tell of an RTSP camera: whether it is there and is trusted, and why it gave no video."""

import re
import socket
import ssl

from edge.hardware import stream
from edge.hardware.address import Address
from edge.hardware.web import NEEDS_LOGIN


def connect(address: Address, tls: ssl.SSLContext | None) -> socket.socket:
    """Raises OSError."""
    plain = socket.create_connection((address.host, address.port), stream.STALL_S)
    return tls.wrap_socket(plain, server_hostname=address.host) if tls else plain


def why_no_video(address: Address, tls: ssl.SSLContext | None) -> str:
    """Asks for the stream with no login, so that it costs no failed one. Raises OSError."""
    with connect(address, tls) as connection:
        connection.sendall(f"DESCRIBE {address.url_without_login} RTSP/1.0\r\nCSeq: 1\r\n\r\n".encode())
        answer = connection.recv(4096)
    status = re.match(rb"RTSP/\S+ (\d{3})", answer)
    if status is None:
        return "does not speak RTSP: check the port, and rtsp:// against rtsps://"
    if status[1] == b"200":
        return "offers a stream that cannot be played: set it to H.264 or MJPEG"
    if status[1] != b"401":
        return f"answers with RTSP status {status[1].decode()}: check the URL's path"
    if not address.user:
        return NEEDS_LOGIN
    if b"sha-256" in answer.lower():
        return "asks for a digest login with SHA-256, which FFmpeg lacks: set the camera's RTSP login to MD5"
    return "refuses the user name or password in the URL, or else its path"
