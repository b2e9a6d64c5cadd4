"""Random choices that the page generator makes everywhere."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import cv2
import numpy as np

from edge.vision.types import Floats

Random = np.random.Generator
T = TypeVar("T")


def one_of(rng: Random, options: Sequence[T]) -> T:
    return options[int(rng.random() * len(options))]


def weighted(rng: Random, weights: Mapping[T, float]) -> T:
    bounds = np.cumsum(list(weights.values()))
    return list(weights)[int(np.searchsorted(bounds, rng.random() * bounds[-1]))]


def some_of(rng: Random, options: Sequence[T], share: float) -> list[T]:
    return [each for each, draw in zip(options, rng.random(len(options)), strict=True) if draw < share]


def smooth_noise(rng: Random, knots: int, shape: tuple[int, ...]) -> Floats:
    """Of about unit size, with so many bumps to a side."""
    return cv2.resize(rng.standard_normal((knots, knots), np.float32), shape[1::-1], interpolation=cv2.INTER_CUBIC)
