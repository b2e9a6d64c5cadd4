"""Sheets as a PDF file, in memory that does not grow with their number."""

import io
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any, BinaryIO

import cv2
import pypdfium2

from edge.render.booklet import DPI
from edge.vision.types import Image

_POINTS_PER_INCH = 72
_JPEG_QUALITY = 90


def write_pdf(sheets: Iterable[Image], file: BinaryIO) -> None:
    """One sheet at a time is in memory. Their JPEGs wait on disk until the library copies them into the file."""
    with tempfile.TemporaryDirectory() as folder, pypdfium2.PdfDocument.new() as document:
        for number, sheet in enumerate(sheets):
            height, width = (side * _POINTS_PER_INCH / DPI for side in sheet.shape)
            jpeg = Path(folder, f"{number}.jpg")
            jpeg.write_bytes(cv2.imencode(".jpg", sheet, (cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY))[1].tobytes())
            picture = pypdfium2.PdfImage.new(document)
            picture.load_jpeg(_ClosedFile(jpeg), inline=False)
            picture.set_matrix(pypdfium2.PdfMatrix().scale(width, height))
            page = document.new_page(width, height)
            page.insert_obj(picture)
            page.gen_content()
            page.close()
        output = _Output(file)
        document.save(output)
    if output.error:
        raise output.error


class _Output:
    """Keeps the first error, such as a full disk's, which the library would only print."""

    def __init__(self, file: BinaryIO) -> None:
        self.error: BaseException | None = None
        self._file = file

    def write(self, data: bytes) -> None:
        try:
            self._file.write(data)
        except BaseException as error:
            self.error = self.error or error


class _ClosedFile(io.RawIOBase):
    """A file that is open only while it is read, since a booklet may have more pages than a process has descriptors."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._position = 0

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._path.stat().st_size)[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        with self._path.open("rb") as file:
            file.seek(self._position)
            count = file.readinto(buffer)
        self._position += count
        return count
