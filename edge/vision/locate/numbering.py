"""Numbers the cells of a close view.

The network tells each site only where it lies within its cell, as an angle. Along a row of sites those might be 0.1,
0.4, 0.6, 0.9 and 0.2 turns: so the last is at 1.2, in the next cell. One smooth surface is fitted to all such steps,
which carries the count across a finger or a smudge.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from edge.vision.locate.views import PITCH_PX, STRIDE_PX, Output, View
from edge.vision.types import Floats, Image

_TURN = np.float32(2 * np.pi)
_POWERS = np.array([(0, 0), (1, 0), (0, 1), (1, 1), (2, 0), (0, 2), (2, 1), (1, 2), (3, 0), (0, 3)])
_STIFFNESS = np.diag([1e-6, 1e-4, 1e-4, *3 * [1e-3], *4 * [3e-3]]).astype(np.float32)  # Against each power.


@dataclass(frozen=True, eq=False)
class Numbering:
    """The arrays have a row for each site."""

    core: Image  # Whether it is in the core of the view's own puzzle, and not of a neighbour.
    on: Image  # Whether it is anywhere on that puzzle.
    weights: Floats  # How far its place is to be believed. It is 0 off the puzzle.
    places: Floats  # In cells across and down, from some crossing.
    misses: Floats  # How much further on the network puts it than the surface does.
    agreement: float

    def sites_at(self, wanted: Floats, sites: Floats) -> Floats:
        """Where these places lie, by a smooth sheet through all of the sites."""
        on = self.weights > 0
        middle = self.places[on].mean(axis=0)
        reach = abs(self.places[on] - middle).max() + 1
        sheet = _fitted(_terms((self.places[on] - middle) / reach), sites[on], self.weights[on], 0.02)
        return np.asarray((_terms((wanted.reshape(-1, 2) - middle) / reach) @ sheet).reshape(wanted.shape))


@lru_cache(maxsize=8)
def site_points(shape: tuple[int, ...]) -> Floats:
    """The column and row of each site."""
    return np.ascontiguousarray(np.indices(shape, np.float32)[::-1].reshape(2, -1).T)


def numbered(view: View) -> Numbering | None:
    """None if the view shows no puzzle."""
    core = _own_core(view)
    if core is None:
        return None
    reach = round(math.exp(view.outputs[core, Output.PITCH].mean()) * PITCH_PX / STRIDE_PX)
    near = cv2.dilate(core.view(np.uint8), np.ones((2 * reach + 1,) * 2, np.uint8)).view(bool)
    on = near & view.seen & (view.outputs[..., Output.INSIDE] > 0)
    arrows = np.ascontiguousarray(view.outputs[..., Output.ACROSS_COS :] * on[..., None]).view(np.complex64)
    terms, steps = _surface_terms(core.shape)
    turned = np.concatenate([arrows[:, 1:] * arrows[:, :-1].conj(), arrows[1:] * arrows[:-1].conj()], axis=None)
    turned = turned.reshape(-1, 2)
    arrows = arrows.reshape(-1, 2)
    strengths = abs(arrows).min(axis=1)
    if strengths.sum() < 1:
        return None
    surface = terms @ _fitted(steps, np.angle(turned) / _TURN, abs(turned).min(axis=1) ** 2, 1e-4)
    angles = np.angle(arrows) / _TURN
    surface += np.angle((np.exp(1j * _TURN * (angles - surface)) * strengths[:, None]).sum(axis=0)) / _TURN
    surface = terms @ _fitted(terms, angles + np.rint(surface - angles), strengths**2, 0.02)
    misses = (angles - surface + 0.5) % 1 - 0.5
    fits = np.cos(_TURN * misses).min(axis=1)
    agreement = float(strengths @ fits / on.sum())
    weights = (strengths * fits.clip(0)) ** 2
    return Numbering(core.ravel(), on.ravel(), weights, surface, misses, agreement) if weights.any() else None


def _own_core(view: View) -> Image | None:
    """The piece of core that has most of the view's middle."""
    is_core = (view.outputs[..., Output.CORE] > 0) & view.seen
    labels = cv2.connectedComponents(is_core.view(np.uint8), connectivity=4)[1]
    height, width = labels.shape
    counts = np.bincount(labels[height // 4 : -height // 4, width // 4 : -width // 4].ravel())[1:]
    return labels == counts.argmax() + 1 if counts.any() else None


def _terms(points: Floats) -> Floats:
    """Of a cubic in x and y."""
    powers = np.stack([np.ones_like(points.T), points.T, points.T * points.T, points.T * points.T * points.T])
    return np.asarray((powers[_POWERS[:, 0], 0] * powers[_POWERS[:, 1], 1]).T)


@lru_cache(maxsize=4)
def _surface_terms(shape: tuple[int, ...]) -> tuple[Floats, Floats]:
    """At each site; and their change from each site to the next, across and then down."""
    terms = _terms(site_points(shape) / np.float32(max(shape) / 2) - np.array(shape[::-1], np.float32) / max(shape))
    table = terms.reshape(*shape, -1)
    steps = np.concatenate([np.diff(table, axis=1), np.diff(table, axis=0)], axis=None)
    return terms, steps.reshape(-1, len(_POWERS))


def _fitted(terms: Floats, values: Floats, weights: Floats, stiffness: float) -> Floats:
    """Weighted least squares, held back from bending where there are no sites."""
    weighted = terms.T * (weights / (weights.sum() + 1e-6))
    return np.linalg.solve(weighted @ terms + stiffness * _STIFFNESS, weighted @ values).astype(np.float32)
