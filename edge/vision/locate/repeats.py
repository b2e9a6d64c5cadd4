"""Where a picture repeats itself in two directions.

A grid repeats in two directions, be it by its lines, its shades or its digits. So the spectrum of a window on it has
two sharp peaks, about a quarter turn apart. Text repeats one way only, and an edge makes a streak rather than a peak.
"""

from collections.abc import Iterator
from functools import cache

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from edge.vision.types import Floats, Image

WINDOW_PX = 56
STEP_PX = WINDOW_PX // 2
FEWEST_WAVES = 3.5  # In a window. Fewer are looked for in the next halving.
MOST_WAVES = 14
LEAST_ANGLE = np.radians(55)  # Between a grid's two directions, seen at a slant.
MOST_STRETCH = 2.3  # Between their wavelengths.
LEAST_PEAK = 8.5  # Times the power around it, for the weaker of the two peaks.
NOISE_POWER = 600.0  # Keeps the rounding steps of a smooth wall from counting.

_DETAIL = np.arange(256, dtype=np.float32) - 128
_EVENED = np.sign(_DETAIL) * np.cbrt(abs(_DETAIL))  # So that one strong edge does not drown faint lines.


def repeating_patches(grey: Image) -> Iterator[tuple[float, Floats]]:
    """Those with cells of about 4 to 16 pixels: how plainly, from 0.5 to 1, and their first and last corners."""
    if min(grey.shape) < 0.75 * WINDOW_PX:
        return
    peaks = _peaks(_spectra(grey))
    count, labels, boxes, _ = cv2.connectedComponentsWithStats((peaks > LEAST_PEAK).astype(np.uint8))
    for label in range(1, count):
        first = (boxes[label, :2] - 0.5) * STEP_PX
        last = first + (boxes[label, 2:4] + 1) * STEP_PX
        peak = float(peaks[labels == label].max())
        yield peak / (peak + LEAST_PEAK), np.array([first, last])


def _spectra(grey: Image) -> Floats:
    """(window row, window column, wave): the power of each wave that `_waves` lists."""
    detail = cv2.LUT(cv2.addWeighted(grey, 1, cv2.blur(grey, (7, 7)), -1, 128), _EVENED)
    below, beside = (max(WINDOW_PX - side, -side % STEP_PX) for side in grey.shape)
    detail = cv2.copyMakeBorder(detail, 0, below, 0, beside, cv2.BORDER_CONSTANT)
    basis = _basis()
    strips = basis @ sliding_window_view(detail, WINDOW_PX, axis=0)[::STEP_PX].transpose(0, 2, 1)
    # A window is two steps wide, and each step is the second half of one window and the first of the next.
    halves = (strips.reshape(-1, STEP_PX) @ _halves_of_basis()).reshape(len(strips), len(basis), -1, 2, len(basis))
    windows = halves[:, :, :-1, 0] + halves[:, :, 1:, 1]
    rows, _, columns, _ = windows.shape
    waves = MOST_WAVES + 1
    parts = windows.reshape(rows, 2, waves, columns, 2, waves).transpose(1, 4, 0, 3, 2, 5)
    (cos_cos, cos_sin), (sin_cos, sin_sin) = np.ascontiguousarray(parts).reshape(2, 2, -1, waves**2)
    rising = np.square(cos_cos - sin_sin) + np.square(cos_sin + sin_cos)
    falling = np.square(cos_cos + sin_sin) + np.square(cos_sin - sin_cos)
    return np.hstack([rising, falling]).reshape(rows, columns, -1)


def _peaks(spectra: Floats) -> Floats:
    """For each window, the height of the weaker of its highest peak and the best one across it."""
    wanted, surroundings, across = _peak_tables()
    # Each window is pooled with three neighbours: a grid spans several, and luck does not.
    above, beside = (abs(np.arange(count) - 1) % count for count in spectra.shape[:2])
    pooled = spectra + spectra[above]
    pooled += pooled[:, beside]
    powers = pooled.reshape(-1, spectra.shape[2])
    heights = powers.take(wanted, axis=1) / (powers @ surroundings + NOISE_POWER)
    second = (heights * across.take(heights.argmax(axis=1), axis=0)).max(axis=1)
    return np.asarray(second.reshape(spectra.shape[:2]))


@cache
def _basis() -> Floats:
    """Cosines and then sines, of up to `MOST_WAVES` waves, that fade towards the window's ends."""
    places = (np.arange(WINDOW_PX) + 0.5) / WINDOW_PX
    phases = 2 * np.pi * np.arange(MOST_WAVES + 1)[:, None] * places
    return np.asarray(np.vstack([np.cos(phases), np.sin(phases)]) * np.sin(np.pi * places), np.float32)


@cache
def _halves_of_basis() -> Floats:
    return np.hstack(np.split(_basis().T, 2))


def _waves() -> Floats:
    """Each wave of a spectrum as a complex number: waves across, and waves down."""
    down, across = np.mgrid[: MOST_WAVES + 1, : MOST_WAVES + 1].reshape(2, -1)
    return np.concatenate([across + 1j * down, across - 1j * down])


@cache
def _peak_tables() -> tuple[Floats, Floats, Floats]:
    """The waves that may be peaks; weights for the mean power around each; and which of them may go together."""
    waves = _waves()
    wanted = np.flatnonzero((abs(waves) >= FEWEST_WAVES) & (abs(waves) <= MOST_WAVES - 1))
    ratios = waves[:, None] / waves[wanted]
    along = (abs(ratios.real) - 1) * abs(waves[wanted])
    aside = abs(ratios.imag) * abs(waves[wanted])
    streak = (aside < 0.7) & (abs(along) > 1.4) & (abs(along) < 2.6)
    is_apart = np.minimum(aside, along + abs(waves[wanted])) > 1.5  # From the wave itself, and from the other peak.
    ring = (abs(abs(waves[:, None]) - abs(waves[wanted])) < 2) & is_apart
    surroundings = 0.7 * streak / streak.sum(axis=0) + 0.3 * ring / ring.sum(axis=0)
    pairs = ratios[wanted]
    across = (abs(np.sin(np.angle(pairs))) > np.sin(LEAST_ANGLE)) & (abs(np.log(abs(pairs))) < np.log(MOST_STRETCH))
    return wanted, surroundings.astype(np.float32), across.astype(np.float32)
