"""A screenshot's crop, file and label."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from edge.vision.types import Image
from models.training.apps.games import SIDE, Game
from models.training.photos import Label

LARGEST_CELL_PX = 44
LOSSLESS = {".png": [cv2.IMWRITE_PNG_COMPRESSION, 6], ".webp": [cv2.IMWRITE_WEBP_QUALITY, 101]}
VAL_EVERY = 6


@dataclass(frozen=True)
class Square:
    """Where a grid lies, in px from the picture's top left edge."""

    left: float
    top: float
    pitch: float

    def middle(self, cell: int) -> tuple[int, int]:
        row, column = divmod(cell, SIDE)
        return round(self.left + (column + 0.5) * self.pitch), round(self.top + (row + 0.5) * self.pitch)


@dataclass(frozen=True)
class Shot:
    game: Game
    image: Image
    grid: Square
    largest_cell_px: int = LARGEST_CELL_PX


def save(shot: Shot, folder: Path, source: str, number: int) -> Label:
    """Writes the grid with half a cell around it."""
    game, grid = shot.game, shot.grid
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * SIDE * grid.pitch + (grid.left, grid.top)
    left, top = np.maximum(corners[0] - grid.pitch / 2, 0).round().astype(int)
    right, bottom = (corners[2] + grid.pitch / 2).round().astype(int)
    scale = min(1, shot.largest_cell_px / grid.pitch)
    image = cv2.resize(shot.image[top:bottom, left:right], None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    files = {suffix: cv2.imencode(suffix, image, options)[1] for suffix, options in LOSSLESS.items()}
    suffix = min(files, key=lambda suffix: files[suffix].size)
    name = f"{source}-{number:03}{suffix}"
    (folder / name).write_bytes(files[suffix].tobytes())
    return {
        "image": name,
        "split": "val" if number % VAL_EVERY == VAL_EVERY - 1 else "train",
        "corners": ((corners - (left, top)) * scale - 0.5).round(2).tolist(),  # A label counts from a pixel's middle.
        "givens": "".join(map(str, game.puzzle.givens)),
        "digits": "".join(map(str, game.digits)),
        "notes": sorted(game.notes),
        "skip": game.unfillable,  # GNOME Sudoku writes an X in them.
        "flat": True,
        "kind": "classic",
        "screen": True,
        "source": source,
    }
