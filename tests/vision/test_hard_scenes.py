"""Grids that are hard to find."""

import numpy as np
import pytest

from edge.reading.pipeline import scan_image
from edge.vision.flatten import cell_size
from tests.support import hard_scenes
from tests.support.puzzles import known_grid


def is_at(grid, crossings):
    found = np.array(grid.crossings)
    return (
        len(found) == crossings[..., 0].size
        and abs(found.mean(0) - crossings.mean((0, 1))).max() < cell_size(crossings) / 4
    )


@pytest.mark.parametrize(
    ("kind", "count", "least"),
    [("sixteen", 6, 5), ("squared_paper", 6, 5), ("phone", 6, 6), ("under_a_hand", 6, 4), ("small_in_large", 3, 2)],
)
def test_most_are_found_and_none_is_answered_wrongly(kind, count, least):
    found = 0
    for scene in map(getattr(hard_scenes, kind), range(count)):
        grids = scan_image(scene.picture).grids
        found += any(is_at(grid, scene.crossings) for grid in grids)
        assert all(grid.solution == known_grid(scene.puzzle).solution for grid in grids if grid.status == "solved")
    assert found >= least
