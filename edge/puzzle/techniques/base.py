"""The interface that every technique has, and what a technique finds."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from edge.puzzle.rules import House, Rules
from edge.puzzle.techniques.position import Position
from edge.puzzle.techniques.tables import Candidates, union
from edge.puzzle.techniques.words import Sentence, Words

# Sudoku Explainer adds a tenth to a chain's rating for each of these lengths that it passes.
_CHAIN_LENGTHS = (4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024)


class Technique(ABC):
    name: str  # As programs get it.
    idea: str  # What to look for, with no digit and no place. It follows "Look for".
    rating: float  # The least that it rates, on Sudoku Explainer's scale.
    is_special_case = False  # Whether another technique of the same difficulty word finds all that it finds.
    is_chain = False  # Whether each sentence of its reason follows from the last, and has a line to itself.

    def applies_to(self, rules: Rules) -> bool:
        """Whether it can find anything under these rules, and be right."""
        return True

    @abstractmethod
    def find(self, position: Position) -> Iterator["Deduction"]:
        """Each use that places or removes something, the easiest first."""

    def sweep(self, position: Position) -> Position:
        """The position after every use at once, or the same object if there is none."""
        found = list(self.find(position))
        if not found:
            return position
        return position.after(union(each.removes for each in found), union(each.places for each in found))


@dataclass(frozen=True)
class Deduction:
    technique: Technique
    reason: Callable[[Words], Iterator[str]]  # Its sentences. Most deductions are never shown, so they come on demand.
    pattern: Candidates  # What the reasoning is about.
    needs: Candidates  # The reasoning holds wherever these are false. That is how steps are known to be complete.
    removes: Candidates  # For a placement, what it strikes out.
    places: Candidates = 0
    house: House | None = None  # Where to look, if it lies in one house.
    surcharge: float = 0.0  # What its size adds to the technique's rating.

    @property
    def rating(self) -> float:
        return round(self.technique.rating + self.surcharge, 1)

    @property
    def name(self) -> str:
        return self.technique.name

    def advice(self, rules: Rules) -> str:
        """A nudge that has no digit of the answer and no place."""
        return f"Look for {self.technique.idea}."

    def told(self, words: Words) -> Iterator[str]:
        yield from self.reason(words)
        if not self.places:
            yield words.ruled_out(self.removes)

    def sentences(self, words: Words) -> list[Sentence]:
        return [words.sentence(text) for text in self.told(words)]

    def text(self, words: Words) -> str:
        return ("\n" if self.technique.is_chain else " ").join(sentence.text for sentence in self.sentences(words))

    def narrowed(self, wanted: Candidates, doubted: Candidates) -> "Deduction":
        """One that still removes `wanted`, and needs as little of `doubted` as it can."""
        return self


def length_surcharge(statements: int) -> float:
    """For a chain that says of so many candidates that they are true or false."""
    return sum(statements - 2 > length for length in _CHAIN_LENGTHS) / 10


def chain_order(deduction: Deduction, position: Position) -> tuple[float, bool, int]:
    """Of chains that rate the same, one that leads straight to a digit comes first, and then the shortest."""
    return deduction.rating, not deduction.removes & position.decisive, deduction.pattern.bit_count()


def only_needed(steps: Sequence[Deduction], needs: Candidates = 0) -> list[Deduction]:
    """Drops the eliminations that neither `needs` nor any later step that is kept rests on."""
    removed = [0]
    for step in steps:
        removed.append(removed[-1] & ~step.removes if step.places else removed[-1] | step.removes)
    kept = []
    for step, earlier in zip(reversed(steps), reversed(removed[:-1]), strict=True):
        if step.places or step.removes & needs:
            shown = step.narrowed(step.removes & needs, earlier & ~needs)
            kept.append(shown)
            needs = needs & ~shown.removes | shown.needs
    return kept[::-1]
