"""Following lines from cell to cell. On this 9 x 9, cell 10 is in the second row and the second column."""

from collections import defaultdict
from itertools import pairwise

import pytest

from edge.puzzle.constraints.arrows import Arrow, TwoDigitArrow
from edge.puzzle.constraints.thermometer import Thermometer
from edge.vision.markings.constraints.lines import Lines


def followed(*paths, bulbs=(), rings=(), pills=(), heads=()):
    steps = {tuple(sorted(step)) for path in paths for step in pairwise(path)}
    found = Lines(9, steps, bulbs, rings, pills, defaultdict(lambda: -8, dict.fromkeys(heads, 5))).constraints()
    return found if found is None else set(found)


@pytest.mark.parametrize(
    "paths",
    [
        pytest.param([(0, 1, 11, 20)], id="bent"),
        pytest.param([(10, 11), (10, 19, 28)], id="from one circle"),
        pytest.param([(9, 10, 2), (9, 10, 20)], id="forked"),
        pytest.param([(9, 10, 11), (1, 10, 19)], id="crossed"),
        pytest.param([(9, 10, 11), (0, 10, 18)], id="crossed by one that bends"),
        pytest.param([(0, 10, 11), (18, 10, 11)], id="merged"),
    ],
)
def test_lines_are_followed_from_their_circles(paths):
    starts = {path[0] for path in paths}
    assert followed(*paths, bulbs=starts) == set(map(Thermometer, paths))
    assert followed(*paths, rings=starts, heads=[path[-1] for path in paths]) == set(map(Arrow, paths))


@pytest.mark.parametrize("paths", [[(0, 1, 2), (4, 3, 2)], [(9, 10, 11), (1, 10)]])
def test_an_arrow_may_end_in_a_cell_of_another(paths):
    assert followed(*paths, rings=[path[0] for path in paths], heads=[path[-1] for path in paths]) == set(
        map(Arrow, paths)
    )


def test_an_arrow_may_leave_a_pill_from_its_tens():
    assert followed((0, 9, 18), pills=[(0, 1)], heads=[18]) == {TwoDigitArrow((0, 1, 9, 18))}


@pytest.mark.parametrize(
    ("paths", "marks"),
    [
        pytest.param([(0, 1, 2), (20, 21)], {"bulbs": [0]}, id="a line with no circle"),
        pytest.param([(0, 1, 2)], {"bulbs": [0, 2]}, id="a between line"),
        pytest.param([(0, 1, 2)], {"rings": [0]}, id="no head"),
        pytest.param([(0, 1, 2)], {"bulbs": [0], "heads": [2]}, id="a bulb and a head"),
        pytest.param([(0, 1, 2, 3)], {"rings": [0, 3], "heads": [1, 2]}, id="two arrows joined at their heads"),
        pytest.param([(0, 1)], {"bulbs": [0, 40]}, id="a bulb with no line"),
        pytest.param([(0, 1, 2, 11, 1)], {"bulbs": [0]}, id="a loop"),
        pytest.param([(9, 10, 1), (0, 10, 18)], {"bulbs": [9, 0]}, id="two that bend in one cell"),
    ],
)
def test_other_lines_are_not_read(paths, marks):
    assert followed(*paths, **marks) is None
