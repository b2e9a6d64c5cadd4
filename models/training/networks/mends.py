"""The mends network: from a written cell's tile to where a replacement stands beside a struck digit, if one does."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from edge.vision.cells.labels import Ink, Style
from edge.vision.cells.mends import RIM_PX, SAME_PLACE_CELLS, SITES, locate, views
from edge.vision.cells.model import CellModel
from edge.vision.cells.tiles import GAIN, PITCH, TILE
from models.training.chain import Chain, Design, Layer
from models.training.chance import Random
from models.training.dataset import Arrays
from models.training.trainer import Lesson

_LAYERS = [Layer(16, 4, 2), Layer(32, 3, 2), Layer(32, 3), Layer(48, 3), Layer(1, 1)]
MENDS = Design((TILE + 2 * RIM_PX,) * 2, 1 / GAIN, _LAYERS)
SPREAD_CELLS = 0.08  # A replacement's place is shared among the sites this near it.
MOST_SHIFT_PX = 2


def written(shard: Arrays) -> Arrays:
    """A shard's whole tiles of handwriting, with the place of each one's symbol."""
    kept = (shard["inks"] == Ink.HAND) & (shard["mended"] >= 0)
    places = np.nan_to_num(shard["styles"][kept][:, [Style.ACROSS, Style.DOWN]])
    return {"tiles": shard["tiles"][kept], "places": places, "mended": shard["mended"][kept] == 1}


class Mends(Lesson):
    """Half of each batch is mended. The sites compete with each other, and with log odds of 0 for no replacement."""

    def __init__(self, data: Arrays, chain: Chain) -> None:
        super().__init__()
        self.chain = chain
        self._data = data
        self._halves = np.flatnonzero(data["mended"]), np.flatnonzero(~data["mended"])

    def losses(self, rng: Random, steps: int, batch: int) -> Iterator[Tensor]:
        for _ in range(steps):
            chosen = np.concatenate([rng.choice(half, batch // 2) for half in self._halves if len(half)])
            shift = rng.integers(-MOST_SHIFT_PX, MOST_SHIFT_PX + 1, 2)
            gains = np.exp(rng.normal(0, 0.15, (len(chosen), 1, 1))).astype(np.float32)
            tiles = np.roll(views(self._data["tiles"][chosen]), shift, axis=(2, 1)) * gains
            places = self._data["places"][chosen] + shift / PITCH
            nearness = -np.square((places[:, None] - SITES) / SPREAD_CELLS).sum(axis=2) / 2
            mended = torch.from_numpy(self._data["mended"][chosen, None])
            truth = torch.cat([torch.from_numpy(nearness).float().softmax(dim=1) * mended, ~mended], dim=1)
            logits = self.chain(torch.from_numpy(tiles)).flatten(1)
            entropy = torch.nn.functional.cross_entropy(torch.nn.functional.pad(logits, (0, 1)), truth)
            yield entropy + 1e-4 * (logits + 6).square().mean()  # Bounded logits lose less to int8.


def scores(model: CellModel, data: Arrays) -> dict[str, float]:
    logits = np.concatenate([model.logits(views(part)) for part in np.array_split(data["tiles"], 20) if len(part)])
    odds, where, _ = locate(logits)
    mended = data["mended"]
    is_placed = np.linalg.norm(where - data["places"], axis=1) < SAME_PLACE_CELLS / 2
    return {
        "mended cells found": (odds[mended] > 0).sum() / max(mended.sum(), 1),
        "replacements placed": is_placed[mended].sum() / max(mended.sum(), 1),
        "whole cells taken for mended": (odds[~mended] > 0).mean(),
    }
