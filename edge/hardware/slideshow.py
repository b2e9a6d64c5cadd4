"""Photos and the pages of PDFs, shown as a camera would show them."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np

from edge.config import board
from edge.config.hardware import CameraSettings
from edge.hardware.frames import LIVE_SIDE_PX, CameraError, Frame, SourceError
from edge.vision.loading import ImageError, PictureFile
from edge.vision.types import Image

log = logging.getLogger(__name__)
Clock = Callable[[], float]
Stamp = tuple[int, int]  # These are a file's length and the time of its last change.

LISTING_PERIOD_S = 1.0  # A file that is the same in two listings is taken to be whole.
UNFINISHED_SUFFIXES = {".part", ".partial", ".tmp", ".crdownload", ".filepart"}
BLANK_SHAPE = (720, 1280, 3)
# A page of a PDF may take a minute to draw, and the watchdog would take that for a hang.
# So after this long the old picture is given again, while the drawing goes on.
LOADING_PATIENCE_S = 2.0


class Slideshow:
    """A file, or the files that a folder has at the start, round and round. A single picture stays in view.

    A file that arrives in the folder later is shown next, and once. Raises SourceError for a bad single file.
    """

    def __init__(
        self,
        path: Path,
        settings: CameraSettings,
        clock: Clock = time.monotonic,
        patience_s: float = LOADING_PATIENCE_S,
    ) -> None:
        self.period_s = 1 / settings.fps
        self._settings = settings
        self._clock = clock
        self._folder = _Folder(path, clock) if path.is_dir() else None
        self._round = deque(self._folder.first_files if self._folder else [path])
        self._arrived: deque[Path] = deque()
        self._patience_s = patience_s
        self._pages: Iterator[Image] | None = None
        # While this is set, the queues and the pages belong to the thread that loads.
        self._loading: Future[Frame | None] | None = None
        self._photo_in_view: Path | None = None
        self._frame = Frame(np.zeros(BLANK_SHAPE, np.uint8), settings)
        self._is_open = False
        self._next_at = 0.0
        self._has_shown = self._advance(patience_s if self._folder else None)

    def open(self) -> None:
        self._is_open = True
        self._next_at = self._clock() + (self._settings.slide_s if self._has_shown else 0)

    def read(self, sharp: bool = False, fresh: bool = False) -> Frame:
        if not self._is_open:
            raise CameraError("The slideshow is not open")
        if self._folder and not self._loading:
            self._arrived += (path for path in self._folder.arrivals() if path not in self._arrived)
        if self._clock() >= self._next_at and self._advance(self._patience_s):
            self._next_at = self._clock() + self._settings.slide_s
        return self._frame

    def close(self) -> None:
        self._is_open = False

    def _advance(self, patience_s: float | None) -> bool:
        """False if there is nothing else to show yet."""
        if not (self._loading or self._pages or self._has_next_file):
            return False
        loading = self._loading = self._loading or _in_background(self._next_frame)
        if not wait([loading], patience_s).done:
            return False
        self._loading = None
        frame = loading.result()
        self._frame = frame or self._frame
        return frame is not None

    @property
    def _has_next_file(self) -> bool:
        return bool(self._arrived) or list(self._round) not in ([], [self._photo_in_view])

    def _next_frame(self) -> Frame | None:
        while (pixels := next(self._pages or iter(()), None)) is None:
            if not self._has_next_file:
                self._pages = None
                return None
            files = self._arrived or self._round
            self._pages = self._pages_of(files.popleft(), comes_round=files is self._round)
        return _still(pixels, self._settings)

    def _pages_of(self, path: Path, comes_round: bool = False) -> Iterator[Image]:
        try:
            with PictureFile(path, max_memory=board.total_memory() // 2) as file:
                for page in range(1, file.page_count + 1):
                    pixels = file.photo(page).pixels
                    self._photo_in_view = path if file.page_count == 1 else None
                    if comes_round and page == file.page_count:
                        self._round.append(path)
                    yield pixels
        except ImageError as error:
            if not self._folder:
                raise SourceError(f"Cannot play {path}: {error}") from error
            log.warning("Passing over %s: %s", path, error)


class _Folder:
    """Tells which files are new or have changed, once they have stopped growing."""

    def __init__(self, path: Path, clock: Clock) -> None:
        self._path = path
        self._clock = clock
        self._listed = self._listing()
        self._listed_at = clock()
        self._taken = self._listed
        self.first_files = sorted(self._listed)

    def arrivals(self) -> list[Path]:
        if self._clock() - self._listed_at < LISTING_PERIOD_S:
            return []
        try:
            listed = self._listing()
        except OSError as error:
            raise CameraError(f"Cannot look into {self._path}: {error.strerror}") from error
        steady = {path: stamp for path, stamp in listed.items() if self._listed.get(path) == stamp}
        arrived = sorted(path for path, stamp in steady.items() if self._taken.get(path) != stamp)
        self._taken = steady
        self._listed = listed
        self._listed_at = self._clock()
        return arrived

    def _listing(self) -> dict[Path, Stamp]:
        listed = {}
        for path in self._path.iterdir():
            if not path.name.startswith(".") and path.suffix.lower() not in UNFINISHED_SUFFIXES:
                with suppress(OSError):  # It may have gone meanwhile.
                    status = path.stat()
                    if path.is_file():
                        listed[path] = status.st_size, status.st_mtime_ns
        return listed


def _in_background(load: Callable[[], Frame | None]) -> Future[Frame | None]:
    """An executor's thread would hold up the end of the process."""
    loading: Future[Frame | None] = Future()

    def run() -> None:
        try:
            loading.set_result(load())
        except Exception as error:
            loading.set_exception(error)

    threading.Thread(target=run, name="slideshow", daemon=True).start()
    return loading


def _still(pixels: Image, settings: CameraSettings) -> Frame:
    whole = Frame(pixels, settings)
    scale = LIVE_SIDE_PX / max(pixels.shape)
    if scale >= 1:
        return whole
    size = max(1, round(pixels.shape[1] * scale)), max(1, round(pixels.shape[0] * scale))
    return Frame(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA), settings, whole)
