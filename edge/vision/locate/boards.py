"""Lattices that are plainly no puzzle. Dropping them here spares the reading of their cells."""

import cv2
import numpy as np

from edge.vision.arrays import median
from edge.vision.flatten import flatten
from edge.vision.types import Floats, Image

PITCH_PX = 8
CHESS_SIDES = (6, 7, 8, 10)  # A board may be found with its rim, or without the rows that pieces hide.
CHEQUERED = 0.6  # The share of neighbouring squares that must differ as on a chess board.
CHEQUER_LEVELS = 25
BLACK_STONE_LEVELS = 40  # Darker than the board.
WHITE_STONE_LEVELS = 8
STONES = 0.05  # The share of the crossings that black stones must cover.
SMALLEST_CROSSWORD = 11  # A smaller grid with black cells may be a puzzle of numbers.
BLACK_CELL_SHARE = 0.62  # Of the light of the white cells nearby.
FEWEST_BLACK_CELLS = 0.1  # Of all the cells.
PLAIN_BLACK_CELLS = 0.85  # Of the black cells. Those of a kakuro hold clues.
PLAIN_SHARE = 0.3  # Of the step from white to black, within one cell.


def small_view(grey: Image, crossings: Floats, margin_cells: int = 0) -> Image:
    """What the tests here take."""
    return flatten(grey, crossings, PITCH_PX, margin_cells * PITCH_PX)


def is_crossword(flat: Image) -> bool:
    side = len(flat) // PITCH_PX
    if side < SMALLEST_CROSSWORD:
        return False
    cells = flat.reshape(side, PITCH_PX, side, PITCH_PX)[:, 1:-1, :, 1:-1].astype(np.float32)
    shades = cells.mean(axis=(1, 3))
    white = cv2.dilate(shades, np.ones((3, 3), np.uint8))
    black = shades < BLACK_CELL_SHARE * white
    is_plain = np.ptp(cells[:, 1:-1, :, 1:-1], axis=(1, 3)) < PLAIN_SHARE * (white - shades)
    return bool(black.mean() > FEWEST_BLACK_CELLS and is_plain[black].mean() > PLAIN_BLACK_CELLS)


def is_chequered(flat: Image) -> bool:
    side = len(flat) // PITCH_PX
    if side not in CHESS_SIDES:
        return False
    cells = flat.reshape(side, PITCH_PX, side, PITCH_PX)[:, 1:-1, :, 1:-1]
    shades = median(cells.transpose(1, 3, 0, 2).reshape(-1, side, side)).astype(int)
    signs = 1 - 2 * (np.indices(shades.shape).sum(axis=0) % 2)
    steps = np.concatenate([np.diff(shades, axis=0) * signs[1:], np.diff(shades.T, axis=0) * signs[1:]])
    return bool(max((steps > CHEQUER_LEVELS).mean(), (steps < -CHEQUER_LEVELS).mean()) > CHEQUERED)


def has_go_stones(flat: Image) -> bool:
    """Stones of both colours, or black ones that stand alone. The rim of a hand may pass for some that do not."""
    if _stones(flat, BLACK_STONE_LEVELS, clear_cells=3) > STONES:
        return True
    black = _stones(flat, BLACK_STONE_LEVELS, clear_cells=1)
    return black > STONES and _stones(255 - flat, WHITE_STONE_LEVELS, clear_cells=1) > STONES / 2


def _stones(flat: Image, levels: int, clear_cells: int) -> float:
    """The share of crossings that are darker all round than the board, and than this many of their four cells."""
    around = cv2.dilate(flat, np.ones((4, 4), np.uint8))[PITCH_PX::PITCH_PX, PITCH_PX::PITCH_PX]
    middles = cv2.erode(flat, np.ones((2, 2), np.uint8))[PITCH_PX // 2 :: PITCH_PX, PITCH_PX // 2 :: PITCH_PX]
    cells = np.sort([middles[:-1, :-1], middles[:-1, 1:], middles[1:, :-1], middles[1:, 1:]], axis=0)
    return float((around.astype(int) + levels < np.minimum(cells[-clear_cells], median(middles.ravel()))).mean())
