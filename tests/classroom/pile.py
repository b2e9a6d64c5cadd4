"""Prints sheets, fills them in with generated handwriting, and photographs them."""

import cv2
import numpy as np

import edge
from edge.render.page import PEN, GridPrinter
from edge.render.scene import Pose, photograph

PHONE = (1500, 2000)


def filled_in(sheet, puzzles, entries, name=None, seed=0):
    """The name is written where a pupil would, whether or not the product looks there: after the printed word."""
    page = cv2.cvtColor(sheet, cv2.COLOR_GRAY2BGR)
    grids = edge.scan(sheet).grids
    for grid, puzzle, digits in zip(grids, puzzles, entries, strict=True):
        (left, top), (right, _) = np.rint(grid.corners[:2]).astype(int).tolist()
        printer = GridPrinter(page, puzzle.rules, left, top, round((right - left) / grid.columns))
        printer.write(digits, np.random.default_rng(seed))
    if name:
        (left, top), (right, _) = np.rint(grids[0].corners[:2]).astype(int).tolist()
        line = np.flatnonzero(sheet[: top - 20, right - 10] < 128)[-1]
        place = (left + (right - left) // 3, int(line) - 6)
        cv2.putText(page, name, place, cv2.FONT_HERSHEY_SCRIPT_SIMPLEX, (right - left) / 350, PEN, 4, cv2.LINE_AA)
    return page


def photographed(page, pose=0, size=PHONE):
    """The page is as tall as most of the picture, as a person frames it."""
    pose = pose if isinstance(pose, Pose) else Pose.from_seed(pose)
    return photograph(page, Pose(pose.turn, pose.tilt, pose.scale * size[1] / min(size), pose.x, pose.y), size)
