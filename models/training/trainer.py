"""The one training loop. It saves a checkpoint after each round, and goes on from the last one."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from msgspec import Struct
from torch import Tensor, nn

from models.training.chance import Random
from models.training.optimiser import Muon

STEPS_IN_ROUND = 250
WARM_UP_STEPS = 100
LEAST_SIDE = 17  # Muon trains the matrices; a narrower one, and every vector, is left to Adam.


class Schedule(Struct, frozen=True, forbid_unknown_fields=True):
    """The rate warms up, and then falls in a straight line to nothing at `steps`."""

    steps: int
    batch: int
    rate: float


class Lesson(nn.Module, ABC):
    """A network with its examples. Its buffers, such as which examples are hard, are saved in a checkpoint too."""

    @abstractmethod
    def losses(self, rng: Random, steps: int, batch: int) -> Iterator[Tensor]:
        """The loss on each of so many batches. The weights are changed between one and the next."""


def use_threads(count: int) -> None:
    """Before any other use of PyTorch. Another count adds up in another order, and so gives other weights."""
    torch.set_flush_denormal(True)  # Tiny gradients are very slow otherwise. New threads take this over.
    torch.set_num_threads(count)


def fit(lesson: Lesson, schedule: Schedule, seed: int, checkpoint: Path | None = None) -> None:
    weights = list(lesson.parameters())
    matrices = [weight for weight in weights if weight.ndim == 2 and min(weight.shape) >= LEAST_SIDE]
    others = [weight for weight in weights if all(weight is not matrix for matrix in matrices)]
    optimisers = [Muon(matrices), torch.optim.Adam(others, betas=(0.95, 0.99), fused=True)]
    parts = [lesson, *optimisers]
    step = 0
    if checkpoint and checkpoint.exists():
        step, *states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)  # type: ignore[attr-defined]
    while step < schedule.steps:
        steps = min(STEPS_IN_ROUND, schedule.steps - step)
        started = time.process_time()
        loss = _round(lesson, optimisers, schedule, range(step, step + steps), seed)
        step += steps
        if checkpoint:
            unfinished = checkpoint.with_suffix(".part")
            torch.save([step, *(part.state_dict() for part in parts)], unfinished)  # type: ignore[attr-defined]
            unfinished.replace(checkpoint)
        print(f"step {step} of {schedule.steps}: loss {loss:.4f}, {time.process_time() - started:.0f} s", flush=True)


def _round(
    lesson: Lesson, optimisers: list[torch.optim.Optimizer], schedule: Schedule, steps: range, seed: int
) -> float:
    """Its batches depend only on the seed and the step, so an interrupted run ends as an unbroken one does."""
    rng = np.random.default_rng([seed, steps.start])
    torch.manual_seed(int(rng.integers(2**32)))
    losses = lesson.train().losses(rng, len(steps), schedule.batch)
    total = 0.0
    for step in steps:
        loss = next(losses)
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(lesson.parameters(), 2.0)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = schedule.rate * min((step + 1) / WARM_UP_STEPS, 1 - step / schedule.steps)
            optimiser.step()
            optimiser.zero_grad()
        total += loss.item()
    return total / len(steps)
