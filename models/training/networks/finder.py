"""The network that finds puzzles, and the place of every point within its cell."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, smooth_l1_loss

from edge.vision.cells.model import CellModel
from edge.vision.locate.views import PITCH_PX, UNSEEN, Output
from edge.vision.types import Floats, Image
from models.training.chain import Chain, Design, Layer
from models.training.chance import Random
from models.training.examples import Arrays
from models.training.scenes import examples
from models.training.trainer import Lesson

PHASED_PITCH = 0.55  # The place within a cell is taught where the log of the pitch is this near to that of `PITCH_PX`.
NEGATIVES_SHARE = 0.12
BOUND = 1e-4  # The weight of the logits' squares in the loss. Bounded logits leave the angles finer int8 steps.

# Down to a 32nd of the view and up again to a quarter. A site sees 128 pixels to each side.
_DOWN = [Layer(24, 8, 4), Layer(40, 2, 2), Layer(32, 3), Layer(48, 2, 2), Layer(48, 3), Layer(64, 2, 2)]
_UP = [Layer(48, 1, spread=2, joins=4), Layer(48, 3), Layer(32, 1, spread=2, joins=2), Layer(40, 3), Layer(48, 1)]
_LAYERS = [*_DOWN, Layer(64, 3), Layer(64, 3), *_UP, Layer(len(Output), 1, spread=2)]
FINDER = Design((examples.VIEW_PX,) * 2, 1 / 64, _LAYERS, is_padded=True, output_limit=5)


def targets(labels: Image, upright: Image) -> tuple[Floats, Floats]:
    """What each `Output` should be, and whether it counts."""
    depth = labels[..., 0]
    pitch = labels[..., 3].astype(np.float32) / examples.PITCH_STEPS - np.float32(np.log(PITCH_PX))
    angles = (labels[..., 1:3].astype(np.float32) + 0.5) * np.float32(2 * np.pi / 256)
    cos, sin = np.cos(angles), np.sin(angles)
    seen = depth != examples.UNSEEN
    inside = seen & (depth > 0)
    phased = inside & upright[:, None, None] & (abs(pitch) < PHASED_PITCH)
    wanted = [depth > 0, depth > 1, pitch, cos[..., 0], sin[..., 0], cos[..., 1], sin[..., 1]]
    return np.stack(wanted, axis=-1), np.stack([seen, seen, inside, *4 * [phased]], axis=-1)


class Finder(Lesson):
    def __init__(self, data: Arrays, chain: Chain) -> None:
        super().__init__()
        self.chain = chain
        self._data = data

    def losses(self, rng: Random, steps: int, batch: int) -> Iterator[Tensor]:
        for _ in range(steps):
            chosen = rng.integers(len(self._data["views"]), size=batch)
            views, labels = zip(*(self._varied(rng, scene) for scene in chosen), strict=True)
            wanted, counts = map(torch.from_numpy, targets(np.stack(labels), self._data["upright"][chosen]))
            outputs = self.chain(torch.from_numpy(np.stack(views)).float())
            logits, rest = outputs[..., : Output.PITCH], outputs[..., Output.PITCH :]
            entropy = binary_cross_entropy_with_logits(logits, wanted[..., : Output.PITCH], reduction="none")
            misses = smooth_l1_loss(rest, wanted[..., Output.PITCH :], reduction="none", beta=0.25)
            yield (torch.cat([2 * entropy + BOUND * logits.square(), misses], dim=-1) * counts).sum(dim=-1).mean()

    def _varied(self, rng: Random, scene: int) -> tuple[Image, Image]:
        """Turned, mirrored or as a negative. Flipping a view reverses the places within its cells."""
        view, labels = self._data["views"][scene], self._data["labels"][scene].copy()
        transposes, *flips = rng.random(3) < (0.25, 0.35, 0.5)
        for axis in np.flatnonzero(flips):
            view, labels = np.flip(view, axis), np.flip(labels, axis)
            labels[..., 2 - axis] ^= 255
        if transposes:
            view, labels = view.T, labels.swapaxes(0, 1)[..., [0, 2, 1, 3]]
        if rng.random() < NEGATIVES_SHARE:
            view = np.where(view == UNSEEN, view, -view)
        return view, labels


def scores(model: CellModel, data: Arrays) -> dict[str, float]:
    outputs = np.concatenate([model.logits(view[None]) for view in data["views"]])
    wanted, counts = targets(data["labels"], data["upright"])
    found, truth = (each[..., Output.CORE][counts[..., Output.CORE]] > 0 for each in (outputs, wanted))
    phased = counts[..., Output.ACROSS_COS]
    given, true = (
        np.ascontiguousarray(each[phased][:, Output.ACROSS_COS :]).view(np.complex64) for each in (outputs, wanted)
    )
    errors = abs(np.angle(given * true.conj())) / (2 * np.pi)
    return {
        "core found": (found & truth).sum() / max(truth.sum(), 1),
        "core true of that found": (found & truth).sum() / max(found.sum(), 1),
        "places within a tenth of a cell": (errors < 0.1).sum() / max(errors.size, 1),
    }
