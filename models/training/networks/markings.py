"""The two networks that read a page's rules: `marks` over the whole grid, and `sums` in each cell's corner."""

from collections.abc import Iterator

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from edge.vision.cells.model import CellModel
from edge.vision.markings.close_look import CloseLook
from edge.vision.markings.labels import CORNER, POINTINGS, SLANTS, SUM_OUTPUTS, TENS, UNITS, Corner, Mark
from edge.vision.markings.views import CORNER_SHAPE_PX, PAGE_PITCH_PX, SITE_PX
from edge.vision.types import Image
from models.training.chain import Chain, Design, Layer
from models.training.chance import Random
from models.training.examples import Arrays
from models.training.markings import SPARE_PX
from models.training.trainer import Lesson

INPUT_STEP = 1 / 32
CROP_SITES = 8
CROP_PX = 2 * PAGE_PITCH_PX + SITE_PX * (CROP_SITES - 1)  # Each site sees two cells across.
TURNED_SHARE = 0.5
BOUND = 2e-5  # The weight of the logits' squares in the loss. Bounded logits lose less to int8.
MARKS_BOUND = 4e-6  # Less, since a page's chance is the product over hundreds of sites.
SURE = 0.99

_MARKS_LAYERS = [Layer(16, 6, 3), Layer(32, 3, 2), Layer(64, 3, 2), Layer(96, 3, 2), Layer(96, 3), Layer(96, 1)]
_SUMS_LAYERS = [Layer(16, 4, 2), Layer(32, 3, 2), Layer(48, 3), Layer(64, 3), Layer(96, 3, 2), Layer(128)]
MARKS = Design((CROP_PX, CROP_PX), INPUT_STEP, [*_MARKS_LAYERS, Layer(len(Mark), 1)])
SUMS = Design(CORNER_SHAPE_PX, INPUT_STEP, [*_SUMS_LAYERS, Layer(SUM_OUTPUTS)])


def _varied(rng: Random, views: Image) -> Tensor:
    return torch.from_numpy(views * np.exp(rng.normal(0, 0.2, (len(views), 1, 1))).astype(np.float32))


class Marks(Lesson):
    def __init__(self, data: Arrays, chain: Chain) -> None:
        super().__init__()
        self.chain = chain
        self._pages, self._marks = data["pages"], data["marks"]

    def losses(self, rng: Random, steps: int, batch: int) -> Iterator[Tensor]:
        for _ in range(steps):
            views, marks = zip(*(self._crop(rng) for _ in range(batch)), strict=True)
            logits = self.chain(_varied(rng, np.stack(views)))
            truth = torch.from_numpy(np.stack(marks)).float()
            entropy = binary_cross_entropy_with_logits(logits, truth, reduction="none")
            yield ((entropy + MARKS_BOUND * (logits + 2).square()).sum(dim=-1) + entropy[..., Mark.CAGE_LINE]).mean()

    def _crop(self, rng: Random) -> tuple[Image, Image]:
        """Some are turned or mirrored, and the marks that have a direction are then named anew."""
        page = rng.integers(len(self._pages))
        top, left = rng.integers(self._marks.shape[1] - CROP_SITES + 1, size=2)
        is_mirrored, turns = divmod(rng.integers(8) * (rng.random() < TURNED_SHARE), 4)
        view = self._pages[page, top * SITE_PX :, left * SITE_PX :][:CROP_PX, :CROP_PX]
        marks = self._marks[page, top:, left:][:CROP_SITES, :CROP_SITES].copy()
        if is_mirrored:  # In the falling diagonal, which swaps up with left, and down with right.
            view, marks = view.T, marks.swapaxes(0, 1)
            marks[..., POINTINGS] = marks[..., POINTINGS][..., [1, 0, 3, 2]]
        for directions in (POINTINGS, SLANTS):
            marks[..., directions] = np.roll(marks[..., directions], turns, axis=-1)
        return np.rot90(view, turns), np.rot90(marks, turns)


class Sums(Lesson):
    def __init__(self, data: Arrays, chain: Chain) -> None:
        super().__init__()
        self.chain = chain
        self._shifted = sliding_window_view(data["corners"], (1, *CORNER_SHAPE_PX))[:, :, :, 0]
        self._sums = data["sums"]

    def losses(self, rng: Random, steps: int, batch: int) -> Iterator[Tensor]:
        for _ in range(steps):
            chosen = rng.integers(len(self._sums), size=batch)
            top, left = rng.integers(2 * SPARE_PX + 1, size=(2, batch))
            logits = self.chain(_varied(rng, self._shifted[chosen, top, left]))
            corner, total = torch.from_numpy(self._sums[chosen]).long().T
            figures = cross_entropy(logits[:, TENS], total // 10, reduction="none")
            figures += cross_entropy(logits[:, UNITS], total % 10, reduction="none")
            rest = figures * (corner == Corner.SUM) + BOUND * logits.square().sum(dim=1)
            yield cross_entropy(logits[:, CORNER], corner) + rest.mean()


def marks_views(data: Arrays) -> Image:
    return data["pages"][:, :CROP_PX, :CROP_PX]


def sums_views(data: Arrays) -> Image:
    return data["corners"][:, SPARE_PX:-SPARE_PX, SPARE_PX:-SPARE_PX]


def marks_scores(model: CellModel, data: Arrays) -> dict[str, float]:
    truth = data["marks"] > 0
    found = np.concatenate([model.logits(page[None]) for page in data["pages"]]) > 0
    hits, drawn, claimed = (sites.sum(axis=(0, 1, 2)) for sites in (found & truth, truth, found))
    scores = {}
    for mark in Mark:
        scores[f"{mark.name.lower()} found"] = hits[mark] / max(drawn[mark], 1)
        scores[f"{mark.name.lower()} true of those found"] = hits[mark] / max(claimed[mark], 1)
    return scores


def sums_scores(model: CellModel, data: Arrays) -> dict[str, float]:
    corner, total = data["sums"].T
    look = CloseLook(np.empty(0), np.concatenate([model.logits(part) for part in np.array_split(sums_views(data), 50)]))
    chances = look.sum_chances[corner == Corner.SUM]
    right = chances.argmax(axis=1) == total[corner == Corner.SUM]
    sure = chances.max(axis=1) > SURE
    return {
        "corners of the right sort": (look.corner_chances.argmax(axis=1) == corner).mean(),
        "sums right": right.mean(),
        "sums sure": sure.mean(),
        "sums sure and wrong": (sure & ~right).mean(),
    }
