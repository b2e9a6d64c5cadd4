"""Trains the tile network on the shards that `dataset` made, calibrates it and writes it as int8. It resumes."""

import argparse
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from edge.vision.cells.labels import GLYPH, INK, OUTPUTS, POSE, POSES, STYLE, Ink, Style
from edge.vision.types import Floats
from models.training import dataset, network
from models.training.examples import NONE, Examples
from models.training.optimiser import Muon

BATCH = 384
STEPS_IN_ROUND = 250  # Between checkpoints.
PEAK_RATE = 3e-3
HARD_LOSS = 0.3  # Tiles are drawn by the root of their page's loss, up to this.
LEAST_WEIGHT = 0.17
PHOTO_WEIGHT = 0.6  # A real photo is drawn at least so often, however easy it has become.


class Sampler:
    """Draws the tiles of hard pages more often. A page's handwriting and the rest of it count apart."""

    def __init__(self, data: Examples) -> None:
        self._groups = 2 * np.repeat(np.arange(len(data.counts)), data.counts) + (data.inks == Ink.HAND)
        self._usable = data.inks != NONE
        is_photo = np.isnan(data.styles[:, Style.CAGED]) & (data.places != NONE)
        self._least = np.where(is_photo, PHOTO_WEIGHT, LEAST_WEIGHT)
        self._losses = np.tile([HARD_LOSS / 4, HARD_LOSS], len(data.counts))

    def draw(self, rng: np.random.Generator, count: int) -> Floats:
        weights = np.sqrt(self._losses / HARD_LOSS)[self._groups].clip(self._least, 1) * self._usable
        return rng.choice(len(weights), count, p=weights / weights.sum())

    def record(self, chosen: Floats, losses: Floats) -> None:
        groups = self._groups[chosen]
        self._losses[groups] += 0.12 * (np.minimum(losses, 2) - self._losses[groups])


def fit(model: Any, data: Examples, rounds: int, checkpoints: Path) -> None:
    weights = [weight.value for weight in model.trainable_variables]
    optimiser = Muon(weights, PEAK_RATE, rounds * STEPS_IN_ROUND)
    state = tf.train.Checkpoint(weights=[weight.value for weight in model.variables], optimiser=optimiser)
    manager = tf.train.CheckpointManager(state, str(checkpoints), max_to_keep=2)
    manager.restore_or_initialize()

    def step(tiles: Any, *truth: Any) -> Any:
        with tf.GradientTape() as tape:
            reading, rest = network.losses(model(tiles, training=True), *truth)
            loss = tf.reduce_mean(reading + rest)
        optimiser.apply(tape.gradient(loss, weights))
        return reading

    compiled = tf.function(step)
    sampler = Sampler(data)
    for number in range(int(optimiser.step) // STEPS_IN_ROUND, rounds):
        rng = np.random.default_rng(number)
        total = 0.0
        for chosen in sampler.draw(rng, STEPS_IN_ROUND * BATCH).reshape(-1, BATCH):
            losses = compiled(*network.batch(rng, data, chosen)).numpy()
            sampler.record(chosen, losses)
            total += losses.mean()
        manager.save()
        print(f"round {number + 1} of {rounds}: loss {total / STEPS_IN_ROUND:.4f}", flush=True)


def _temperature(logits: Floats, truth: Floats) -> float:
    def surprise(temperature: float) -> float:
        scaled = logits / temperature
        return float(np.mean(np.log(np.exp(scaled).sum(axis=1)) - scaled[np.arange(len(truth)), truth]))

    return float(min(np.arange(0.7, 1.6, 0.04).tolist(), key=surprise))


def calibrate(model: Any, held: Examples) -> None:
    """Folds into the last layer the temperatures that fit unseen rendered pages, and takes out the poses' prior."""
    some = slice(None, None, 3)
    outputs = model.predict(network.as_input(held.tiles[some]), 512, verbose=0)
    glyphs = held.glyphs[some]
    scale = np.ones(OUTPUTS, np.float32)
    scale[GLYPH] = _temperature(outputs[glyphs != NONE, GLYPH], glyphs[glyphs != NONE])
    scale[INK] = _temperature(outputs[:, INK], held.inks[some])
    scale[STYLE] = 1 / network.STYLE_GAIN
    kernel, bias = model.layers[-1].get_weights()
    bias[POSE.start] -= np.log((1 - network.POSED_SHARE) * (POSES - 1) / network.POSED_SHARE)
    model.layers[-1].set_weights([kernel / scale, bias / scale])


def export(model: Any, work: Path, out: Path) -> None:
    held = dataset.load(work, "held-rendered")
    calibrate(model, held)
    model.save(work / "float.keras")
    out.write_bytes(network.to_int8(model, held.tiles[::25]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="the folder of shards; checkpoints go here too")
    parser.add_argument("--out", type=Path, default=Path("edge/models/cells.tflite"))
    parser.add_argument("--rounds", type=int, default=100, help=f"of {STEPS_IN_ROUND * BATCH} tiles each")
    args = parser.parse_args()
    keras.utils.set_random_seed(0)
    model = network.build()
    fit(model, dataset.load(args.work, "train-*"), args.rounds, args.work / "checkpoints")
    export(model, args.work, args.out)


if __name__ == "__main__":
    main()
