"""Runs the int8 networks: the shipped ones, or those of a folder that the owner names."""

import threading
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from edge.vision.types import Floats, Image

FOLDER = Path(__file__).parents[2] / "models"
FILES = ("finder.tflite", "cells.tflite", "page.tflite", "roles.tflite", "mends.tflite", "marks.tflite", "sums.tflite")
_LOADING = threading.Lock()
_folder = FOLDER


class ModelError(ValueError):
    """A folder does not hold networks that this release can run."""


def _interpreter(content: bytes) -> Any:
    try:
        from ai_edge_litert.interpreter import Interpreter
    except ImportError:
        from tflite_runtime.interpreter import Interpreter  # type: ignore[no-redef,unused-ignore]
    runner = Interpreter(model_content=content, num_threads=1)
    runner.allocate_tensors()
    return runner


class CellModel:
    """An int8 network that takes a batch of pictures, grey or with channels last. Thread-safe."""

    def __init__(self, content: bytes) -> None:
        self._runner = _interpreter(content)
        self._input = self._runner.get_input_details()[0]["index"]
        output = self._runner.get_output_details()[0]
        self._output = output["index"]
        self.width = output["shape"][-1]
        self._step, self._zero = output["quantization"]
        self._shape: tuple[int, ...] = ()
        self._lock = threading.Lock()

    def logits(self, tiles: Image) -> Floats:
        """Reads normalised tiles in one batch."""
        if not len(tiles):
            return np.zeros((0, self.width), np.float32)
        tiles = tiles.reshape(*tiles.shape[:3], -1)
        with self._lock:
            if tiles.shape != self._shape:
                self._runner.resize_tensor_input(self._input, tiles.shape)
                self._runner.allocate_tensors()
                self._shape = tiles.shape
            self._runner.set_tensor(self._input, np.ascontiguousarray(tiles))
            self._runner.invoke()
            steps: Floats = self._runner.get_tensor(self._output).astype(np.float32)
        logits: Floats = (steps - self._zero) * np.float32(self._step)
        return logits


def use_folder(folder: Path | None) -> None:
    """From now on, the whole process reads with the networks in this folder; or with the shipped ones, for None."""
    global _folder
    if folder and (missing := [name for name in FILES if not (folder / name).is_file()]):
        raise ModelError(f"{folder} is not a folder of networks: it lacks {', '.join(missing)}")
    if folder:
        _check_fit(folder)
    _folder = folder or FOLDER


def _check_fit(folder: Path) -> None:
    for name in (file.removesuffix(".tflite") for file in FILES):
        try:
            width = _load(folder, name).width
        except ValueError as error:
            raise ModelError(f"{folder / name}.tflite is not a TFLite model") from error
        if width != _load(FOLDER, name).width:
            raise ModelError(f"{folder / name}.tflite was made for another release: make it again")


def shipped(name: str = "cells", purpose: str = "") -> CellModel:
    """The network of this name that is in use. Each purpose has a copy, since a new shape of input takes time."""
    with _LOADING:
        return _load(_folder, name, purpose)


@cache
def _load(folder: Path, name: str, _purpose: str = "") -> CellModel:
    return CellModel((folder / f"{name}.tflite").read_bytes())


def sigmoid(log_odds: Floats) -> Floats:
    chances: Floats = 0.5 + 0.5 * np.tanh(log_odds / 2)
    return chances


def softmax(logits: Floats) -> Floats:
    odds = np.ascontiguousarray(logits.T)  # Numpy is quicker along a long axis.
    odds = np.exp(odds - odds.max(axis=0))
    chances: Floats = (odds / odds.sum(axis=0)).T
    return chances
