"""The role network: from all the symbols of a page to who put each there. It learns from the int8 tile network."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from edge.vision.cells import roles
from edge.vision.cells.looks import LOOKS
from edge.vision.cells.roles import RELATIONS, ROUNDS
from edge.vision.types import Floats
from models.training.chain import Weights
from models.training.chance import Random
from models.training.examples import NONE
from models.training.networks.role_pages import RolePage
from models.training.trainer import Lesson

WIDTH = 64
HIDDEN = 96
LIKENESSES = 6  # Learnt ways in which two symbols can be alike.
KEY = 12  # The numbers by which likeness is judged.
TO_ALIKE = 15  # The numbers that a symbol tells those that are like it.
TO_RELATED = 8
LENGTHS = (24, 32, 40, 48, 64, 81, 128, 256)  # Pages are padded to one of these numbers of symbols.
STACKS_IN_BATCH = 3  # Length goes with how far play has got, so a batch mixes several.
HARD_LOSS = 0.1  # Pages are drawn by the root of their loss, up to this.
LEAST_CHANCE = 0.5
NOISE = 0.1  # Added to the features. With less, pages are learnt by heart, and the odds are too sure.
PAGE_NOISE = 0.2  # The same for all of a page's looks at once, which leaves their differences as they are.
COLOURED_GIVENS_KEPT = 0.33  # Of the pages that have them: the generator colours givens more often than apps do.


class Roles(Lesson):
    """A batch is counted in symbols."""

    page_losses: Tensor

    def __init__(self, pages: list[RolePage], start: Weights | None = None) -> None:
        super().__init__()
        draws = np.random.default_rng(0).random(len(pages))
        pairs = zip(pages, draws, strict=True)
        self._pages = [page for page, draw in pairs if draw < COLOURED_GIVENS_KEPT or not page.has_coloured_givens]
        groups = np.searchsorted(LENGTHS, [len(page.given) for page in self._pages])
        self._stacks = [np.flatnonzero(groups == group) for group in range(len(LENGTHS))]
        start = start or _new_weights(pages[0].looks.features.shape[1])
        self.layers = nn.ParameterDict(
            {name: torch.tensor(array, dtype=torch.float32) for name, array in start.items()}
        )
        losses = [HARD_LOSS if page.screen else HARD_LOSS / 4 for page in self._pages]
        self.register_buffer("page_losses", torch.tensor(losses))

    def weights(self) -> Weights:
        return {name: weight.detach().numpy().copy() for name, weight in self.layers.items()}

    def losses(self, rng: Random, steps: int, batch: int) -> Iterator[Tensor]:
        shares = np.array([len(stack) for stack in self._stacks]) * np.minimum(LENGTHS, 81)
        for _ in range(steps):
            groups = rng.choice(len(LENGTHS), STACKS_IN_BATCH, p=shares / shares.sum())
            yield torch.stack([self._loss(rng, group, batch // STACKS_IN_BATCH) for group in groups]).sum()

    def _loss(self, rng: Random, group: int, symbols: int) -> Tensor:
        """Hard pages are drawn more often, and count for less by as much, which keeps the odds true."""
        recent = self.page_losses.numpy()
        stack = self._stacks[group]
        chances = np.sqrt(recent[stack].astype(float) / HARD_LOSS).clip(LEAST_CHANCE, 1)
        drawn = rng.choice(len(stack), max(symbols // LENGTHS[group], 1), p=chances / chances.sum())
        features, filled, related, given = _padded([self._pages[at] for at in stack[drawn]], LENGTHS[group])
        features += NOISE * torch.randn_like(features)
        features[..., :LOOKS] += PAGE_NOISE * torch.randn(len(features), 1, LOOKS)
        losses = _page_losses(roles.forward(dict(self.layers), features, filled, related, torch), filled, given)
        recent[stack[drawn]] += 0.6 * (losses.detach().numpy() - recent[stack[drawn]])
        return (losses * torch.from_numpy(chances.mean() / chances[drawn]).float()).mean()


def _padded(pages: list[RolePage], length: int) -> list[Tensor]:
    shape = (len(pages), length)
    features = np.zeros((*shape, pages[0].looks.features.shape[1]), np.float32)
    filled = np.zeros(shape, np.float32)
    related = np.zeros((*shape, RELATIONS, length), np.float32)
    given = np.full(shape, NONE, np.int8)
    for row, page in enumerate(pages):
        count = len(page.given)
        features[row, :count] = page.looks.features
        filled[row, :count] = page.looks.filled
        related[row, :count, :, :count] = roles.relations(page.looks)
        given[row, :count] = page.given
    return [torch.from_numpy(array) for array in (features, filled, related, given)]


def _page_losses(outputs: Tensor, filled: Tensor, given: Tensor) -> Tensor:
    """For the roles of a page's symbols, and for which of its marks are symbols."""
    odds, more_filled = outputs.unbind(dim=-1)
    is_symbol = (given != NONE).float()
    role = binary_cross_entropy_with_logits(odds, (given > 0).float(), reduction="none") + 2e-6 * odds.square()
    symbol = binary_cross_entropy_with_logits(filled.logit(1e-6) + more_filled, is_symbol, reduction="none")
    return (role * is_symbol + (symbol + 3e-5 * more_filled.square()) * (filled > 0)).mean(dim=1)


def _new_weights(features: int) -> Weights:
    shapes = {"input": (features + RELATIONS, HIDDEN), "state": (HIDDEN, WIDTH), "odds": (WIDTH, 2)}
    for number in range(ROUNDS):
        shapes[f"keys {number}"] = (WIDTH + features, KEY)
        shapes[f"to alike {number}"] = (WIDTH, TO_ALIKE)
        shapes[f"to related {number}"] = (WIDTH, TO_RELATED)
        shapes[f"hidden {number}"] = (WIDTH + RELATIONS * TO_RELATED + LIKENESSES * (TO_ALIKE + 2), HIDDEN)
        shapes[f"change {number}"] = (HIDDEN, WIDTH)
    rng = np.random.default_rng(0)
    weights: dict[str, Floats] = {name: rng.normal(0, 0.7 / shape[0] ** 0.5, shape) for name, shape in shapes.items()}
    weights |= {f"{name} bias": np.zeros(shape[1]) for name, shape in shapes.items()}
    for number in range(ROUNDS):
        weights[f"page {number}"] = rng.normal(0, 0.05, (WIDTH, HIDDEN))
        weights[f"scales {number}"] = 0.15 + np.repeat(np.eye(LIKENESSES), KEY // LIKENESSES, axis=1)
    return weights


def scores(weights: Weights, pages: list[RolePage]) -> dict[str, float]:
    """A symbol's role is *sure* from a chance of 0.99. A ruined tile network finds no symbols, and scores 0."""
    by_page = [page.margins(weights) for page in pages]
    margins = np.concatenate([[], *by_page])
    sure = margins[abs(margins) > np.log(99)]
    return {
        "symbols right": (margins > 0).sum() / max(len(margins), 1),
        "pages wholly right": sum((each > 0).all() for each in by_page) / max(len(by_page), 1),
        "symbols sure": len(sure) / max(len(margins), 1),
        "wrong of those sure": (sure < 0).sum() / max(len(sure), 1),
    }
