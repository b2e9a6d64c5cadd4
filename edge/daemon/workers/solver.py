"""The threads that solve corrected puzzles, and that make new ones."""

import secrets

from edge.contract.messages import Refusal
from edge.daemon.core.effects import Correct, Effect, MakePuzzle
from edge.daemon.core.events import Corrected, PuzzleMade
from edge.daemon.workers.base import JobWorker
from edge.puzzle.difficulty import DIFFICULTIES
from edge.puzzle.generator import generate
from edge.puzzle.grids import new_grid, settle
from edge.puzzle.variants import Plan
from edge.reading.correction import correct


class SolverWorker(JobWorker):
    name = "Solver"
    stuck_after_s = 120.0

    def do(self, job: Effect) -> None:
        assert isinstance(job, Correct)
        self._post(corrected(job))


class SetterWorker(JobWorker):
    name = "Setter"
    stuck_after_s = 900.0  # An expert samurai or 16 x 16 is minutes of work for the slowest board.
    most_waiting = 4

    def do(self, job: Effect) -> None:
        assert isinstance(job, MakePuzzle)
        self._post(made(job))


def corrected(job: Correct) -> Corrected:
    """Raises Refusal."""
    asked = job.asked
    try:
        changes = (asked.kind, asked.cages, asked.constraints, asked.remove)
        return Corrected(correct(job.result, asked.cells, job.grid, *changes))
    except ValueError as error:
        raise Refusal("bad_correction", str(error)) from None


def made(job: MakePuzzle) -> PuzzleMade:
    """Raises Refusal."""
    asked = job.asked
    level = asked.difficulty.lower()
    if level not in DIFFICULTIES:
        raise Refusal("bad_payload", f"The difficulty is one of: {', '.join(DIFFICULTIES)}")
    seed = secrets.randbits(32) if asked.seed is None else asked.seed
    try:
        puzzle = generate(asked.kind.lower(), seed, level, Plan(size=asked.size) if asked.size else Plan())
    except ValueError as error:
        raise Refusal("bad_payload", f"No such puzzle can be made: {error}") from None
    return PuzzleMade(job.command, settle(new_grid(puzzle.rules, puzzle.givens)))
