"""Compares a page's symbols with one another. Printed copies of a symbol are twins; no two written ones are."""

from functools import cache

import numpy as np

from edge.vision.cells.tiles import MIDDLE
from edge.vision.types import Floats, Image

_SIDE_PX = MIDDLE.stop - MIDDLE.start
_HIGHEST_CYCLES = 4.6  # Across the middle of a tile. Finer detail is lost to blur and noise.
_CYCLES = [(x, y) for x in range(5) for y in range(-4, 5) if (x, y) > (0, 0) and np.hypot(x, y) < _HIGHEST_CYCLES]
_FREQUENCIES = np.linalg.norm(_CYCLES, axis=1).astype(np.float32)


@cache
def _waves() -> Floats:
    """Cosines and then sines, faded towards the lines round a cell."""
    steps = np.arange(_SIDE_PX) - (_SIDE_PX - 1) / 2
    fade = ((_SIDE_PX / 2 - abs(steps)) / 3).clip(0, 1)
    phases = np.array([2 * np.pi / _SIDE_PX * (x * steps + y * steps[:, None]) for x, y in _CYCLES])
    waves = np.concatenate([np.cos(phases), np.sin(phases)]) * fade * fade[:, None]
    return np.asarray(waves.reshape(len(waves), -1).T, np.float32)


def signatures(tiles: Image) -> Floats:
    """A unit vector for each tile: the sizes of its coarse waves, which do not change when its symbol moves."""
    parts = tiles[:, MIDDLE, MIDDLE].astype(np.float32).reshape(len(tiles), _SIDE_PX**2) @ _waves()
    half = parts.shape[1] // 2
    sizes: Floats = np.hypot(parts[:, :half], parts[:, half:])
    sizes /= np.sqrt(np.square(sizes).sum(axis=1, keepdims=True)) + np.float32(1e-6)
    return sizes


def fineness(signatures: Floats) -> Floats:
    """The logarithm of each signature's mean frequency, which is higher for thin strokes. A usual digit has about 0."""
    logarithm: Floats = np.log(np.square(signatures) @ _FREQUENCIES / 2 + np.float32(1e-3))
    return logarithm
