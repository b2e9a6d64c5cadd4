"""Builds the training tiles, in shards, so that an interrupted run goes on where it stopped."""

import argparse
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np

from models.training import photos
from models.training.rendered import Batch, render

PAGES_IN_SHARD = 500
HELD_OUT_SEED = 10**7  # pages from here on are never trained on


def joined(batches: Iterable[Batch]) -> Batch:
    tiles, digits, inks = (np.concatenate(column) for column in zip(*batches, strict=True))
    return tiles, digits, inks


def load(folder: Path, pattern: str) -> Batch:
    shards = [np.load(path) for path in sorted(folder.glob(f"{pattern}.npz"))]
    return joined((shard["tiles"], shard["digits"], shard["inks"]) for shard in shards)


def _shard(path: Path, batches: Iterable[Batch]) -> None:
    if path.exists() or not (made := list(batches)):
        return
    tiles, digits, inks = joined(made)
    with (part := path.with_suffix(".part")).open("wb") as file:
        np.savez(file, tiles=tiles, digits=digits, inks=inks)
    part.rename(path)
    print(f"{path}: {len(tiles)} cells", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="where the shards go")
    parser.add_argument("--data", type=Path, help="labelled photos and mnist.npz")
    parser.add_argument("--pages", type=int, default=20000)
    args = parser.parse_args()
    if args.data and not args.data.is_dir():
        parser.error(f"{args.data} is not a folder")
    cv2.setNumThreads(1)
    args.work.mkdir(parents=True, exist_ok=True)
    mnist = args.data / "mnist.npz" if args.data and (args.data / "mnist.npz").exists() else None
    _shard(args.work / "held-rendered.npz", (render(HELD_OUT_SEED + page, mnist) for page in range(300)))
    if args.data:
        _shard(args.work / "held-photos.npz", photos.held_out(args.data))
        _shard(args.work / "train-photos.npz", photos.training(args.data))
    for first in range(0, args.pages, PAGES_IN_SHARD):
        seeds = range(first, min(args.pages, first + PAGES_IN_SHARD))
        _shard(args.work / f"train-rendered-{first:06}.npz", (render(seed, mnist) for seed in seeds))


if __name__ == "__main__":
    main()
