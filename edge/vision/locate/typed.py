"""Finds the cells of a typed puzzle. In a terminal, the rule between two boxes takes a character."""

import numpy as np

from edge.contract.grid import USUAL_SIZE
from edge.vision.locate.parameters import BOX_GAPS
from edge.vision.locate.views import Output, View
from edge.vision.types import Floats

_SLACK = np.arange(-3, 3.1, 0.3)  # In sites: how far a grid may end from where the network has it.


def typed_middles(view: View) -> tuple[Floats, float]:
    """The sites of the cells' middles, if an upright view shows a typed 9 x 9; and how well they agree, up to 1."""
    inside = view.cores[0] | ((view.outputs[Output.INSIDE] > 0) & view.seen)
    cos, sin = (view.outputs[first::2] * inside for first in (Output.ACROSS_COS, Output.ACROSS_SIN))
    arrows = cos + 1j * sin
    combs = ([_comb(arrows[axis].sum(axis), inside.sum(axis), gap) for gap in BOX_GAPS] for axis in (0, 1))
    (across, one), (down, other) = (max(each, key=lambda comb: comb[1]) for each in combs)
    return np.stack(np.meshgrid(across, down), axis=-1).astype(np.float32), min(one, other)


def _comb(arrows: Floats, counts: Floats, gap: float) -> tuple[Floats, float]:
    """Of all the runs of nine cells with this gap between their boxes, the one whose places suit the arrows best."""
    first, last = np.flatnonzero(counts > counts.max() / 2)[[0, -1]]
    starts, ends = (each.reshape(-1, 1) for each in np.meshgrid(first + _SLACK, last + _SLACK))
    pitches = np.maximum(ends - starts, 1) / (USUAL_SIZE + 2 * gap)
    cells = ((np.arange(len(arrows)) - starts) / pitches).astype(np.float32)
    radians = 2 * np.pi * np.minimum(cells % (3 + gap), 3)
    is_on = (cells > 0) & (cells < USUAL_SIZE + 2 * gap)
    scores = (np.cos(radians) * is_on) @ arrows.real + (np.sin(radians) * is_on) @ arrows.imag
    best = scores.argmax()
    middles = np.arange(USUAL_SIZE) + 0.5 + np.arange(USUAL_SIZE) // 3 * gap
    return starts[best] + pitches[best] * middles, float(scores[best] / (abs(arrows).sum() + 1e-6))
