"""Draws lines round groups of cells: cages and windows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from edge.vision.markings.labels import Mark
from edge.vision.types import Floats
from models.training.pages.marks.sketch import Ruler, Sketch


def labelled(page: Sketch, groups: Sequence[tuple[int, ...]]) -> Floats:
    """(size, size): the number of each cell's group, from 1, or 0 for none."""
    labels = np.zeros((page.size, page.size), int)
    for number, cells in enumerate(groups, 1):
        labels.flat[list(cells)] = number
    return labels


def outline(page: Sketch, labels: Floats, ruler: Ruler, inset: float) -> None:
    """Lines inside each labelled group. An inset of 0 puts them on the grid's own lines."""
    joined = page.chance(0.75)
    framed = page.chance(0.8)
    sides = (-1, 1) if page.chance(0.9) else (int(page.rng.choice([-1, 1])),)
    wandering = page.chance(0.5)
    reach = page.rng.choice([0, inset])  # How far a line that is drawn cell by cell stops short of the next cell.
    padded = np.pad(labels, 1, constant_values=-1)
    for upright, grid in ((False, padded), (True, padded.T)):
        for side in sides:
            beyond = np.roll(grid, -side, axis=0)
            for row, column in np.argwhere((grid != beyond) & (grid > 0)).tolist():
                if beyond[row, column] < 0 and not framed:
                    continue
                label = grid[row, column]
                ends = []
                for step in (-1, 1):
                    if not joined:
                        ends.append(reach)
                    elif grid[row, column + step] != label:
                        ends.append(inset)
                    else:
                        ends.append(-inset if beyond[row, column + step] == label else 0)
                line = row - 1 + (side > 0)
                used = replace(ruler, phase=page.rng.random()) if wandering else ruler
                page.rule(used, upright, line - side * inset, column - 1 + ends[0], column - ends[1])
                if beyond[row, column] >= 0:
                    page.label((line, column - 0.5) if upright else (column - 0.5, line), Mark.CAGE_LINE)
