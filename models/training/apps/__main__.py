"""Writes screenshots of Sudoku programs and of boards in Chromium, and their labels.jsonl."""

import argparse
import json
from collections.abc import Iterable, Mapping
from pathlib import Path

import cv2

from models.training.apps import desktop, web
from models.training.apps.programs import PROGRAMS
from models.training.apps.shots import Shot, save

PROGRAM_SHARE = 0.08  # Of the pictures, for each program. The rest are Chromium's.


def write(folder: Path, sources: Mapping[str, Iterable[Shot]]) -> None:
    """The labels are written last, so a folder that has them is whole."""
    folder.mkdir(parents=True, exist_ok=True)
    (listing := folder / "labels.jsonl").unlink(missing_ok=True)
    labels = []
    for source, shots in sources.items():
        print(source, flush=True)
        labels += [save(shot, folder, source, number) for number, shot in enumerate(shots)]
    listing.write_text("".join(json.dumps(label) + "\n" for label in labels))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m models.training.apps", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=750, help="pictures in all (default: %(default)s)")
    args = parser.parse_args()
    if args.count < 1:
        parser.error("--count must be 1 or more")
    cv2.setNumThreads(1)
    each = round(args.count * PROGRAM_SHARE)
    sources = {program: desktop.shots(program, each) for program in PROGRAMS}
    write(args.folder, sources | {web.SOURCE: web.shots(args.count - each * len(PROGRAMS))})


if __name__ == "__main__":
    main()
