"""The row of dashes under each grid of a booklet, from which a photo tells the puzzle's number and its place.

Positions are in sides of the grid, from its top left corner. So a tag is found from the grid alone, at any size.
"""

import binascii
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from edge.render.lettering import Colour
from edge.vision.types import Image

Zone = tuple[float, float, float, float]  # Left, top, right and bottom.

TAG_ZONE: Zone = (0, 1.06, 1, 1.11)  # The dashes lie in the middle of it, with room for a bent page.
NAME_ZONE: Zone = (-0.04, -0.3, 1.04, -0.01)  # Above a page's first grid: its label, and the line for the name.
PLACES = 32  # Each has a dash or not: one at each end, and 17 bits of data with 13 that check them.
READ_SIZE = (8 * PLACES, 16)  # `read` takes the zone at this width and height, in pixels.

_DATA_BITS, _CHECK_BITS = 17, 13
_DASH_WIDTH = 0.75  # Of a place.
_DASH_HEIGHT = 0.014
_LEAST_DARKNESS = 0.15  # Of the dashes at the ends, as a share of the paper's brightness.


@dataclass(frozen=True)
class Tag:
    number: int  # From 1 to 1023.
    slot: int  # The puzzle's place on its page, from 0.
    on_page: int  # How many puzzles that page has.
    is_answer: bool

    def draw(self, sheet: Image, left: int, top: int, side: int, colour: Colour) -> None:
        """Under the grid that has this corner and side, in pixels."""
        middle = top + side * (TAG_ZONE[1] + TAG_ZONE[3]) / 2
        rows = slice(round(middle - side * _DASH_HEIGHT / 2), round(middle + side * _DASH_HEIGHT / 2))
        for place in np.flatnonzero(self._dashes()):
            start, end = (round(left + side * (place + 0.5 + way * _DASH_WIDTH / 2) / PLACES) for way in (-1, 1))
            sheet[rows, start:end] = colour

    @classmethod
    def read(cls, zone: Image) -> Self | None:
        """From the grey `TAG_ZONE` seen straight on. None if there is no tag, or it is not clear."""
        middles = zone.reshape(len(zone), PLACES, -1)[:, :, 2:-2].mean(axis=2, dtype=np.float32)
        smooth = cv2.blur(middles, (1, 3))
        darkness = 1 - smooth.min(axis=0) / np.maximum(smooth.max(axis=0), 1)
        if min(darkness[0], darkness[-1]) < _LEAST_DARKNESS:
            return None
        dashes = (darkness > np.linspace(darkness[0], darkness[-1], PLACES) / 2).tolist()
        data = int("".join("01"[dash] for dash in dashes[1 : 1 + _DATA_BITS]), 2)
        tag = cls(data >> 7, data >> 4 & 7, data >> 1 & 7, bool(data & 1))
        return tag if tag._dashes() == dashes and tag.slot < tag.on_page else None

    def _dashes(self) -> list[bool]:
        data = self.number << 7 | self.slot << 4 | self.on_page << 1 | self.is_answer
        check = binascii.crc_hqx(data.to_bytes(3), 0xFFFF) % 2**_CHECK_BITS
        return [bit == "1" for bit in f"1{data:0{_DATA_BITS}b}{check:0{_CHECK_BITS}b}1"]
