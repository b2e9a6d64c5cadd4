"""What a search of the readings found, and the chance of each verdict."""

from dataclasses import dataclass, field

from edge.puzzle.layout import Digits
from edge.puzzle.solver import Outcome
from edge.reading.chances import Chances
from edge.reading.rules_reading import Candidate


@dataclass(frozen=True)
class Reading:
    """The likeliest of a set of readings that share a verdict, and the weight of them all."""

    weight: float
    candidate: Candidate
    casting: Chances
    givens: Digits
    outcome: Outcome


@dataclass
class Findings:
    readings: list[Reading] = field(default_factory=list)
    untried: float = 0

    def weight_of(self, status: str, solution: Digits | None = None) -> float:
        verdict = (status, solution)
        return sum(each.weight for each in self.readings if (each.outcome.status, each.outcome.solution) == verdict)

    @property
    def best(self) -> Reading | None:
        """The heaviest reading with exactly one solution."""
        return max((each for each in self.readings if each.outcome.solution), key=lambda x: x.weight, default=None)

    @property
    def known(self) -> float:
        return sum(each.weight for each in self.readings)

    def chance_of(self, status: str, solution: Digits | None = None) -> float:
        return self.weight_of(status, solution) / ((self.known + self.untried) or 1)
