"""A network stream. A thread takes every frame, so that none waits and grows old."""

import os
import threading
from typing import Protocol

import cv2

from edge.config.hardware import CameraSettings
from edge.hardware import mjpeg
from edge.hardware.address import Address
from edge.hardware.frames import CameraError, Frame
from edge.vision.types import Image

OPEN_TIMEOUT_S = 10.0
STALL_S = 5.0
# TCP loses no packets. The rest keeps FFmpeg from studying a slow stream for longer than we wait.
FFMPEG_OPTIONS = "rtsp_flags;prefer_tcp|analyzeduration;1000000|fpsprobesize;0"
UNDECODED = -1  # As the capture's format, this asks for each frame's own bytes.


class Feed(Protocol):
    """An open connection that brings frames."""

    is_undecoded: bool
    """Whether it gives the bytes of JPEGs, which cost nothing to retrieve, or else BGR pixels."""

    def grab(self) -> bool:
        """Wait for the next frame. False once the stream has ended or stalled."""

    def retrieve(self) -> Image | None:
        """The frame that was grabbed last, or None if it is broken."""

    def release(self) -> None: ...


class Stream:
    """Reads a feed until it is closed or fails."""

    def __init__(self, feed: Feed, address: Address, settings: CameraSettings) -> None:
        self._feed = feed
        self._address = address
        self._settings = settings
        self._changed = threading.Condition()
        self._newest: Image | None = None
        self._is_wanted = False
        self._has_ended = False
        self._thread = threading.Thread(target=self._receive, name="Stream", daemon=True)
        self._thread.start()

    def read(self, fresh: bool) -> Frame:
        for _ in range(mjpeg.MOST_TORN_IN_A_ROW):
            if frame := mjpeg.whole_frame(self._take(fresh), self._settings):
                return frame
        raise CameraError(f"{self._address} sends only broken frames; check its signal and its power supply")

    def close(self) -> None:
        """Waits for the connection to end, since a small camera serves only one."""
        self._has_ended = True
        self._thread.join(2 * STALL_S)

    def _take(self, fresh: bool) -> Image:
        with self._changed:
            if fresh:
                self._newest = None
            self._is_wanted = True
            self._changed.wait_for(lambda: self._newest is not None or self._has_ended, STALL_S)
            self._is_wanted = False
            newest = self._newest
            self._newest = None
        if newest is None or self._has_ended:
            raise CameraError(f"{self._address} stopped sending frames; check the camera and the network")
        return newest

    def _receive(self) -> None:
        """Turning video into BGR is costly, so it is done only for a frame that is waited for."""
        try:
            while not self._has_ended and self._feed.grab():
                if self._feed.is_undecoded or self._is_wanted:
                    pixels = self._feed.retrieve()
                    with self._changed:
                        self._newest = pixels if self._feed.is_undecoded or self._is_wanted else None
                        self._changed.notify()
        finally:
            self._feed.release()
            with self._changed:
                self._has_ended = True
                self._changed.notify()


class _FfmpegFeed:
    def __init__(self, capture: cv2.VideoCapture) -> None:
        self._capture = capture
        is_mjpeg = capture.get(cv2.CAP_PROP_FOURCC) == mjpeg.FOURCC
        self.is_undecoded = is_mjpeg and capture.set(cv2.CAP_PROP_FORMAT, UNDECODED)

    def grab(self) -> bool:
        try:
            return self._capture.grab()
        except cv2.error:
            return False

    def retrieve(self) -> Image | None:
        return mjpeg.retrieved(self._capture)

    def release(self) -> None:
        self._capture.release()


def open_with_ffmpeg(address: Address) -> Feed | None:
    """None if that fails. OpenCV does not pass on why."""
    os.environ.setdefault("OPENCV_FFMPEG_CAPTURE_OPTIONS", FFMPEG_OPTIONS)
    options = [
        *(cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, round(1000 * OPEN_TIMEOUT_S)),
        *(cv2.CAP_PROP_READ_TIMEOUT_MSEC, round(1000 * STALL_S)),
        *(cv2.CAP_PROP_N_THREADS, 1),  # Each further thread holds a frame back.
    ]
    capture = cv2.VideoCapture(address.url, cv2.CAP_FFMPEG, options)
    return _FfmpegFeed(capture) if capture.isOpened() else None
