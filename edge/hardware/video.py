"""A video file, played as a camera would show it."""

import os
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from edge.config.hardware import CameraSettings
from edge.hardware.frames import CameraError, Frame, SourceError

Clock = Callable[[], float]

FASTEST_FPS = 240  # A video that claims more, or none, has a damaged header.


class Video:
    """Plays once at its own rate, skipping frames that nobody took in time, and then shows nothing."""

    def __init__(self, path: Path, settings: CameraSettings, clock: Clock = time.monotonic) -> None:
        self._path = path
        self._settings = settings
        self._clock = clock
        self._capture = cv2.VideoCapture()
        self._rewind()
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        self.period_s = 1 / (rate if 0 < rate <= FASTEST_FPS else settings.fps)
        self._started: float | None = None

    def open(self) -> None:
        if not self._capture.isOpened():
            self._rewind()
        self._started = self._clock()

    def read(self, sharp: bool = False, fresh: bool = False) -> Frame:
        if self._started is None:
            raise CameraError("The video is not open")
        due = round((self._clock() - self._started) / self.period_s)
        if self._capture.isOpened() and due > self._position:
            self._frame = self._skip_to(due) or self._end()
        return self._frame

    def close(self) -> None:
        self._started = None
        self._capture.release()

    def _rewind(self) -> None:
        name = os.fsencode(self._path.resolve()).decode(errors="replace")  # OpenCV takes only UTF-8.
        self._capture.open(name, cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
        self._position = -1
        first = self._skip_to(0)
        if first is None:
            raise SourceError(f"Cannot play {self._path}: it is empty, damaged or not a video")
        self._frame = first

    def _skip_to(self, position: int) -> Frame | None:
        while self._position < position:
            if not self._capture.grab():
                return None
            self._position += 1
        decoded, pixels = self._capture.retrieve()
        if not decoded:
            return None
        self._shape = pixels.shape
        return Frame(pixels, self._settings)

    def _end(self) -> Frame:
        self._capture.release()
        return Frame(np.zeros(self._shape, np.uint8), self._settings)
