"""Trains the role network on what the int8 tile network sees in the shards' pages, and calibrates it."""

import argparse
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from edge.vision.cells import roles
from edge.vision.cells.looks import LOOKS
from edge.vision.cells.model import CellModel
from edge.vision.cells.roles import RELATIONS, ROUNDS
from edge.vision.types import Floats
from models.training import dataset
from models.training.examples import NONE
from models.training.optimiser import Muon
from models.training.role_examples import RolePage, role_pages

WIDTH = 64
HIDDEN = 96
LIKENESSES = 6  # Learnt ways in which two symbols can be alike.
KEY = 12  # The numbers by which likeness is judged.
TO_ALIKE = 15  # The numbers that a symbol tells those that are like it.
TO_RELATED = 8
PEAK_RATE = 4e-3
CELLS_IN_BATCH = 1400
LENGTHS = (24, 32, 40, 48, 64, 81, 128, 256)  # Pages are padded to one of these numbers of symbols.
HARD_LOSS = 0.1  # Pages are drawn by the root of their loss, up to this.
LEAST_CHANCE = 0.12
NOISE = 0.025  # Added to the features, so that no page is learnt by heart.
PAGE_NOISE = 0.2  # The same for all of a page's looks at once, which leaves their differences as they are.
COLOURED_GIVENS_KEPT = 0.33  # Of the pages that have them.
BATCHES_IN_STEP = 3  # A batch is of one length, and length goes with how far play has got, so a step mixes several.


class Stack:
    """Pages that are padded to one length."""

    def __init__(self, pages: list[RolePage], length: int) -> None:
        self.pages = pages
        self.length = length
        self.losses = np.array([HARD_LOSS if page.screen else HARD_LOSS / 4 for page in pages])  # When last drawn.

    def draw(self, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """A batch's pages, the hard ones more often; and weights that undo this, to keep the odds true."""
        chances = np.sqrt(self.losses / HARD_LOSS).clip(LEAST_CHANCE, 1)
        chosen = rng.choice(len(chances), CELLS_IN_BATCH // self.length, p=chances / chances.sum())
        return chosen, (chances.mean() / chances[chosen]).astype(np.float32)

    def batch(self, chosen: Floats) -> tuple[Floats, ...]:
        shape = (len(chosen), self.length)
        features = np.zeros((*shape, self.pages[0].looks.features.shape[1]), np.float32)
        filled = np.zeros(shape, np.float32)
        related = np.zeros((*shape, RELATIONS, self.length), np.float32)
        given = np.full(shape, NONE, np.int8)
        for row, number in enumerate(chosen):
            page = self.pages[number]
            count = len(page.given)
            features[row, :count] = page.looks.features
            filled[row, :count] = page.looks.filled
            related[row, :count, :, :count] = roles.relations(page.looks)
            given[row, :count] = page.given
        return features, filled, related, given


def stacked(pages: list[RolePage]) -> Iterator[Stack]:
    """The rare page with more symbols than the greatest length is left out."""
    groups = np.searchsorted(LENGTHS, [len(page.given) for page in pages])
    for group, length in enumerate(LENGTHS):
        if some := [page for page, own in zip(pages, groups, strict=True) if own == group]:
            yield Stack(some, length)


def thinned(pages: list[RolePage]) -> list[RolePage]:
    """The generator colours the givens, and not the entries, more often than apps do."""
    draws = np.random.default_rng(0).random(len(pages))
    pairs = zip(pages, draws, strict=True)
    return [page for page, draw in pairs if draw < COLOURED_GIVENS_KEPT or not page.has_coloured_givens]


def new_weights(features: int) -> dict[str, Floats]:
    shapes = {"input": (features + RELATIONS, HIDDEN), "state": (HIDDEN, WIDTH), "odds": (WIDTH, 2)}
    for number in range(ROUNDS):
        shapes[f"keys {number}"] = (WIDTH + features, KEY)
        shapes[f"to alike {number}"] = (WIDTH, TO_ALIKE)
        shapes[f"to related {number}"] = (WIDTH, TO_RELATED)
        shapes[f"hidden {number}"] = (WIDTH + RELATIONS * TO_RELATED + LIKENESSES * (TO_ALIKE + 2), HIDDEN)
        shapes[f"change {number}"] = (HIDDEN, WIDTH)
    rng = np.random.default_rng(0)
    weights = {name: rng.normal(0, 0.7 / shape[0] ** 0.5, shape) for name, shape in shapes.items()}
    weights |= {f"{name} bias": np.zeros(shape[1]) for name, shape in shapes.items()}
    for number in range(ROUNDS):
        weights[f"page {number}"] = rng.normal(0, 0.05, (WIDTH, HIDDEN))
        weights[f"scales {number}"] = 0.15 + np.repeat(np.eye(LIKENESSES), KEY // LIKENESSES, axis=1)
    return weights


def _losses(outputs: Any, filled: Any, given: Any) -> Any:
    """Each page's: for the roles of its symbols, and for which of its marks are symbols."""
    surprise = tf.nn.sigmoid_cross_entropy_with_logits
    odds, more_filled = tf.unstack(outputs, axis=-1)
    is_symbol = tf.cast(given != NONE, tf.float32)
    role = surprise(tf.cast(given > 0, tf.float32), odds) + 2e-6 * tf.square(odds)
    filled_odds = tf.math.log((filled + 1e-6) / (1 - filled + 1e-6))
    symbol = surprise(is_symbol, filled_odds + more_filled) + 3e-5 * tf.square(more_filled)
    return tf.reduce_mean(role * is_symbol + symbol * tf.cast(filled > 0, tf.float32), axis=1)


def fit(start: dict[str, Floats], stacks: list[Stack], steps: int, rate: float = PEAK_RATE) -> dict[str, Floats]:
    weights = {name: tf.Variable(array.astype(np.float32)) for name, array in start.items()}
    optimiser = Muon(list(weights.values()), rate, steps)
    sums = [tf.Variable(tf.zeros(weight.shape)) for weight in weights.values()]

    def add_gradient(shares: Any, features: Any, filled: Any, related: Any, given: Any) -> Any:
        page_noise = tf.random.normal((features.shape[0], 1, features.shape[2]), stddev=PAGE_NOISE)
        is_own_look = np.arange(features.shape[2]) < LOOKS
        noisy = features + tf.random.normal(features.shape, stddev=NOISE) + page_noise * is_own_look.astype(np.float32)
        with tf.GradientTape() as tape:
            losses = _losses(roles.forward(weights, noisy, filled, related, keras.ops), filled, given)
            loss = tf.reduce_mean(shares * losses)
        for total, gradient in zip(sums, tape.gradient(loss, list(weights.values())), strict=True):
            total.assign_add(gradient)
        return losses

    def apply() -> None:
        optimiser.apply([total.read_value() for total in sums])
        for total in sums:
            total.assign(tf.zeros_like(total))

    compiled_add = tf.function(add_gradient)
    compiled_apply = tf.function(apply)
    rng = np.random.default_rng(0)
    shares = np.array([len(stack.pages) * min(stack.length, 81) for stack in stacks], float)
    history = []
    for step in range(1, steps + 1):
        for number in rng.choice(len(stacks), BATCHES_IN_STEP, p=shares / shares.sum()):
            stack = stacks[number]
            chosen, page_shares = stack.draw(rng)
            losses = compiled_add(page_shares, *stack.batch(chosen)).numpy()
            stack.losses[chosen] += 0.6 * (losses - stack.losses[chosen])
            history.append(np.mean(page_shares * losses))
        compiled_apply()
        if step % 200 == 0:
            print(f"step {step} of {steps}: loss {np.mean(history[-200 * BATCHES_IN_STEP :]):.4f}", flush=True)
    return {name: weight.numpy() for name, weight in weights.items()}


def calibrated(weights: dict[str, Floats], held: list[RolePage]) -> dict[str, Floats]:
    """With the temperature that fits unseen rendered pages folded into the last layer."""
    margins = np.concatenate([page.margins(weights) for page in held])
    temperature = min(np.arange(0.7, 2, 0.02).tolist(), key=lambda value: np.logaddexp(0, -margins / value).mean())
    print(f"temperature {temperature:.2f}; {(margins < 0).mean():.2%} of the unseen symbols get the wrong role")
    return weights | {name: weights[name] / np.array([temperature, 1]) for name in ("odds", "odds bias")}


def save(weights: dict[str, Floats], out: Path) -> None:
    halves: dict[str, Any] = {name: array.astype(np.float16) for name, array in weights.items()}
    np.savez(out, **halves)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="the folder of shards")
    parser.add_argument("--model", type=Path, default=Path("edge/models/cells.tflite"), help="roles.npz goes beside it")
    parser.add_argument("--steps", type=int, default=10000)
    args = parser.parse_args()
    keras.utils.set_random_seed(0)
    model = CellModel(args.model.read_bytes())
    shards = chain(dataset.shards(args.work, "train-*"), dataset.shards(args.work, "screens-*"))
    pages = [page for shard in shards for page in role_pages(shard, model)]
    weights = fit(new_weights(pages[0].looks.features.shape[1]), list(stacked(thinned(pages))), args.steps)
    held = [
        page for name in ("held-rendered", "held-screens") for page in role_pages(dataset.load(args.work, name), model)
    ]
    save(calibrated(weights, held), args.model.with_name("roles.npz"))


if __name__ == "__main__":
    main()
