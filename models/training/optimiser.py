"""Muon (Keller Jordan and others, 2024): momentum, made orthogonal. Small networks learn from fewer examples by it.

PyTorch has one too, but that always works in bfloat16: see `HAS_BFLOAT16`.
"""

from typing import Any

import torch
from torch import Tensor

from models.training.chain import HAS_BFLOAT16

MOMENTUM = 0.95
WEIGHT_DECAY = 0.1
_NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)


def _orthogonal(matrix: Tensor) -> Tensor:
    is_tall = matrix.shape[0] > matrix.shape[1]
    x = (matrix.T if is_tall else matrix) / (matrix.square().sum().sqrt() + 1e-9)
    x = x.bfloat16() if HAS_BFLOAT16 else x
    first, second, third = _NEWTON_SCHULZ
    for _ in range(5):
        square = x @ x.T
        x = x.addmm(square.addmm(square, square, beta=second, alpha=third), x, beta=first)
    return (x.T if is_tall else x).float()


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: list[Any]) -> None:
        super().__init__(matrices, {"lr": 0.0})

    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        for matrix in group["params"]:
            mean = self.state[matrix].setdefault("mean", torch.zeros_like(matrix.grad)).lerp_(matrix.grad, 1 - MOMENTUM)
            change = _orthogonal(matrix.grad.lerp(mean, MOMENTUM)) * 0.2 * max(matrix.shape) ** 0.5
            matrix.data -= group["lr"] * (change + WEIGHT_DECAY * matrix.data)
