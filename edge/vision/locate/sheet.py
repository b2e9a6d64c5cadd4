"""A grid as a stiff sheet: bending it to what was measured."""

from functools import cache

import cv2
import numpy as np

from edge.vision.flatten import cell_size
from edge.vision.types import Floats

# Lines are smoother than their spacing, since box lines take room.
STIFFNESS_ALONG = 0.6
STIFFNESS_ACROSS = 0.06
MOST_KNOTS = 10  # The points at which one line may bend. The cost of a fit grows with their cube.
STRAIGHT_CELLS = 0.03
STRAIGHT_SHARE = 0.75  # Of the crossings.
BORDER_SLACK_CELLS = 0.08
MISFIT_PX = 0.8  # A segment this far from the sheet has half a say in the second pass.


@cache
def middles(cells: int) -> Floats:
    """Weights from a line's crossings to the middles of its segments."""
    return _interpolation(np.arange(cells) + 0.5, cells + 1)


def _interpolation(at: Floats, points: int) -> Floats:
    """Weights that interpolate linearly between `points` values, and go straight on beyond the first and last."""
    before = np.floor(at).astype(int).clip(0, points - 2)
    weights = np.zeros((len(at), points))
    weights[np.arange(len(at)), before] = 1 - (at - before)
    weights[np.arange(len(at)), before + 1] = at - before
    return weights


class _Equations:
    """The parts of the least-squares problem that depend on the grid's size alone. Its unknowns are the knots."""

    def __init__(self, cells: int) -> None:
        lines = cells + 1
        knots = min(lines, MOST_KNOTS)
        self.to_crossings = _interpolation(np.linspace(0, knots - 1, lines), knots)
        self.to_segments = middles(cells) @ self.to_crossings
        products = self.to_segments[:, :, None] * self.to_segments[:, None]
        is_tied = products.any(axis=0)
        self.ties = products[:, is_tied]  # What each segment adds to its line's normal equations.
        self.tied = np.flatnonzero(np.kron(np.eye(lines), is_tied))

        def energy(across_order: int, along_order: int) -> Floats:
            across = np.diff(np.eye(lines), across_order, axis=0)
            along = np.diff(self.to_crossings, along_order, axis=0)
            return np.kron(across.T @ across, along.T @ along)

        self.stiffness = STIFFNESS_ALONG * (energy(0, 2) + 0.3 * energy(1, 1)) + STIFFNESS_ACROSS * energy(2, 0)
        self.stiffness += 1e-4 * np.eye(lines * knots)

    def solve(self, measured: Floats, weights: Floats) -> Floats:
        system = self.stiffness.copy()
        system.ravel()[self.tied] += (weights @ self.ties).ravel()
        pulls: Floats = ((weights * measured) @ self.to_segments).ravel()
        knots = cv2.solve(system, pulls, flags=cv2.DECOMP_CHOLESKY)[1]
        return np.asarray(knots.reshape(len(measured), -1) @ self.to_crossings.T)


_equations = cache(_Equations)


def smoothed(measured: Floats, trust: Floats) -> Floats:
    """(line, crossing): the sheet nearest to the measured (line, segment) offsets.

    A second pass ignores the segments that followed something else.
    """
    equations = _equations(measured.shape[1])
    sheet = equations.solve(measured, trust)
    misfit = np.square(((sheet[:, 1:] + sheet[:, :-1]) / 2 - measured) / MISFIT_PX)
    return sheet if (trust * misfit).max() < 1 else equations.solve(measured, trust / (1 + misfit))


@cache
def _slope(lines: int) -> Floats:
    return np.asarray(np.gradient(np.eye(lines, dtype=np.float32), axis=0))


def moved(crossings: Floats, offsets: Floats) -> Floats:
    """Each crossing moved across its two lines, by (direction, line, crossing) offsets in cells."""
    slope = _slope(len(crossings))
    down = (slope @ crossings.reshape(len(crossings), -1)).reshape(crossings.shape)
    across = slope @ crossings
    moves = down * offsets[0, :, :, None] + across * offsets[1].T[:, :, None]
    return np.ascontiguousarray(crossings + moves, np.float32)


def squared_up(crossings: Floats) -> Floats:
    """With exactly level and upright lines, if they very nearly are, as in a screenshot.

    A border that has caught on a frame round the grid is put back where the other lines would have it.
    """
    across = np.median(crossings[..., 0], axis=0)
    down = np.median(crossings[..., 1], axis=1)
    errors = abs(crossings - np.stack(np.meshgrid(across, down), axis=-1))
    if (errors < STRAIGHT_CELLS * cell_size(crossings)).mean() < STRAIGHT_SHARE:
        return crossings
    for lines in (across, down):
        pitch = (lines[-2] - lines[1]) / (len(lines) - 3)
        for border, expected in ((0, lines[1] - pitch), (-1, lines[-2] + pitch)):
            if abs(lines[border] - expected) > BORDER_SLACK_CELLS * pitch:
                lines[border] = expected
    return np.stack(np.meshgrid(across, down), axis=-1)
