"""A puzzle typed in a terminal, where the rules between boxes take characters and so leave the cells uneven."""

import cv2
import numpy as np
import pytest

from edge.reading.pipeline import scan_image
from edge.render.lettering import stamp, text_mask
from tests.support.puzzles import generated, known_grid

PUZZLE = generated("classic", 2)
CHARACTER_PX = (17, 32)
WHITE = (255, 255, 255)


def terminal(space, bar):
    picture = np.zeros((480, 640, 3), np.uint8)
    width, height = CHARACTER_PX
    for row, digits in enumerate(np.reshape(PUZZLE.givens, (9, 3, 3))):
        text = bar.join(space.join(str(digit or " ") for digit in box) for box in digits)
        top = height * (2 + row + row // 3)
        for column, character in enumerate(text):
            left = width * (2 + column)
            if character == "|":
                cv2.line(picture, (left + width // 2, top + 4), (left + width // 2, top + height - 8), WHITE, 1)
            elif character != " ":
                stamp(picture, text_mask(character, 24), left, top, WHITE)
    return picture


@pytest.mark.parametrize(("space", "bar"), [("", "|"), (" ", "|"), (" ", " | "), ("  ", " | ")])
def test_a_typed_puzzle_is_read(space, bar):
    [grid] = scan_image(terminal(space, bar)).grids
    assert (grid.status, grid.givens) == ("solved", known_grid(PUZZLE).givens)
