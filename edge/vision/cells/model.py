"""Runs the int8 cell model."""

import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from edge.vision.types import Floats, Image

FOLDER = Path(__file__).parents[2] / "models"
_LOADING = threading.Lock()


def _interpreter(content: bytes) -> Any:
    try:
        from ai_edge_litert.interpreter import Interpreter
    except ImportError:
        from tflite_runtime.interpreter import Interpreter  # type: ignore[no-redef,unused-ignore]
    with _hushed():
        runner = Interpreter(model_content=content, num_threads=1)
        runner.allocate_tensors()
    return runner


@contextmanager
def _hushed() -> Iterator[None]:
    """LiteRT announces its XNNPACK delegate on standard error, from C++, and has no switch for that."""
    with ExitStack() as undo:
        with suppress(OSError):  # There may be no standard error.
            undo.callback(os.close, stderr := os.dup(2))
            undo.callback(os.dup2, stderr, 2)
            os.dup2(undo.enter_context(Path(os.devnull).open("wb")).fileno(), 2)
        yield


class CellModel:
    """An int8 network that takes a batch of grey pictures. Thread-safe."""

    def __init__(self, content: bytes) -> None:
        self._runner = _interpreter(content)
        self._input = self._runner.get_input_details()[0]["index"]
        output = self._runner.get_output_details()[0]
        self._output = output["index"]
        self._width = output["shape"][-1]
        self._step, self._zero = output["quantization"]
        self._lock = threading.Lock()

    def logits(self, tiles: Image) -> Floats:
        """Reads normalised tiles in one batch."""
        if not len(tiles):
            return np.zeros((0, self._width), np.float32)
        with self._lock:
            self._runner.resize_tensor_input(self._input, [*tiles.shape, 1])
            self._runner.allocate_tensors()
            self._runner.set_tensor(self._input, np.ascontiguousarray(tiles[..., None]))
            self._runner.invoke()
            steps: Floats = self._runner.get_tensor(self._output).astype(np.float32)
        logits: Floats = (steps - self._zero) * np.float32(self._step)
        return logits


def shipped(name: str = "cells") -> CellModel:
    with _LOADING:
        return _load(name)


@cache
def _load(name: str) -> CellModel:
    return CellModel((FOLDER / f"{name}.tflite").read_bytes())


def softmax(logits: Floats) -> Floats:
    odds = np.ascontiguousarray(logits.T)  # Numpy is quicker along a long axis.
    odds = np.exp(odds - odds.max(axis=0))
    chances: Floats = (odds / odds.sum(axis=0)).T
    return chances
