import cv2
import numpy as np

from edge.puzzle.rules import BLANK, with_digits
from edge.reading.live import Evidence
from edge.reading.pipeline import scan_image
from edge.vision.flatten import centres_of
from tests.support.live import FIRST, REST, SECOND, crossings_at, shot


def smudged(givens, rows, **scene):
    """With every digit of these rows blotted out."""
    picture = shot(givens, **scene).copy()
    for x, y in centres_of(crossings_at(REST))[list(rows)].reshape(-1, 2).round().astype(int).tolist():
        cv2.circle(picture, (x, y), 17, (70, 70, 70), -1)
    return picture


def read_all(*pictures, apart_s=0.1):
    evidence = Evidence()
    return [evidence.read(picture, step * apart_s) for step, picture in enumerate(pictures)][-1]


TOP_HIDDEN, BOTTOM_HIDDEN = smudged(FIRST.givens, (0, 1)), smudged(FIRST.givens, (7, 8))


def test_two_frames_read_what_neither_can():
    assert "solved" not in (scan_image(TOP_HIDDEN).status, scan_image(BOTTOM_HIDDEN).status)
    (puzzle,) = read_all(TOP_HIDDEN, BOTTOM_HIDDEN).puzzles
    assert (puzzle.givens, puzzle.solution) == (FIRST.givens, FIRST.solution)


def test_old_frames_are_forgotten():
    assert read_all(TOP_HIDDEN, BOTTOM_HIDDEN, apart_s=60).status != "solved"


def test_a_hard_look_at_another_puzzle_borrows_nothing():
    blurred = (cv2.GaussianBlur(shot(SECOND.givens), (0, 0), sigma) for sigma in (3, 5, 7))
    for picture in (smudged(SECOND.givens, (0, 1)), *blurred):
        solutions = [puzzle.solution for puzzle in read_all(shot(), shot(seed=1), picture).puzzles]
        assert set(solutions) <= {None, SECOND.solution}


def test_a_new_digit_is_not_outvoted_by_the_frames_before_it():
    cell = int(np.flatnonzero(np.array(list(FIRST.givens)) == "0")[0])
    written = with_digits(BLANK, [(cell, int(FIRST.solution[cell]))])
    result = read_all(*(shot(seed=seed) for seed in range(4)), shot(entries=written))
    assert result.puzzles[0].entries == written
