"""Reads a grid's tiles with the model: which way is up, and what each cell holds."""

import numpy as np

from edge.vision import model
from edge.vision.labels import DIGIT, INK, OUTPUTS, TURN, Ink
from edge.vision.types import Floats, Image

BARE = 22  # int8 steps; a tile whose middle varies less than this is blank, and is not worth the model's time
MIDDLE = slice(7, -7)
BARE_LOGITS = np.zeros(OUTPUTS, np.float32)
BARE_LOGITS[INK.start + Ink.BLANK] = 12
DOUBT = 0.97  # a cell read with less certainty gets a second look
MOST_SECOND_LOOKS = 24  # cells
SHIFTS = ((0, 1), (1, 0), (1, 2), (2, 1))  # (top, left) in a tile padded by one pixel
TURN_SAMPLE = 10  # tiles that vote on which way is up, when they agree
TURN_LEAD = 12  # the log odds by which they must


def which_way_up(tiles: Image) -> tuple[int, Floats]:
    """The quarter turns, anticlockwise, by which the digits lie; and the logits, if that is none."""
    logits = np.tile(BARE_LOGITS, (81, 1))
    marked = np.flatnonzero(np.ptp(tiles[:, MIDDLE, MIDDLE].astype(np.int16), axis=(1, 2)) > BARE)
    marked = marked[np.argsort(-abs(tiles[marked, MIDDLE, MIDDLE].astype(np.int16)).sum(axis=(1, 2)))]
    for part in (marked[:TURN_SAMPLE], marked[TURN_SAMPLE:]):
        logits[part] = model.shipped().logits(tiles[part])
        votes = digit_chance(logits) @ np.log(model.softmax(logits[:, TURN]) + 0.01)
        if votes.max() - np.sort(votes)[-2] > TURN_LEAD and votes.argmax():
            break
    return int(votes.argmax()), logits


def read_upright(tiles: Image) -> Floats:
    logits = np.tile(BARE_LOGITS, (81, 1))
    marked = np.ptp(tiles[:, MIDDLE, MIDDLE].astype(np.int16), axis=(1, 2)) > BARE
    logits[marked] = model.shipped().logits(tiles[marked])
    return logits


def digit_chance(logits: Floats) -> Floats:
    chance: Floats = model.softmax(logits[:, INK])[:, [Ink.PRINT, Ink.HAND]].sum(axis=1)
    return chance


def look_again(tiles: Image, logits: Floats) -> Floats:
    """Averages each doubtful reading with those of the same tile moved by a pixel."""
    chance = digit_chance(logits)
    certainty = np.maximum(1 - chance, chance * model.softmax(logits[:, DIGIT]).max(axis=1))
    doubtful = np.argsort(certainty)[: min(MOST_SECOND_LOOKS, int((certainty < DOUBT).sum()))]
    padded, side = np.pad(tiles[doubtful], ((0, 0), (1, 1), (1, 1)), "edge"), tiles.shape[1]
    moved = np.concatenate([padded[:, top : top + side, left : left + side] for top, left in SHIFTS])
    again = model.shipped().logits(moved).reshape(len(SHIFTS), len(doubtful), OUTPUTS)
    logits = logits.copy()
    logits[doubtful] = (logits[doubtful] + again.sum(axis=0)) / (len(SHIFTS) + 1)
    return logits
