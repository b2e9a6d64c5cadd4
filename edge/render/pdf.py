"""Pictures as the pages of a PDF file. Each is written as it comes, so memory does not grow with their number."""

import zlib
from collections.abc import Iterable
from typing import BinaryIO

import cv2
import numpy as np

from edge.vision.types import Image

DPI = 200
_POINTS_PER_INCH = 72
_A4_HEIGHT_POINTS = 842
_CATALOG, _PAGE_TREE = 1, 2  # Object numbers. These two are written last, when the pages are known.


class PdfWriter:
    """Each method returns the next bytes of the file."""

    def __init__(self) -> None:
        self._length = 0
        self._offsets: dict[int, int] = {}
        self._pages: list[int] = []

    def sheet(self, grey: Image) -> bytes:
        """A page to print at 200 dots an inch. Sixteen greys are enough for smooth edges, and pack small."""
        height, width = grey.shape
        levels = np.pad(grey >> 4, ((0, 0), (0, width % 2)))
        data = zlib.compress((levels[:, ::2] << 4 | levels[:, 1::2]).tobytes())
        keys = "/ColorSpace/DeviceGray/BitsPerComponent 4/Filter/FlateDecode"
        return self._page(width, height, _POINTS_PER_INCH / DPI, keys, data)

    def photo(self, jpeg: bytes) -> bytes:
        """A colour JPEG, on a page as long as A4."""
        height, width = np.shape(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE))
        keys = "/ColorSpace/DeviceRGB/BitsPerComponent 8/Filter/DCTDecode"
        return self._page(width, height, _A4_HEIGHT_POINTS / max(width, height), keys, jpeg)

    def end(self) -> bytes:
        kids = " ".join(f"{number} 0 R" for number in self._pages)
        objects = self._object(_CATALOG, f"/Type/Catalog/Pages {_PAGE_TREE} 0 R")
        objects += self._object(_PAGE_TREE, f"/Type/Pages/Kids[{kids}]/Count {len(self._pages)}")
        size = len(self._offsets) + 1
        table = "".join(f"{self._offsets[number]:010} 00000 n \n" for number in range(1, size))
        trailer = f"trailer<</Size {size}/Root {_CATALOG} 0 R>>\nstartxref\n{self._length}\n%%EOF\n"
        return objects + f"xref\n0 {size}\n0000000000 65535 f \n{table}{trailer}".encode()

    def _page(self, width: int, height: int, points_per_pixel: float, image_keys: str, data: bytes) -> bytes:
        page = _PAGE_TREE + 1 + 3 * len(self._pages)
        contents, image = page + 1, page + 2
        self._pages.append(page)
        across, down = (f"{side * points_per_pixel:.2f}" for side in (width, height))
        keys = f"/Type/Page/Parent {_PAGE_TREE} 0 R/MediaBox[0 0 {across} {down}]/Contents {contents} 0 R"
        return (
            self._object(page, f"{keys}/Resources<</XObject<</Picture {image} 0 R>>>>")
            + self._object(contents, "", f"{across} 0 0 {down} 0 0 cm /Picture Do".encode())
            + self._object(image, f"/Type/XObject/Subtype/Image/Width {width}/Height {height}{image_keys}", data)
        )

    def _object(self, number: int, keys: str, stream: bytes | None = None) -> bytes:
        header = b"" if self._length else b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n"  # The comment marks the file as binary.
        body = f"<<{keys}>>".encode()
        if stream is not None:
            body = f"<<{keys}/Length {len(stream)}>>\nstream\n".encode() + stream + b"\nendstream"
        written = header + b"%d 0 obj\n%s\nendobj\n" % (number, body)
        self._offsets[number] = self._length + len(header)
        self._length += len(written)
        return written


def write_pdf(sheets: Iterable[Image], file: BinaryIO) -> None:
    writer = PdfWriter()
    file.writelines(map(writer.sheet, sheets))
    file.write(writer.end())
