"""Numbers the cells of a view.

The network tells each site only where it lies within its cell, as an angle. Along a row of sites those might be 0.1,
0.4, 0.6, 0.9 and 0.2 turns: so the last is at 1.2, in the next cell. One smooth surface is fitted to all such steps,
which carries the count across a finger or a smudge.

Arrays of two rows hold what is across in the first, and what is down in the second. They have a column for each site.
"""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from edge.vision.locate.views import PITCH_PX, STRIDE_PX, Output, View
from edge.vision.types import Floats, Image

_TURN = np.float32(2 * np.pi)
_STIFFNESS = np.diag([0, 1e-6, 1e-6, *3 * [2e-5], *4 * [6e-5]]) + 1e-8 * np.eye(10)  # Against each of `_terms`.
_STEP_STIFFNESS = _STIFFNESS / 400  # A step is that much smaller than a place.


@dataclass(frozen=True, eq=False)
class Numbering:
    on: Image  # For each site, whether it is on this puzzle, and not on a neighbour.
    places: Floats  # In cells from some crossing, by the surface.
    weights: Floats  # How far the network is to be believed. It is 0 off the puzzle.
    agreement: float

    def sites_at(self, wanted: Floats) -> Floats:
        """The columns and rows at which these places lie. `wanted` is (..., 2), and so is the result."""
        middle = (self.places @ self.weights / self.weights.sum())[:, None]
        reach = np.float32(len(self.on) * STRIDE_PX / PITCH_PX / 2)
        sheet = _fitted(_terms((self.places - middle) / reach), _sites(self.on.shape)[0], self.weights, _STIFFNESS)
        return np.asarray((sheet @ _terms((wanted.reshape(-1, 2).T - middle) / reach)).T.reshape(wanted.shape))


def numbered(view: View) -> Numbering:
    """Of the puzzle with the largest core."""
    core = view.cores[0]
    pitch = max(view.pitch(core), 2.5)
    near = cv2.dilate(core.view(np.uint8), np.ones((2 * round(pitch) + 1,) * 2, np.uint8)).view(bool)
    on = core | (near & view.seen & (view.outputs[Output.INSIDE] > 0))
    cos, sin = (view.outputs[first::2].reshape(2, -1) for first in (Output.ACROSS_COS, Output.ACROSS_SIN))
    lengths, radians = cv2.cartToPolar(cos, sin)
    angles, strengths = radians / _TURN, np.minimum(*lengths) ** 2 * on.ravel()
    _, terms, step_terms = _sites(on.shape)
    steps = _steps(angles, on.shape[1])
    usual = np.repeat(np.eye(2, dtype=np.float32) / pitch, (on.size - 1, on.size - on.shape[1]), axis=1)
    trust = np.concatenate([strengths[gap:] * strengths[:-gap] for gap in (1, on.shape[1])])
    trust[on.shape[1] - 1 : on.size - 1 : on.shape[1]] = 0  # From the end of one row to the start of the next.
    surface = _fitted(step_terms, steps + np.rint(usual - steps), trust, _STEP_STIFFNESS) @ terms
    apart = _TURN * (angles - surface)
    surface += np.arctan2(np.sin(apart) @ strengths, np.cos(apart) @ strengths)[:, None] / _TURN
    places = _fitted(terms, angles + np.rint(surface - angles), strengths, _STIFFNESS) @ terms
    weights = strengths * np.maximum(np.minimum(*np.cos(_TURN * (angles - places))), 0) ** 2
    return Numbering(on, places, weights, float(np.sqrt(weights).sum() / np.count_nonzero(on)))


def _steps(values: Floats, width: int) -> Floats:
    """From each site to the next across, and then to the next down."""
    return np.concatenate([values[:, gap:] - values[:, :-gap] for gap in (1, width)], axis=1)


def _terms(points: Floats) -> Floats:
    """Of a cubic: a row for each, and a column for each point."""
    x, y = points
    xx, yy = x * x, y * y
    return np.array([np.ones_like(x), x, y, x * y, xx, yy, xx * y, x * yy, xx * x, yy * y])


@lru_cache(maxsize=4)
def _sites(shape: tuple[int, ...]) -> tuple[Floats, Floats, Floats]:
    """Their columns and rows; the terms at those; and the steps of the terms."""
    sites = np.indices(shape, np.float32)[::-1].reshape(2, -1)
    terms = _terms((2 * sites - np.array(shape[::-1], np.float32)[:, None]) / max(shape))
    return sites, terms, _steps(terms, shape[1])


def _fitted(terms: Floats, values: Floats, weights: Floats, stiffness: Floats) -> Floats:
    """Weighted least squares, held back from bending where there are no sites."""
    used = np.flatnonzero(weights > 0)
    rows = np.concatenate([terms, values]).take(used, axis=1) * np.sqrt(weights[used] / weights.sum())
    sums = (rows @ rows.T).astype(float)
    return np.asarray(cv2.solve(sums[:-2, :-2] + stiffness, sums[:-2, -2:])[1].T, np.float32)
