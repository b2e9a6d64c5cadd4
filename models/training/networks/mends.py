"""The mends network: from a written cell to the replacement that stands beside a struck digit, if one does."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, pad

from edge.vision.cells.labels import GLYPHS
from edge.vision.cells.mends import PITCH, RIM_PX, SITES, TILE, by_site, locate, replacements
from edge.vision.cells.model import CellModel
from edge.vision.cells.tiles import GAIN
from models.training.chain import Chain, Design, Layer
from models.training.chance import Random
from models.training.examples import NONE, Arrays
from models.training.networks.cells import read
from models.training.trainer import Lesson

_LAYERS = [Layer(24, 4, 2), Layer(48, 3, 2), Layer(56, 3), Layer(64, 3), Layer(80, 3), Layer(1 + len(GLYPHS), 1)]
MENDS = Design((TILE + 2 * RIM_PX,) * 2, 1 / GAIN, _LAYERS, output_limit=14)
SPREAD_CELLS = 0.07  # A replacement's place is shared among the sites this near it.
MOST_SHIFT_PX = 1
BOUND = 2e-5  # The weight of the outputs' squares in the loss. Bounded outputs lose less to int8.


class Mends(Lesson):
    """The sites compete with each other, and with log odds of 0 for no replacement."""

    def __init__(self, data: Arrays, chain: Chain) -> None:
        super().__init__()
        self.chain = chain
        self._data = data

    def losses(self, rng: Random, steps: int, batch: int) -> Iterator[Tensor]:
        for chosen in rng.integers(len(self._data["views"]), size=(steps, batch)):
            shift = rng.integers(-MOST_SHIFT_PX, MOST_SHIFT_PX + 1, 2)
            views = torch.from_numpy(np.roll(self._data["views"][chosen], shift, axis=(2, 1)))
            places = self._data["places"][chosen] + shift / PITCH
            glyphs = torch.from_numpy(self._data["glyphs"][chosen]).long()
            is_mended = glyphs[:, None] != NONE
            nearness = -np.square((places[:, None] - SITES) / SPREAD_CELLS).sum(axis=2) / 2
            shares = torch.from_numpy(nearness).float().softmax(dim=1) * is_mended
            outputs = self.chain(views * (0.15 * torch.randn(batch, 1, 1)).exp()).flatten(1, 2)
            placing = cross_entropy(pad(outputs[..., 0], (0, 1)), torch.cat([shares, ~is_mended], dim=1))
            wanted = glyphs[:, None].expand_as(shares)
            reading = cross_entropy(outputs[..., 1:].mT, wanted, ignore_index=NONE, reduction="none")
            yield placing + 2 * (reading * shares).sum(dim=1).mean() + BOUND * outputs.square().mean()


def scores(model: CellModel, data: Arrays) -> dict[str, float]:
    """A replacement's glyph is *sure* from a chance of 0.9."""
    sites, glyphs = by_site(read(model, data["views"]))
    is_found = locate(sites)[0] > 0
    is_mended = data["glyphs"] != NONE
    chances = replacements(sites, glyphs)[is_mended]
    is_right = chances.argmax(axis=1) == data["glyphs"][is_mended]
    is_sure = chances.max(axis=1) > 0.9
    return {
        "mended cells found": is_found[is_mended].mean(),
        "other cells taken for mended": is_found[~is_mended].mean(),
        "replacements right": is_right.mean(),
        "replacements sure": is_sure.mean(),
        "wrong of those sure": (is_sure & ~is_right).sum() / max(is_sure.sum(), 1),
    }
