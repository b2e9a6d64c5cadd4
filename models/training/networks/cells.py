"""The tile network: from one cell's tile to its glyph, its ink, its pose, its style and its writer."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from edge.vision.cells import labels
from edge.vision.cells.labels import GLYPH, INK, MENDED, POSE, POSES, STYLE, WRITER, Ink, Style
from edge.vision.cells.model import CellModel, softmax
from edge.vision.cells.tiles import GAIN, PITCH, TILE
from edge.vision.types import Floats, Image
from models.training.chain import Chain, Design, Layer, Weights
from models.training.chance import Random
from models.training.examples import NONE, Examples
from models.training.trainer import Lesson

_LAYERS = [Layer(24, 4, 2), Layer(48, 3, 2), Layer(64, 3), Layer(112, 3), Layer(192), Layer(labels.OUTPUTS)]
CELLS = Design((TILE, TILE), 1 / GAIN, _LAYERS)

POSED_SHARE = 0.11  # Of the tiles, shown turned or mirrored. A grid has many symbols to vote on its pose.
FROM_A_PAGE = 4  # A batch takes so many tiles from each of its pages, so that their writers can be compared.
COMPARED = 128  # So many tiles of a batch are compared with each other. A batch is a multiple of this, or less.
HARD_LOSS = 0.3  # Tiles are drawn by the root of their page's loss, up to this.
LEAST_WEIGHT = 0.17
PHOTO_WEIGHT = 0.6  # A real photo is drawn at least so often, however easy it has become.
STYLE_GAIN = 4.0  # Styles are learnt at about unit size, and multiplied by this when they are done.
STYLE_WEIGHTS = torch.tensor([0.12, 0.2, 0.06, 0.08, 0.08, 0.05])
BOUND = 6e-6  # The weight of the outputs' squares in the loss. Bounded outputs lose less to int8.
_LAST = len(_LAYERS) - 1


class Cells(Lesson):
    """Hard pages are drawn more often. A page's handwriting and the rest of it count apart."""

    group_losses: Tensor

    def __init__(self, data: Examples, chain: Chain) -> None:
        super().__init__()
        self.chain = chain
        self._data = data
        self._tiles = torch.from_numpy(data.tiles)
        self._moves = torch.from_numpy(_moves())
        self._pages = np.repeat(np.arange(len(data.counts)), data.counts)
        self._groups = 2 * self._pages + (data.inks == Ink.HAND)
        is_photo = np.isnan(data.styles[:, Style.CAGED]) & (data.places != NONE)
        self._least = np.where(is_photo, PHOTO_WEIGHT, LEAST_WEIGHT)
        self.register_buffer("group_losses", torch.tensor([HARD_LOSS / 4, HARD_LOSS]).repeat(len(data.counts)))

    def losses(self, rng: Random, steps: int, batch: int) -> Iterator[Tensor]:
        """Tiles are posed, moved by up to a pixel, and given another contrast."""
        data = self._data
        chosen = self._draw(rng, steps * batch).reshape(steps, batch)
        poses = np.where(rng.random(chosen.shape) < POSED_SHARE, rng.integers(1, POSES, chosen.shape), 0)
        shifts = rng.choice([-1, 0, 0, 1], (*chosen.shape, 2))
        styles = data.styles[chosen]
        styles[..., [Style.ACROSS, Style.DOWN]] += shifts / PITCH
        styles[poses > 0] = np.nan
        styles = (styles - labels.USUAL_STYLE) / (labels.STYLE_UNITS * STYLE_GAIN)
        writers = np.where(poses == 0, data.writers[chosen], NONE)
        truths = np.stack([data.glyphs[chosen], data.inks[chosen], data.mended[chosen], poses], axis=1)
        arrays = chosen, shifts + 1, styles, writers, truths, self._pages[chosen], self._groups[chosen]
        for some, shift, style, writer, truth, pages, groups in zip(*map(torch.from_numpy, arrays), strict=True):
            tiles = self._tiles[some].flatten(1).gather(1, self._moves[truth[3], shift[:, 1], shift[:, 0]])
            gains = (0.12 * torch.randn(batch, 1, 1)).exp()
            outputs = self.chain(tiles.view(batch, TILE, TILE) * gains)
            reading = _reading_loss(outputs, *truth)
            self.group_losses[groups] += 0.12 * (reading.detach().clamp(max=2) - self.group_losses[groups])
            yield reading.mean() + _looks_loss(outputs, style) + _writer_loss(outputs, pages, writer)

    def _draw(self, rng: Random, count: int) -> Floats:
        """Tiles by their weights, in runs that are of one page."""
        weights = np.sqrt(self.group_losses.numpy() / HARD_LOSS)[self._groups].clip(self._least, 1)
        ends = np.cumsum(weights * (self._data.inks != NONE))
        bounds = np.r_[0, ends][np.r_[0, np.cumsum(self._data.counts)]]
        pages = np.searchsorted(bounds, rng.uniform(0, ends[-1], count // FROM_A_PAGE)).repeat(FROM_A_PAGE)
        return np.asarray(np.searchsorted(ends, rng.uniform(bounds[pages - 1], bounds[pages])))


def _moves() -> Floats:
    """For each pose, and each shift down and across by -1, 0 or 1 pixel: where each pixel of a tile comes from."""
    pixels = np.arange(TILE * TILE).reshape(TILE, TILE)
    posed = [np.rot90(pixels[:, ::step], turns) for step in (1, -1) for turns in range(4)]
    padded = np.pad(posed, ((0, 0), (1, 1), (1, 1)), "edge")
    moved = [[padded[:, top : top + TILE, left : left + TILE] for left in (2, 1, 0)] for top in (2, 1, 0)]
    return np.moveaxis(np.array(moved), 2, 0).reshape(POSES, 3, 3, -1)


def _entropy(logits: Tensor, truth: Tensor) -> Tensor:
    return cross_entropy(logits, truth, ignore_index=NONE, reduction="none")


def _reading_loss(outputs: Tensor, glyphs: Tensor, inks: Tensor, mended: Tensor, poses: Tensor) -> Tensor:
    """For each tile. A posed one teaches no glyph."""
    upright = poses == 0
    mending = binary_cross_entropy_with_logits(outputs[:, MENDED], (mended == 1).float(), reduction="none")
    loss = (_entropy(outputs[:, GLYPH], glyphs) + 0.5 * mending * (mended != NONE)) * upright
    loss += _entropy(outputs[:, INK], inks) * (0.2 + 0.5 * upright)
    return loss + 0.2 * _entropy(outputs[:, POSE], poses.where(glyphs != NONE, NONE))


def _looks_loss(outputs: Tensor, wanted: Tensor) -> Tensor:
    errors = (outputs[:, STYLE] - wanted.nan_to_num()) * ~wanted.isnan()
    return (((errors.square() + 0.01).sqrt() * STYLE_WEIGHTS).sum(dim=1) + BOUND * outputs.square().sum(dim=1)).mean()


def _writer_loss(outputs: Tensor, pages: Tensor, writers: Tensor) -> Tensor:
    """Two symbols of one writer are to lie within `SAME_WRITER` of each other, and all other pairs beyond it."""
    count = min(COMPARED, len(outputs))
    vectors = outputs[:, WRITER].reshape(len(outputs) // count, count, -1)
    pages, writers = pages.view(-1, count, 1), writers.view(-1, count, 1)
    squares = vectors.square().sum(dim=2, keepdim=True)
    odds = labels.SAME_WRITER**2 - (squares + squares.mT - 2 * vectors @ vectors.mT)
    together = pages == pages.mT
    same = together & (writers == writers.mT)
    known = (writers != NONE) & (writers.mT != NONE)
    weights = torch.where(same, 1, torch.where(together, 3, 3 * FROM_A_PAGE / count)) * known
    return 0.06 * binary_cross_entropy_with_logits(odds, same.float(), weights, reduction="sum") / len(outputs)


def temperature(logits: Floats, truth: Floats) -> float:
    """By which the logits must be divided for their chances to be honest."""
    right = np.arange(len(truth)), truth
    return float(max(np.arange(0.7, 1.6, 0.02), key=lambda each: np.log(softmax(logits / each)[right] + 1e-9).mean()))


def _units() -> tuple[Floats, Floats]:
    """A finished network's outputs are the learnt ones times the first of these, less the second."""
    gains, offsets = np.ones(labels.OUTPUTS, np.float32), np.zeros(labels.OUTPUTS, np.float32)
    gains[STYLE] = STYLE_GAIN
    gains[WRITER] = 1 / labels.WRITER_UNIT
    offsets[POSE.start] = np.log((1 - POSED_SHARE) * (POSES - 1) / POSED_SHARE)  # The poses' prior is taken out.
    return gains, offsets


def finished(chain: Chain, tuning: Examples) -> Weights:
    """In the scan's units, and with the temperatures that fit the tuning pages folded into the last layer."""
    some = np.flatnonzero(tuning.inks != NONE)[::3]
    outputs = chain.outputs(tuning.tiles[some])
    glyphs = tuning.glyphs[some]
    gains, offsets = _units()
    gains[GLYPH] = 1 / temperature(outputs[glyphs != NONE, GLYPH], glyphs[glyphs != NONE])
    gains[INK] = 1 / temperature(outputs[:, INK], tuning.inks[some])
    weights = chain.weights()
    weights[f"{_LAST}.weight"] *= gains[:, None]
    weights[f"{_LAST}.bias"] = weights[f"{_LAST}.bias"] * gains - offsets
    return weights


def reopened(weights: Weights) -> Chain:
    """A finished network, to be taught more."""
    gains, offsets = _units()
    weight, bias = weights[f"{_LAST}.weight"] / gains[:, None], (weights[f"{_LAST}.bias"] + offsets) / gains
    return Chain.of(CELLS, weights | {f"{_LAST}.weight": weight, f"{_LAST}.bias": bias})


def read(model: CellModel, tiles: Image) -> Floats:
    return np.concatenate([model.logits(part) for part in np.array_split(tiles, len(tiles) // 200 + 1)])


def scores(model: CellModel, data: Examples) -> dict[str, float]:
    """The share of each sort of tile that is read rightly, alone and at one look."""
    outputs = read(model, data.tiles)
    is_filled = softmax(outputs[:, INK])[:, [Ink.PRINT, Ink.HAND]].sum(axis=1) > 1 / 2
    right = np.where(is_filled, outputs[:, GLYPH].argmax(axis=1), NONE) == data.glyphs
    whole = data.mended == 0
    sorts = {
        "print": whole & (data.inks == Ink.PRINT),
        "handwriting": whole & (data.inks == Ink.HAND),
        "mended": (data.mended == 1) & (data.inks == Ink.HAND),
        "blank or notes": whole & np.isin(data.inks, (Ink.BLANK, Ink.NOTES)),
    }
    return {name: right[sort].mean() for name, sort in sorts.items() if sort.any()}
