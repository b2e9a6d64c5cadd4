"""Pages as the role network sees them in a scan, with the true role of each symbol."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from edge.vision.cells import roles
from edge.vision.cells.looks import INK_HUES, Looks, describe
from edge.vision.cells.model import CellModel
from edge.vision.cells.read import bare_outputs
from edge.vision.cells.tiles import TILE
from edge.vision.types import Floats
from models.training.examples import NONE, Examples


@dataclass(frozen=True)
class RolePage:
    looks: Looks
    given: Floats  # 1 for a given, 0 for an entry, and NONE where there is in truth no symbol.
    screen: bool

    @property
    def has_coloured_givens(self) -> bool:
        """Whether they are plainly more colourful than the entries."""
        chroma = np.linalg.norm(self.looks.features[:, INK_HUES], axis=1)
        givens = chroma[self.given == 1]
        entries = chroma[self.given == 0]
        return bool(len(givens) and len(entries) and np.median(givens) > 2 * np.median(entries) + 0.3)

    def margins(self, weights: Mapping[str, Floats]) -> Floats:
        """The log odds that each true symbol is given its true role."""
        odds = roles.judge(self.looks, weights)[:, 0]
        margins: Floats = np.where(self.given, odds, -odds)[self.given != NONE]
        return margins


def role_pages(data: Examples, model: CellModel) -> Iterator[RolePage]:
    tile_ends = np.cumsum(data.counts)
    place_ends = np.cumsum(np.square(data.sides))
    for page, side in enumerate(data.sides.tolist()):
        own = np.arange(tile_ends[page] - data.counts[page], tile_ends[page])
        own = own[data.places[own] != NONE]
        if not len(own):
            continue
        marked = data.places[own]
        places = slice(place_ends[page] - side**2, place_ends[page])
        tiles = np.zeros((side**2, TILE, TILE), np.int8)
        tiles[marked] = data.tiles[own]
        outputs = bare_outputs(side**2)
        outputs[marked] = model.logits(tiles[marked])
        given = np.full(side**2, NONE, np.int8)
        given[marked] = np.where(data.glyphs[own] == NONE, NONE, data.given[own])
        exists = data.exists[places].reshape(side, side)
        if looks := describe(outputs, tiles, data.colours[places], exists, bool(data.dark[page])):
            yield RolePage(looks, given[looks.places], bool(data.screen[page]))
