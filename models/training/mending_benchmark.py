"""Strikes out one entry in each held-out photo of real pencil, writes another beside it, and counts what a scan says.

Half of the cells are mended rightly: another cell's digit is struck, and the true one stands beside it. In the others,
the true digit is struck and a wrong one stands beside it. Exits 1 if one of those passes as right.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

import cv2
import numpy as np

from edge.contract.grid import USUAL_SIZE, Cell, split_rows
from edge.reading.pipeline import scan_image
from edge.vision.flatten import flatten
from edge.vision.types import Image
from models.training import photos
from models.training.chance import Random, one_of
from models.training.pages.canvas import CENTRE
from models.training.pages.lettering import Pen
from models.training.writers import Hand

PITCH_PX = 56
COLUMNS = ("cells", "read", "doubtful", "accused", "passed", "misread", "refused")


def mended(rng: Random, sheet: photos.Sheet, is_right: bool) -> tuple[Image, int, int]:
    """The picture, the mended cell, and the digit that now stands in it."""
    image, crossings, label = sheet
    flat = flatten(image, crossings, PITCH_PX, PITCH_PX)
    canvas = photos.canvas_on(flat, PITCH_PX)
    digits = label["digits"]
    entries = [cell for cell, digit in enumerate(digits) if digit != label["givens"][cell]]
    cell = one_of(rng, entries)
    other = one_of(rng, [each for each in entries if digits[each] != digits[cell]])
    if is_right:
        (x, y), (left, top) = (np.add(canvas.corner_px(each), 4) for each in (cell, other))
        ink, paper = (flat[row:, column:][: PITCH_PX - 8, : PITCH_PX - 8] for column, row in ((left, top), (x, y)))
        paper[:] = (ink * (np.median(paper) / np.median(ink))).clip(0, 255)
    pen = Pen(rng, Hand(rng, "unseen", None), np.percentile(flat[PITCH_PX:-PITCH_PX, PITCH_PX:-PITCH_PX], 2, (0, 1)))
    digit = int(digits[cell if is_right else other])
    pen.strike_out(canvas, cell, photos.WRITING_SIZE, CENTRE)
    pen.write_beside(canvas, digit, cell, photos.WRITING_SIZE)
    return flat, cell, digit


def verdict(image: Image, cell: int, digit: int, is_right: bool) -> str:
    grid = scan_image(image).main_grid
    if not grid or grid.status != "solved":
        return "refused"
    if Cell.at(cell) in grid.doubtful:
        return "doubtful"
    entry = split_rows(grid.entries)[cell]
    if entry == str(digit):
        return "read"
    if Cell.at(cell) in grid.mistakes:
        return "accused" if is_right else "misread"
    return "misread" if entry == "." else "passed"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help='a folder of labelled photos; those with "split": "val" are used')
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rounds", type=int, default=3, help="how often each photo is mended each way")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    rng = np.random.default_rng(args.seed)
    table = {True: Counter[str](), False: Counter[str]()}
    for sheet in photos.sheets(args.data, "val"):
        if sheet[2]["givens"].count("0") - sheet[2]["digits"].count("0") > USUAL_SIZE:
            for is_right in (True, False) * args.rounds:
                table[is_right].update(["cells", verdict(*mended(rng, sheet, is_right), is_right)])
    print(" " * 8 + "".join(f"{column:>10}" for column in COLUMNS))
    for is_right, counts in table.items():
        print(f"{'rightly' if is_right else 'wrongly':8}" + "".join(f"{counts[column]:10}" for column in COLUMNS))
    return int(table[False]["passed"] > 0)


if __name__ == "__main__":
    sys.exit(main())
