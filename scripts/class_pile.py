"""Prints sheets, fills them in, photographs them and marks them: `python -m scripts.class_pile`."""

import argparse
from collections import Counter

import cv2
import numpy as np

from edge.classroom.marking import mark
from edge.contract.classroom import MarkedPage, MarkedPuzzle
from edge.puzzle.generator import Generated
from edge.puzzle.layout import Digits
from edge.puzzle.series import series
from edge.puzzle.variants import Plan
from edge.reading.pipeline import scan_photo
from edge.render.booklet import ARRANGEMENTS, Booklet
from edge.render.scene import played
from edge.vision.loading import load
from edge.vision.types import Image
from tests.classroom import pile

SIZES = {"3 megapixels": (1500, 2000), "1.2 megapixels": (960, 1280)}


def marked(page: Image, seed: int, size: tuple[int, int]) -> MarkedPage:
    """The photo is turned any of four ways, and saved as a JPEG."""
    picture = np.rot90(pile.photographed(page, seed, size), seed % 4)  # type: ignore[no-untyped-call]
    photo = load(cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, 80))[1].tobytes())
    return mark(photo, scan_photo(photo))


def outcome(row: MarkedPuzzle | None, puzzle: Generated, entries: Digits) -> str:
    if row is None or row.status != "solved":
        return "no row with its number" if row is None else "not checked"
    columns = puzzle.rules.layout.columns
    wrong, empty, unsure = ({cell.index_in(columns) for cell in cells} for cells in (row.wrong, row.empty, row.unsure))
    blanks = {cell for cell, given in enumerate(puzzle.givens) if not given} - unsure
    slips = {cell for cell in blanks if entries[cell] not in (0, puzzle.solution[cell])}
    if (wrong, empty) != (slips, {cell for cell in blanks if not entries[cell]}):
        return "marked wrongly"
    return "some cells unsure" if unsure else "exact"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sheets", type=int, default=4, help="for each number of puzzles to a page")
    parser.add_argument("--seed", type=int, default=5000)
    args = parser.parse_args()
    counts = {name: Counter[str]() for name in SIZES}
    for per_page in ARRANGEMENTS:
        puzzles = list(series(["classic"], None, True, args.sheets * per_page, args.seed + 100 * per_page, Plan()))
        for index, sheet in enumerate(Booklet(puzzles, 0, None, per_page, answers=True, name_line=True).sheets()):
            seed = args.seed + 100 * per_page + index
            own = puzzles[index * per_page :][:per_page]
            entries = [played(puzzle, (81, 20)[slot % 2], slot % 3, seed) for slot, puzzle in enumerate(own, index)]
            page = cv2.cvtColor(sheet, cv2.COLOR_GRAY2BGR)
            if own:
                page = pile.filled_in(sheet, own, entries, "Ada", seed)  # type: ignore[no-untyped-call]
            for name, size in SIZES.items():
                result = marked(page, seed, size)
                rows = {row.number: row for row in result.rows}
                pairs = enumerate(zip(own, entries, strict=True), index * per_page + 1)
                counts[name].update(outcome(rows.get(number), *pair) for number, pair in pairs)
                if not own:
                    counts[name][f"answer pages {'left out' if result.answers else 'counted'}"] += 1
    for name, outcomes in counts.items():
        print(f"{name}: {dict(outcomes)}")


if __name__ == "__main__":
    main()
