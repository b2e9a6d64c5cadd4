"""A recipe: how much data to draw, and how long to train each network. See `models/recipes/`."""

from pathlib import Path

import msgspec
import numpy as np
from msgspec import Struct

from models.training.chain import Weights
from models.training.dataset import Amounts
from models.training.trainer import Schedule

ROOT = Path(__file__).parents[2]


class Recipe(Struct, frozen=True, forbid_unknown_fields=True):
    seed: int
    data: Amounts
    finder: Schedule
    cells: Schedule
    page: Schedule  # With the role network.
    mends: Schedule
    marks: Schedule
    sums: Schedule
    threads: int = 1

    @classmethod
    def read(cls, path: Path) -> "Recipe":
        return msgspec.toml.decode(path.read_bytes(), type=cls)


def read_weights(path: Path) -> Weights:
    with np.load(path) as arrays:
        return {name: array.astype(np.float32) for name, array in arrays.items()}
