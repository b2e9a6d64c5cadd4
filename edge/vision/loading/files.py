"""A photo, or the pages of a PDF or a TIFF. The format is told from the bytes, never from the name."""

import io
import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, Self

from edge.vision.loading import jpeg, raster
from edge.vision.loading.pdf import MAX_PAGES, Pdf
from edge.vision.loading.photo import ImageError, Photo

PictureSource = str | os.PathLike[str] | bytes | bytearray | memoryview | BinaryIO

MAX_BYTES = 256 * 2**20  # This holds the largest picture uncompressed.
SNIFFED_BYTES = 1024  # A PDF's signature may stand anywhere in this many.
SUFFIXES = {
    *(".jpg", ".jpeg", ".png", ".gif", ".bmp", ".pgm", ".ppm", ".webp"),
    *(".tif", ".tiff", ".avif", ".heic", ".heif", ".pdf"),
}


class PictureFile:
    """An open file, whose pictures are decoded one at a time. Everything here raises ImageError.

    With `max_memory`, in bytes, a picture whose decoding would take more is refused.
    """

    def __init__(self, source: PictureSource, max_memory: int | None = None, max_pages: int = MAX_PAGES) -> None:
        self._stream = _open(source)
        try:
            _check_length(self._stream)
            reader = Pdf if _is_pdf(self._stream.read(SNIFFED_BYTES)) else raster.Raster
            self._pages = reader(self._stream, max_memory, max_pages)
        except BaseException:
            self._stream.close()
            raise
        self.page_count = self._pages.page_count
        self.has_pages = isinstance(self._pages, Pdf) or self.page_count > 1
        # An animation or a burst has frames that are no pages, and only one of them is read.
        self.has_unread_frames = isinstance(self._pages, raster.Raster) and self._pages.has_unread_frames

    def photo(self, page: int = 1) -> Photo:
        """Pages are counted from 1."""
        if not 1 <= page <= self.page_count:
            raise ImageError("missing", f"There is no page {page}: the file has {self.page_count}")
        return self._pages.photo(page)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stream.close()


def load(source: PictureSource, max_memory: int | None = None, page: int = 1) -> Photo:
    """A photo, or one page of a PDF or a TIFF. Raises ImageError."""
    with PictureFile(source, max_memory) as file:
        return file.photo(page)


def load_pages(source: PictureSource, max_memory: int | None = None, max_pages: int = MAX_PAGES) -> Iterator[Photo]:
    """A photo, or each page of a PDF or a TIFF as it is asked for. Raises ImageError."""
    with PictureFile(source, max_memory, max_pages) as file:
        for page in range(1, file.page_count + 1):
            yield file.photo(page)


def is_picture(path: Path) -> bool:
    """Whether a file in a folder is meant to be a picture or a PDF, by its name or else by its first bytes."""
    if path.suffix.lower() in SUFFIXES:
        return True
    with suppress(ImageError, OSError), _open_file(path) as stream:
        return starts_as_picture(stream.read(SNIFFED_BYTES))
    return False


def starts_as_picture(start: bytes) -> bool:
    """Whether these are the first bytes of a picture or a PDF."""
    return start.startswith((jpeg.START, b"%PDF-")) or raster.has_signature(start)


def _is_pdf(start: bytes) -> bool:
    return b"%PDF-" in start and not raster.has_signature(start)


def _open(source: PictureSource) -> BinaryIO:
    """A caller's file object is read from where it stands and left open. It need not be able to seek."""
    if isinstance(source, str | os.PathLike):
        return _open_file(Path(source))
    if isinstance(source, bytes | bytearray | memoryview):
        return io.BytesIO(source)
    if not isinstance(source.read(0), bytes):
        raise ImageError("not_an_image", 'The file was opened as text: open it with mode "rb"')
    copy = io.BytesIO()
    while copy.tell() <= MAX_BYTES and (chunk := source.read(2**20)):
        copy.write(chunk)
    return copy


def _open_file(path: Path) -> BinaryIO:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise ImageError("not_an_image", "This is a folder or a device, not a file: give the path of a picture")
        return path.open("rb")
    except (FileNotFoundError, NotADirectoryError):
        raise ImageError("missing", "No such file: check the path") from None
    except OSError as error:
        raise ImageError("cannot_open", f"The file cannot be opened: {error.strerror}") from None


def _check_length(stream: BinaryIO) -> None:
    length = stream.seek(0, os.SEEK_END)
    stream.seek(0)
    if length == 0:
        raise ImageError("empty", "The file is empty: copy or save the picture again")
    if length > MAX_BYTES:
        raise ImageError("too_large", f"The file is too large: the limit is {MAX_BYTES >> 20} MB; save it as a JPEG")
