"""Tells the setter's symbols from the player's, with a small network that looks at a whole page at once.

In each round, every symbol hears from those that look like it and from those that it is related to. The same code runs
in numpy for a scan and in PyTorch for training, which passes its own `ops`.
"""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from edge.vision.cells.looks import Looks
from edge.vision.cells.model import role_weights
from edge.vision.types import Floats

ROUNDS = 3
RELATIONS = 8
_QUIET = 0.2  # Added to the weight of what a symbol hears, so that one faint voice counts for little.


def relations(looks: Looks) -> Floats:
    """(symbols, RELATIONS, symbols): opposite; adjacent; in line; in one box; one glyph; twins; clash; one writer."""
    placed = _relations_of_places(*looks.shape).take(looks.places, axis=0).take(looks.places, axis=2)
    same = looks.glyphs[:, None] == looks.glyphs
    np.fill_diagonal(same, False)
    unlike = 1 - looks.twins @ looks.twins.T
    table = np.empty((len(same), RELATIONS, len(same)), np.float32)
    table[:, :4] = placed
    table[:, 4] = same
    table[:, 5] = same / (1 + np.square(unlike * 150))
    table[:, 6] = same & (placed[:, 2] | placed[:, 3])
    table[:, 7] = looks.same_writer
    return table


@lru_cache(maxsize=8)
def _relations_of_places(rows: int, columns: int) -> Floats:
    """Boxes are taken to be the usual ones for the size."""
    places = np.arange(rows * columns)
    row, column = np.divmod(places, columns)
    height = max(side for side in range(1, int(rows**0.5) + 1) if rows % side == 0)
    width = columns // height if rows <= 16 else height
    box = row // height * columns + column // width
    down = abs(row[:, None] - row)
    across = abs(column[:, None] - column)
    are_two = places[:, None] != places
    others = [np.maximum(down, across) == 1, down * across == 0, box[:, None] == box]
    return np.stack([places[:, None] == places[::-1], *(related & are_two for related in others)], axis=1)


def _likenesses(keys: Any, scales: Any, ops: Any) -> Any:
    """(pages, symbols, ways, symbols): from 1 for equal keys down towards 0. Each way scales the keys differently."""
    pages, symbols, width = keys.shape
    squares = keys * keys
    own = (squares @ scales.T + 1)[..., None]
    ones = ops.ones_like(own)
    mine = ops.concatenate([keys[:, :, None] * (-2 * scales), ones * scales, own], axis=-1)
    yours = ops.concatenate([keys, squares, ones[:, :, 0]], axis=-1)
    apart = ops.reshape(mine, (pages, -1, 2 * width + 1)) @ ops.swapaxes(yours, 1, 2)  # One plus the squared distance.
    return ops.reshape(ops.square(ops.reciprocal(apart)), (pages, symbols, -1, symbols))


def forward(weights: Mapping[str, Any], features: Any, filled: Any, related: Any, ops: Any = np) -> Any:
    """(pages, symbols, 2), as `judge` gives for one page."""
    pages, symbols = filled.shape
    say = filled[..., None]
    total = ops.sum(say, axis=1, keepdims=True) + 0.1

    def layer(name: str, *inputs: Any) -> Any:
        rows = ops.reshape(ops.concatenate(inputs, axis=-1), (pages * symbols, -1))
        return ops.reshape(rows @ weights[name] + weights[f"{name} bias"], (pages, symbols, -1))

    def heard(links: Any, messages: Any) -> Any:
        """(pages, symbols, ways, width): the sum of what comes over each way's links."""
        sums = ops.reshape(links, (pages, -1, symbols)) @ messages
        return ops.reshape(sums, (pages, symbols, -1, messages.shape[-1]))

    def flat(values: Any) -> Any:
        return ops.reshape(values, (pages, symbols, -1))

    relatives = heard(related, say) + _QUIET
    per_relative = ops.reciprocal(relatives)
    state = layer("state", layer("input", features, flat(ops.log(relatives))).clip(0))
    for number in range(ROUNDS):
        alike = _likenesses(layer(f"keys {number}", state, features), weights[f"scales {number}"] ** 2, ops)
        from_alike = heard(alike, ops.concatenate([layer(f"to alike {number}", state) * say, say], axis=-1))
        crowd = from_alike[..., -1:] + _QUIET
        from_related = heard(related, layer(f"to related {number}", state) * say) * per_relative
        news = flat(from_related), flat(from_alike * ops.reciprocal(crowd)), flat(ops.log(crowd)) / 2
        page = (filled[:, None] @ state) / total @ weights[f"page {number}"]
        state = state + layer(f"change {number}", (layer(f"hidden {number}", state, *news) + page).clip(0))
    return layer("odds", state)


def judge(looks: Looks, weights: Mapping[str, Floats] | None = None) -> Floats:
    """For each of `looks.places`: the log odds that its symbol is a given, and what the page adds to the log odds that
    there is a symbol at all. A mark that is unlike all the others may be a speck, a note or print from the back.
    """
    weights = weights or role_weights()
    odds: Floats = forward(weights, looks.features[None], looks.filled[None], relations(looks)[None])[0]
    return odds
