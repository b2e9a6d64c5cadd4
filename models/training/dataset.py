"""Builds the training examples, in shards, so that an interrupted run goes on where it stopped."""

import argparse
from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np

from models.training import photos
from models.training.examples import Examples, joined, rendered, rendered_screen

PAGES_IN_SHARD = 1000
FIRST_SCREEN_SEED = 5 * 10**6
HELD_OUT_SEED = 10**7  # Pages from here on are never trained on.
HELD_OUT_PAGES = 1000


def shards(folder: Path, pattern: str) -> Iterator[Examples]:
    for path in sorted(folder.glob(f"{pattern}.npz")):
        with np.load(path) as arrays:
            yield Examples(**arrays)


def load(folder: Path, pattern: str) -> Examples:
    if not (found := list(shards(folder, pattern))):
        raise SystemExit(f"{folder} has no {pattern}.npz: run `make model` first")
    return joined(found)


def _shard(path: Path, pages: Iterable[Examples]) -> None:
    if path.exists() or not (made := list(pages)):
        return
    examples = joined(made)
    with (part := path.with_suffix(".part")).open("wb") as file:
        np.savez(file, **vars(examples))
    part.rename(path)
    print(f"{path}: {len(made)} pages, {len(examples.tiles)} tiles", flush=True)


def _in_shards(seeds: range) -> Iterator[range]:
    return (seeds[first : first + PAGES_IN_SHARD] for first in range(0, len(seeds), PAGES_IN_SHARD))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="where the shards go")
    parser.add_argument("--data", type=Path, help="labelled photos and mnist.npz")
    parser.add_argument("--pages", type=int, default=38000)
    parser.add_argument("--screens", type=int, default=72000, help="more pages, for the role network alone")
    args = parser.parse_args()
    if args.data and not args.data.is_dir():
        parser.error(f"{args.data} is not a folder")
    cv2.setNumThreads(1)
    args.work.mkdir(parents=True, exist_ok=True)
    mnist = args.data / "mnist.npz" if args.data and (args.data / "mnist.npz").exists() else None
    held_out = range(HELD_OUT_SEED, HELD_OUT_SEED + min(HELD_OUT_PAGES, args.pages))
    _shard(args.work / "held-rendered.npz", (rendered(seed, mnist, "unseen") for seed in held_out))
    if args.data:
        _shard(args.work / "held-photos.npz", photos.held_out(args.data))
        _shard(args.work / "train-photos.npz", photos.training(args.data))
    for seeds in _in_shards(range(args.pages)):
        _shard(args.work / f"train-rendered-{seeds.start:06}.npz", (rendered(seed, mnist) for seed in seeds))
    for seeds in _in_shards(range(FIRST_SCREEN_SEED, FIRST_SCREEN_SEED + args.screens)):
        _shard(args.work / f"screens-{seeds.start}.npz", map(rendered_screen, seeds))
    _shard(args.work / "held-screens.npz", (rendered_screen(seed + HELD_OUT_PAGES, "unseen") for seed in held_out))


if __name__ == "__main__":
    main()
