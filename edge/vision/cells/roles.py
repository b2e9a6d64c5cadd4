"""Judges each cell beside all the others: whose its digit is, whether it is hidden, and what its lines and shade mean.

The page network gives each cell a *voice*: a state, a message for each sort of link, and keys. Then, in each round, a
cell hears the mean of the messages over each of its links, and the role network turns that into its next voice. So a
blue 5 hears from the other blue digits, from the other 5s, and from the cells of its row, which may be highlighted.

Whose the digits are is doubted by the page, and not cell by cell: the grey ones are the givens, or the black ones, or
all. So the network gives a few *castings*, each of which has odds for every cell, and the symbols vote among them.

The same code runs in numpy for a scan and in PyTorch for training, which passes its own `ops`.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import cv2
import numpy as np

from edge.vision.cells import evidence, model
from edge.vision.cells.labels import Trait
from edge.vision.types import Floats

ROUNDS = 4
CASTINGS = 3
LEAST_CASTING_CHANCE = 0.003
# A state begins with log odds over `ODDS_GAIN`, which are added up and never heard: each `Trait`'s, and then these.
CAST = slice(len(Trait), len(Trait) + CASTINGS)
VOTES = slice(CAST.stop, CAST.stop + CASTINGS)
ODDS = VOTES.stop
STATE = ODDS + 38
ODDS_GAIN = 2
# Who is heard over each link.
_BY_PLACE = ("symbols", "blanks", *9 * ["all"])  # The page, twice; 3 houses; the diagonals; the opposite; 4 neighbours.
_BY_LIKENESS = ("all", *4 * ["symbols"])  # The same paper, ink, hand and glyph; and a clash.
_BY_KEYS = ("all", "symbols")  # Likeness by what the networks choose.
_SPEAKERS = (*_BY_PLACE, *_BY_LIKENESS, *_BY_KEYS)
PLACE_LINKS = len(_BY_PLACE)
LEARNT_LINKS = len(_BY_KEYS)
LINKS = len(_SPEAKERS)
MESSAGE = 6
KEY = 4
VOICE = STATE + LINKS * MESSAGE + LEARNT_LINKS * KEY
SHOWN = evidence.SHOWN.stop - evidence.SHOWN.start
INPUTS = SHOWN + STATE - ODDS + LINKS * (MESSAGE + 1)
INPUT_STEP = 1 / 20

_QUIET = 0.2  # Added to the weight of what a cell hears, so that one faint voice counts for little.
_LIKENESSES = ((evidence.PAPER, 12), (evidence.INK_COLOUR, 3), (evidence.HAND, 0.6), (evidence.LIKELIEST_GLYPH, 200))
"""Which columns of the evidence are compared. A distance of one over the number makes a link a quarter as strong."""


@lru_cache(maxsize=3)
def place_links(rows: int, columns: int) -> Floats:
    """(PLACE_LINKS, places, places). Boxes are taken to be the usual ones for the size."""
    places = np.arange(rows * columns)
    row, column = np.divmod(places, columns)
    height = max(side for side in range(1, math.isqrt(rows) + 1) if rows % side == 0)
    width = max(columns // height, 1) if rows <= 16 else height
    box = row // height * columns + column // width
    down, across = row[:, None] - row, column[:, None] - column
    on_diagonal = (row == column) | (row + column == columns - 1)
    others = places != places[:, None]
    houses = [(down == 0) & others, (across == 0) & others, (box == box[:, None]) & others]
    neighbours = [(down == y) & (across == x) for y, x in ((1, 0), (0, 1), (-1, 0), (0, -1))]
    opposite = places[::-1] == places[:, None]
    return np.array([others, others, *houses, on_diagonal & on_diagonal[:, None], opposite, *neighbours], np.float32)


def _likeness(keys: Any, ops: Any) -> Any:
    """From (..., numbers, places) to (..., places, places): the square of 1 / (1 + squared distance)."""
    squares = ops.sum(keys * keys, axis=-2, keepdims=True)
    ones = ops.ones_like(squares)
    mine = ops.concatenate([-2 * keys, squares + 1, ones], axis=-2)
    yours = ops.concatenate([keys, ones, squares], axis=-2)
    return ops.square(ops.reciprocal(ops.swapaxes(mine, -1, -2) @ yours))


def confer(voices: Any, told: Any, by_place: Any, network: Callable[[Any], Any], ops: Any = np) -> Any:
    """(pages, places, ODDS) log odds, from the page network's voices and the evidence, as `told`."""
    pages, places, _ = told.shape
    columns = ops.swapaxes(told, 1, 2)  # Places come last in what follows, which is quicker.
    alike = [_likeness(columns[:, some] * scale, ops) for some, scale in _LIKENESSES]
    clashes = alike[-1] * ops.sum(by_place[2:5], axis=0).clip(0, 1)
    by_likeness = ops.stack([*alike, clashes], axis=1)
    filled = columns[:, evidence.FILLED]
    speakers = {"all": ops.ones_like(filled), "symbols": filled, "blanks": 1 - filled}
    weights = ops.stack([speakers[each] for each in _SPEAKERS], axis=1)
    state = voices[..., :STATE]
    for _ in range(ROUNDS):
        spoken = ops.swapaxes(voices[..., STATE:], 1, 2)
        messages = spoken[:, : LINKS * MESSAGE].reshape(pages, LINKS, MESSAGE, places)
        by_keys = _likeness(spoken[:, LINKS * MESSAGE :].reshape(pages, LEARNT_LINKS, KEY, places), ops)
        heard = _sums(ops.concatenate([messages * weights, weights], axis=2), by_place, by_likeness, by_keys, ops)
        crowds = heard[:, :, MESSAGE:] + _QUIET
        means = (heard[:, :, :MESSAGE] * ops.reciprocal(crowds)).reshape(pages, -1, places)
        news = ops.swapaxes(means, 1, 2), ops.swapaxes(ops.log(crowds[:, :, 0]) / 2, 1, 2)
        voices = network(ops.concatenate([told[..., evidence.SHOWN], state[..., ODDS:], *news], axis=2))
        state = state + voices[..., :STATE]
    return ODDS_GAIN * state[..., :ODDS]


def castings(odds: Any, told: Any, ops: Any = np) -> tuple[Any, Any]:
    """From `confer`: (..., CASTINGS) logits, and (..., CASTINGS, places) log odds that a symbol is a given in each."""
    filled = told[..., evidence.FILLED]
    votes = ops.sum(odds[..., VOTES] * filled, axis=-2) / (ops.sum(filled, axis=-2) + _QUIET)
    usual = odds[..., Trait.GIVEN]
    leanings = ops.stack([usual, -usual, ops.zeros_like(usual)], axis=-2)  # The second is about the first's opposite.
    return votes, leanings + ops.swapaxes(odds[..., CAST], -1, -2)


def likely_castings(odds: Floats, told: Floats) -> tuple[Floats, Floats]:
    """Those of one page, likeliest first: their chances, and their odds for each place."""
    votes, cast = castings(odds, told)
    chances = model.softmax(votes[None])[0]
    kept = [casting for casting in np.argsort(-chances) if chances[casting] > LEAST_CASTING_CHANCE]
    return chances[kept] / chances[kept].sum(), cast[kept]


def _sums(messages: Any, by_place: Any, by_likeness: Any, by_keys: Any, ops: Any) -> Any:
    """Of what reaches each place over each link. Both are (pages, LINKS, numbers, places)."""
    pages, _, _, places = messages.shape
    of_all_pages = ops.swapaxes(messages[:, :PLACE_LINKS], 0, 1).reshape(PLACE_LINKS, -1, places)
    placed = ops.swapaxes((of_all_pages @ by_place).reshape(PLACE_LINKS, pages, -1, places), 0, 1)
    alike = messages[:, PLACE_LINKS:-LEARNT_LINKS] @ by_likeness
    return ops.concatenate([placed, alike, messages[:, -LEARNT_LINKS:] @ by_keys], axis=1)


def judge(voices: Floats, told: Floats, network: model.CellModel) -> Floats:
    """(places, ODDS) log odds for one page, from voices of (rows, columns, VOICE)."""

    def run(inputs: Floats) -> Floats:
        steps = cv2.addWeighted(inputs[0], 1 / INPUT_STEP, inputs[0], 0, 0, dtype=cv2.CV_8S)  # Rounds and saturates.
        return network.logits(steps[None, None]).reshape(1, -1, VOICE)

    traits: Floats = confer(voices.reshape(1, -1, VOICE), told[None], place_links(*voices.shape[:2]), run)[0]
    return traits
