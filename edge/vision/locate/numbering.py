"""Numbers the cells of a close view.

The network tells each site only where it lies within its cell, as an angle. Along a row of sites those might be 0.1,
0.4, 0.6, 0.9 and 0.2 turns: so the last is at 1.2, in the next cell. One smooth surface is fitted to all such steps,
which carries the count across a finger or a smudge.

Arrays of two rows hold what is across in the first, and what is down in the second.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from edge.vision.locate.views import PITCH_PX, STRIDE_PX, Output, View
from edge.vision.types import Floats, Image

_TURN = np.float32(2 * np.pi)
_STIFFNESS = np.diag([0, 1e-6, 1e-6, *3 * [2e-5], *4 * [6e-5]]) + 1e-8 * np.eye(10)  # Against each of `_terms`.
_STEP_STIFFNESS = _STIFFNESS / 100  # A step is that much smaller than a place.


@dataclass(frozen=True, eq=False)
class Numbering:
    core: Image  # For each site, whether it is in the core of the view's own puzzle, and not of a neighbour.
    on: Image  # Whether it is anywhere on that puzzle.
    places: Floats  # (2, row, column): in cells from some crossing, by the surface.
    agreement: float
    # The rest is for each block of two by two sites, which is enough to fit a surface to.
    block_places: Floats
    weights: Floats  # How far the network is to be believed. It is 0 off the puzzle.

    def sites_at(self, wanted: Floats) -> Floats:
        """The columns and rows at which these places lie. `wanted` is (..., 2), and so is the result."""
        places = self.block_places
        middle = (places @ self.weights / self.weights.sum())[:, None]
        reach = np.float32(len(self.core) * STRIDE_PX / PITCH_PX / 2)
        sites = _blocks(self.core.shape)[0]
        sheet = _fitted(_terms((places - middle) / reach), sites, self.weights, _STIFFNESS)
        return np.asarray((sheet @ _terms((wanted.reshape(-1, 2).T - middle) / reach)).T.reshape(wanted.shape))


def numbered(view: View) -> Numbering | None:
    """None if the view shows no puzzle."""
    core = _own_core(view)
    if core is None:
        return None
    pitch = max(view.pitch(core), 2.5)
    near = cv2.dilate(core.view(np.uint8), np.ones((2 * round(pitch) + 1,) * 2, np.uint8)).view(bool)
    on = near & view.seen & (view.outputs[Output.INSIDE] > 0)
    parts = _in_fours(view.outputs[Output.ACROSS_COS :] * on) / np.float32(math.cos(math.pi / pitch))
    arrows = parts[::2] + 1j * parts[1::2]
    own = arrows.reshape(2, -1)
    strengths = abs(own).min(axis=0) ** 2
    if strengths.sum() < 1:
        return None
    _, terms, everywhere = _blocks(core.shape)
    surface = _by_steps(arrows, 2 / pitch, core.shape) @ terms
    angles = np.angle(own) / _TURN
    apart = _TURN * (angles - surface)
    surface += np.arctan2(np.sin(apart) @ strengths, np.cos(apart) @ strengths)[:, None] / _TURN
    cubic = _fitted(terms, angles + np.rint(surface - angles), strengths, _STIFFNESS)
    surface = cubic @ terms
    weights = strengths * np.cos(_TURN * (angles - surface)).min(axis=0).clip(0) ** 2
    agreement = float(np.sqrt(weights).sum() / np.count_nonzero(strengths))
    places = (cubic @ everywhere).reshape(2, *core.shape)
    return Numbering(core, on, places, agreement, surface, weights) if weights.any() else None


def _in_fours(planes: Floats) -> Floats:
    """The mean of each block of two by two sites."""
    rows = planes[:, ::2] + planes[:, 1::2]
    return np.asarray((rows[..., ::2] + rows[..., 1::2]) / 4)


def _by_steps(arrows: Floats, usual: float, shape: tuple[int, ...]) -> Floats:
    """The surface whose steps from block to block are those of the arrows, which turn by about `usual` each time."""
    across = (arrows[:, :, 1:] * arrows[:, :, :-1].conj()).reshape(2, -1)
    down = (arrows[:, 1:] * arrows[:, :-1].conj()).reshape(2, -1)
    turned = np.hstack([across, down])
    expected = np.zeros(turned.shape, np.float32)
    expected[0, : across.shape[1]] = expected[1, across.shape[1] :] = usual
    steps = np.angle(turned) / _TURN
    steps += np.rint(expected - steps)
    return _fitted(_step_terms(shape), steps, abs(turned).min(axis=0) ** 2, _STEP_STIFFNESS)


def _own_core(view: View) -> Image | None:
    """The piece of core that has most of the view's middle."""
    labels = cv2.connectedComponents(view.core.view(np.uint8), connectivity=4)[1]
    height, width = labels.shape
    counts = np.bincount(labels[height // 4 : -height // 4, width // 4 : -width // 4].ravel())[1:]
    return labels == counts.argmax() + 1 if counts.any() else None


def _terms(points: Floats) -> Floats:
    """Of a cubic: a row for each, and a column for each point."""
    x, y = points
    xx, yy = x * x, y * y
    return np.array([np.ones_like(x), x, y, x * y, xx, yy, xx * y, x * yy, xx * x, yy * y])


@lru_cache(maxsize=4)
def _blocks(shape: tuple[int, ...]) -> tuple[Floats, Floats, Floats]:
    """The middles of the blocks, in sites; the terms at those; and the terms at every site."""
    sites = np.indices(shape, np.float32)[::-1]
    middles = _in_fours(sites).reshape(2, -1)
    size = np.array(shape[::-1], np.float32)[:, None]
    return middles, _terms((2 * middles - size) / max(shape)), _terms((2 * sites.reshape(2, -1) - size) / max(shape))


@lru_cache(maxsize=4)
def _step_terms(shape: tuple[int, ...]) -> Floats:
    """How the terms change from block to block: across, and then down."""
    terms = _blocks(shape)[1].reshape(-1, shape[0] // 2, shape[1] // 2)
    return np.hstack([np.diff(terms, axis=axis).reshape(len(terms), -1) for axis in (2, 1)])


def _fitted(terms: Floats, values: Floats, weights: Floats, stiffness: Floats) -> Floats:
    """Weighted least squares, held back from bending where there are no sites."""
    weighted = terms * (weights / (weights.sum() + np.float32(1e-6)))
    return np.linalg.solve(weighted @ terms.T + stiffness, weighted @ values.T).T.astype(np.float32)
