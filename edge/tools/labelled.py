"""Saves a scan's cells with their labels, in the form that `make teach` and `make model` train on."""

import hashlib
import json
from pathlib import Path

import cv2
import numpy as np

from edge.contract.grid import GAP, Grid, split_rows
from edge.contract.puzzles import fits_puzzles, packed
from edge.contract.result import Result
from edge.puzzle.grids import rules_of
from edge.puzzle.layout import merged
from edge.vision.cells import tiles
from edge.vision.flatten import corners_of, flat_crossings, flatten, grey_of
from edge.vision.loading import Photo

CELL_PX = 48  # The margin round the grid is as wide.


def save_cells(photo: Photo, result: Result, folder: Path, name: str) -> int:
    """Saves the solved grids, since only their labels have been checked, and returns the number of cells.

    Saving a photo again, with corrections say, replaces its labels.
    """
    solved = [grid for grid in result.grids if grid.status == "solved"]
    labels = [_save(photo, grid, folder, name) for grid in solved]
    if labels:
        listing = folder / "labels.jsonl"
        earlier = [json.loads(line) for line in listing.read_text().splitlines() if line] if listing.exists() else []
        latest = {label["image"]: label for label in earlier + labels}
        part = listing.with_suffix(".part")
        part.write_text("".join(json.dumps(label) + "\n" for label in latest.values()))
        part.replace(listing)
    return sum(sum(symbol != GAP for symbol in split_rows(grid.givens)) - len(grid.doubtful) for grid in solved)


def _save(photo: Photo, grid: Grid, folder: Path, name: str) -> dict[str, object]:
    points = np.array(grid.crossings).reshape(grid.rows + 1, grid.columns + 1, 2)
    crossings = (points + 0.5) * photo.pixels.shape[1] / photo.width - 0.5
    flat = flatten(photo.pixels, crossings, CELL_PX, CELL_PX)
    if tiles.is_dark_theme(tiles.cut(grey_of(flatten(photo.pixels, crossings, tiles.PITCH, tiles.MARGIN))), False):
        flat = 255 - flat
    png = cv2.imencode(".png", flat)[1].tobytes()
    path = folder / f"{name}-{hashlib.sha256(png).hexdigest()[:8]}.png"
    folder.mkdir(parents=True, exist_ok=True)
    path.write_bytes(png)
    layout = rules_of(grid).layout
    digits = layout.to_rows(merged(layout.from_rows(grid.givens), layout.from_rows(grid.entries)))
    return {
        "image": path.name,
        "split": "train",
        "flat": True,
        "corners": (corners_of(flat_crossings(grid.rows, grid.columns) + 1) * CELL_PX - 0.5).tolist(),
        "givens": packed(grid.givens) if fits_puzzles(grid) else grid.givens,
        "digits": packed(digits) if fits_puzzles(grid) else digits,
        "skip": [cell.index_in(grid.columns) for cell in (*grid.doubtful, *grid.misfits)],
    }
