"""The page network and the role network, which learn together: from a grid's small view to each cell's traits."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, product

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, hardtanh, logsigmoid

from edge.vision.cells import evidence, roles
from edge.vision.cells.grid import BLOCK_PX, PAGE_PITCH, in_blocks
from edge.vision.cells.labels import Trait
from edge.vision.cells.model import CellModel
from edge.vision.cells.read import LEAST_INKED_ODDS, bare_outputs
from edge.vision.cells.tiles import TILE
from edge.vision.types import Image
from models.training.chain import TRAINING_FLOAT, Chain, Design, Layer, Weights
from models.training.chance import Random
from models.training.examples import NONE, Arrays, Examples, end_to_end
from models.training.networks import cells
from models.training.trainer import Lesson

MARGINS_PX = 7
VOICE_LIMIT = 6
# A cell's voice is made from that cell and its four lines, and from nothing beyond.
_PAGE_LAYERS = [Layer(32, 1), Layer(48, 3, 2), Layer(96, 2, 2), Layer(96, 1), Layer(roles.VOICE, 1)]
_ROLE_LAYERS = [Layer(128, 1), Layer(96, 1), Layer(roles.VOICE, 1)]
PAGE = Design((37, 37), 1 / 48, _PAGE_LAYERS, channels=3 * BLOCK_PX**2, output_limit=VOICE_LIMIT)
ROLES = Design((1, 81), roles.INPUT_STEP, _ROLE_LAYERS, channels=roles.INPUTS, output_limit=VOICE_LIMIT)

WEIGHTS = dict.fromkeys(Trait, 0.5) | {Trait.GIVEN: 1.5, Trait.SYMBOL: 1, Trait.HIDDEN: 1, Trait.MARKED: 0.15}
CASTING_WEIGHT = 8
# Without these three, pages are learnt by heart, and the odds are too sure.
NOISE = 0.16  # The most that is added to each of the role network's inputs. It is more than int8 adds.
PAGE_NOISE = 0.2  # Added to the looks of all of a page's cells alike, which leaves their differences as they are.
TINT = 0.1  # Of each colour of a view.
BOUND = 2e-6  # The weight of the log odds' squares in the loss. Bounded outputs lose less to int8.
HARD_LOSS = 0.5  # Pages are drawn by the root of their loss, up to this.
LEAST_CHANCE = 0.35
COLOURED_GIVENS_KEPT = 0.33  # Of the pages that have them: the generator colours givens more often than apps do.
_LOOKS = np.r_[evidence.PAPER, evidence.INK_COLOUR, evidence.OTHER_LOOKS] - evidence.SHOWN.start
SURE_ODDS = np.log(99)
TEMPERATURES = np.arange(0.8, 2, 0.05).tolist()


def _pages(data: Examples, tile_network: CellModel) -> Iterator[Arrays]:
    """Each as a scan sees it."""
    readings = cells.read(tile_network, data.tiles)
    tiles = np.split(np.arange(len(data.tiles)), np.cumsum(data.counts))
    places = np.split(np.arange(len(data.traits)), np.cumsum(data.sides**2))
    widths = data.sides * PAGE_PITCH + MARGINS_PX
    views = np.split(data.views, np.cumsum(widths**2))
    for page, width in enumerate(widths):
        own = tiles[page][data.places[tiles[page]] != NONE]
        outputs = bare_outputs(len(places[page]))
        outputs[data.places[own]] = readings[own]
        cut = np.zeros((len(outputs), TILE, TILE), np.int8)
        cut[data.places[own]] = data.tiles[own]
        told = evidence.describe(outputs, cut, data.colours[places[page]], data.dark[page]).astype(np.float16)
        view = views[page].reshape(width, width, 3)
        yield {"views": in_blocks(view[None]), "told": told[None], "traits": data.traits[None, places[page]]}


def _has_coloured_givens(page: Arrays) -> bool:
    """Whether they are plainly more colourful than the entries."""
    chroma = np.linalg.norm(page["told"][0, :, evidence.INK_HUES].astype(float), axis=1)
    givens, entries = (chroma[page["traits"][0, :, Trait.GIVEN] == role] for role in (1, 0))
    return bool(len(givens) and len(entries) and np.median(givens) > 2 * np.median(entries) + 0.8)


def by_size(shards: Iterable[Examples], tile_network: CellModel) -> list[Arrays]:
    """The pages of each size of grid, stacked."""
    stacks = defaultdict(list)
    rng = np.random.default_rng(0)
    for shard in shards:
        pages = list(_pages(shard, tile_network))
        pages = [page for page in pages if rng.random() < COLOURED_GIVENS_KEPT or not _has_coloured_givens(page)]
        pages.sort(key=lambda page: page["views"].size)
        for size, some in groupby(pages, lambda page: page["views"].size):
            stacks[size].append(end_to_end(some))  # Large arrays, unlike small ones, give their memory back.
    return [end_to_end(parts) for parts in stacks.values()]


def _transposed(views: Tensor, told: Tensor, traits: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The same pages with their rows for columns."""
    side = math.isqrt(told.shape[1])
    places = torch.arange(side**2).view(side, side).T.flatten()
    swapped = [*range(Trait.BORDER_BELOW), Trait.BORDER_RIGHT, Trait.BORDER_BELOW, Trait.CAGE_RIGHT, Trait.CAGE_BELOW]
    blocks = views.view(*views.shape[:3], BLOCK_PX, BLOCK_PX, 3).permute(0, 2, 1, 4, 3, 5)
    return blocks.flatten(3), told[:, places], traits[:, places][..., swapped]


def _role_chances(votes: Tensor, cast: Tensor) -> tuple[Tensor, Tensor]:
    """Each symbol's log chances of being a given and an entry, whatever the casting."""
    given, entry = ((votes.log_softmax(1)[..., None] + logsigmoid(sign * cast)).logsumexp(1) for sign in (1, -1))
    return given, entry


def _casting_losses(votes: Tensor, cast: Tensor, is_given: Tensor) -> Tensor:
    """For each page, minus the log chance of all its roles together. It is small if one likely casting has them all."""
    is_given = is_given[:, None]
    fits = (logsigmoid(torch.where(is_given == 1, cast, -cast)) * (is_given != NONE)).sum(dim=2)
    return -(votes.log_softmax(1) + fits).logsumexp(1)


class Pages(Lesson):
    """A batch is counted in cells, and its pages are of one size.

    Hard pages are drawn more often, and count for less by as much, which keeps the odds true.
    """

    page_losses: Tensor

    def __init__(self, stacks: list[Arrays], page: Chain, role_network: Chain) -> None:
        super().__init__()
        self.page = page
        self.roles = role_network
        self._stacks = [{name: torch.from_numpy(array) for name, array in stack.items()} for stack in stacks]
        sides = [math.isqrt(stack["told"].shape[1]) for stack in stacks]
        self._links = [torch.from_numpy(roles.place_links(side, side)) for side in sides]
        counts = [len(stack["told"]) for stack in stacks]
        self._firsts = np.cumsum([0, *counts]).tolist()
        self.register_buffer("page_losses", torch.full((sum(counts),), HARD_LOSS / 2))
        self._weights = torch.tensor(list(WEIGHTS.values()))

    def losses(self, rng: Random, steps: int, batch: int) -> Iterator[Tensor]:
        counts = np.diff(self._firsts)
        for size in rng.choice(len(counts), steps, p=counts / counts.sum()):
            stack = self._stacks[size]
            recent = self.page_losses[self._firsts[size] : self._firsts[size + 1]]
            chances = (recent / HARD_LOSS).sqrt().clamp(LEAST_CHANCE, 1)
            chosen = torch.multinomial(chances, max(batch // stack["told"].shape[1], 2), replacement=True)
            views, told, truth = (stack[name][chosen] for name in ("views", "told", "traits"))
            if rng.random() < 1 / 2:
                views, told, truth = _transposed(views, told, truth)
            tints = (1 + TINT * torch.randn(len(views), 1, 1, 3)).repeat(1, 1, 1, BLOCK_PX**2)
            views = views.to(TRAINING_FLOAT).mul_(tints.to(TRAINING_FLOAT))
            losses = self._page_losses(views, told.float(), truth, self._links[size])
            recent[chosen] += 0.7 * (losses.detach() - recent[chosen])
            yield (losses * chances.mean() / chances[chosen]).mean()

    def _page_losses(self, views: Tensor, told: Tensor, truth: Tensor, links: Tensor) -> Tensor:
        voices, odds = self._confer(views, told, links, [])
        votes, cast = roles.castings(odds, told, torch)
        given, entry = _role_chances(votes, cast)
        traits = odds[..., : len(Trait)].clone()
        traits[..., Trait.GIVEN] = given - entry
        traits[..., Trait.INKED] = roles.ODDS_GAIN * voices[..., Trait.INKED]
        traits[..., Trait.SYMBOL] += told[..., evidence.FILLED.start].logit(3e-4)
        entropy = binary_cross_entropy_with_logits(traits, (truth == 1).float(), reduction="none")
        of_cells = (entropy * (truth != NONE) + BOUND * traits.square()) @ self._weights
        of_cells += BOUND * odds[..., len(Trait) :].square().sum(dim=2)
        together = _casting_losses(votes, cast, truth[..., Trait.GIVEN])
        return of_cells.mean(dim=1) + CASTING_WEIGHT * together / told.shape[1]

    def _confer(
        self, views: Tensor, told: Tensor, links: Tensor, taken: list[Tensor], is_noisy: bool = True
    ) -> tuple[Tensor, Tensor]:
        """The page network's voices and the traits' log odds. `taken` gets the role network's inputs."""
        noise = NOISE * (2 * torch.rand(*told.shape[:2], roles.INPUTS) - 1)
        noise[..., _LOOKS] += PAGE_NOISE * torch.randn(len(told), 1, len(_LOOKS))
        noise = (noise * (is_noisy / roles.INPUT_STEP)).to(views.dtype)

        def network(inputs: Tensor) -> Tensor:
            taken.append(hardtanh(noise.add(inputs.to(noise.dtype), alpha=1 / roles.INPUT_STEP), -127, 127))
            return hardtanh(self.roles(taken[-1][:, None])[:, 0], -VOICE_LIMIT, VOICE_LIMIT)

        voices = hardtanh(self.page(views).flatten(1, 2), -VOICE_LIMIT, VOICE_LIMIT)
        return voices, roles.confer(voices, told, links, network, torch)

    def finished(self, tuning: list[Arrays]) -> tuple[Weights, Weights]:
        """Of the two networks, with the temperature of the roles that fits the tuning pages folded into them."""
        judged = [self._judged(stack) for stack in tuning]

        def loss(temperatures: tuple[float, float]) -> float:
            of_votes, of_cast = temperatures
            return sum(float(_casting_losses(v / of_votes, c / of_cast, truth).sum()) for v, c, truth in judged)

        of_votes, of_cast = min(product(TEMPERATURES, repeat=2), key=loss)
        print(f"The votes' temperature is {of_votes:.2f}, and the castings' {of_cast:.2f}")
        both = self.page.weights(), self.roles.weights()
        for weights, layers in zip(both, (_PAGE_LAYERS, _ROLE_LAYERS), strict=True):
            for part in ("weight", "bias"):
                last = weights[f"{len(layers) - 1}.{part}"]
                last[np.r_[Trait.GIVEN, roles.CAST]] /= of_cast
                last[roles.VOTES] /= of_votes
        return both

    def _judged(self, stack: Arrays) -> tuple[Tensor, Tensor, Tensor]:
        """The votes, the castings and the true roles."""
        views, told, truth = (torch.from_numpy(stack[name]).float() for name in ("views", "told", "traits"))
        side = math.isqrt(told.shape[1])
        with torch.no_grad():
            odds = self.eval()._confer(views, told, torch.from_numpy(roles.place_links(side, side)), [], False)[1]
        return *roles.castings(odds, told, torch), truth[..., Trait.GIVEN]

    def sample_inputs(self) -> tuple[Image, Image]:
        """For each of the two networks, which show the exporter the range of its layers."""
        size = max(range(len(self._stacks)), key=lambda size: len(self._stacks[size]["told"]))
        step = len(self._stacks[size]["told"]) // 400 + 1
        views, told = (self._stacks[size][name][::step] for name in ("views", "told"))
        taken: list[Tensor] = []
        with torch.no_grad():
            self.eval()._confer(views.float(), told.float(), self._links[size], taken)
        return views.numpy(), torch.cat(taken)[:, None].numpy()


def scores(data: Examples, tiles: CellModel, page: CellModel, role_network: CellModel) -> dict[str, float]:
    """A symbol's role is *sure* from a chance of 0.99."""
    judged = []
    for each in _pages(data, tiles):
        voices = page.logits(each["views"])[0]
        told = each["told"].astype(np.float32)
        odds = roles.judge(voices, told[0], role_network)
        given, entry = _role_chances(*map(torch.from_numpy, roles.castings(odds[None], told)))
        odds = odds[:, : len(Trait)]
        odds[:, Trait.GIVEN] = (given - entry).numpy()
        odds[:, Trait.INKED] = roles.ODDS_GAIN * voices[..., Trait.INKED].ravel() - LEAST_INKED_ODDS
        judged.append(np.where(each["traits"][0] == NONE, np.nan, np.where(each["traits"][0], odds, -odds)))
    margins = np.concatenate(judged)
    given = margins[data.traits[:, Trait.GIVEN] != NONE, Trait.GIVEN]
    sure = given[abs(given) > SURE_ODDS]
    found = {
        "roles right": (given > 0).mean(),
        "pages with every role right": np.mean([not (each[:, Trait.GIVEN] < 0).any() for each in judged]),
        "roles sure": len(sure) / len(given),
        "wrong of those sure": (sure < 0).sum() / max(len(sure), 1),
    }
    for trait in (Trait.INKED, Trait.HIDDEN, Trait.SHADED, Trait.MARKED, Trait.BORDER_BELOW, Trait.CAGE_BELOW):
        for value, words in ((1, "found"), (0, "rightly denied")):
            if len(some := margins[data.traits[:, trait] == value, trait]):
                found[f"{trait.name.lower()} {words}"] = (some > 0).mean()
    return found
