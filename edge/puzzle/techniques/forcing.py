"""The last resort: suppose that a candidate is true, and solve on until something cannot be."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from edge.puzzle.techniques.base import Deduction, Technique, chain_order, length_surcharge
from edge.puzzle.techniques.position import Position
from edge.puzzle.techniques.tables import Candidates, Demand, members, union
from edge.puzzle.techniques.words import Words


class _Forced(NamedTuple):
    """A candidate that became the last of its demand, in a trial."""

    candidate: int
    demand: Demand
    removes: Candidates
    cause: int | None  # The true candidate that took the last of the others, unless a technique did.


_Event = _Forced | Deduction


class _Trial:
    """The consequences of one supposition, nearest first. Only `within` those candidates are singles followed."""

    def __init__(self, position: Position, within: Candidates) -> None:
        self._start = position
        self._possible = position.possible
        self._placed = position.placed
        self._within = within
        self._queue: deque[tuple[int, Demand, int | None]] = deque()
        self._events: list[_Event] = []

    def run(self, suspect: int, aids: Sequence[Technique]) -> Demand | None:
        """The demand that is left with no candidate, if there comes to be one."""
        tables = self._start.tables
        self._placed |= 1 << suspect
        emptied = self._remove(tables.rivals(suspect) & self._possible, suspect)
        while emptied is None:
            if self._queue:
                candidate, demand, cause = self._queue.popleft()
                if not self._placed >> candidate & 1:
                    self._placed |= 1 << candidate
                    removes = tables.rivals(candidate) & self._possible
                    self._events.append(_Forced(candidate, demand, removes, cause))
                    emptied = self._remove(removes, candidate)
                continue
            position = Position(tables, self._possible, self._placed, self._start.effort)
            found = next((found for aid in aids for found in aid.find(position)), None)
            if found is None:
                return None
            self._events.append(found)
            emptied = self._remove(found.removes)
        return emptied

    def _remove(self, candidates: Candidates, cause: int | None = None) -> Demand | None:
        possible = self._possible = self._possible & ~candidates
        for candidate in members(candidates & self._within):
            for demand in self._start.tables.demands_of(candidate):
                left = demand.candidates & possible
                if not left:
                    return demand
                if left.bit_count() == 1 and not left & self._placed and not demand.candidates & ~self._within:
                    self._queue.append((left.bit_length() - 1, demand, cause))
        return None

    def proof(self, emptied: Demand) -> tuple[list[_Event], Candidates]:
        """The events that the contradiction rests on, and every candidate whose falsehood they use."""
        needs = emptied.candidates
        doubted = self._start.possible & ~self._possible
        kept: list[_Event] = []
        for event in reversed(self._events):
            doubted &= ~event.removes
            if not event.removes & needs:
                continue
            if isinstance(event, _Forced):
                kept.append(event)
                needs |= event.demand.candidates ^ 1 << event.candidate
            else:
                shown = event.narrowed(event.removes & needs, doubted & ~needs)
                kept.append(replace(shown, removes=event.removes & needs))
                needs |= shown.needs
        return kept[::-1], needs


class ForcingNet(Technique):
    """Follows singles, and `aids` when those run out. Of the first `compared` refutations, the shortest is best."""

    name = "forcing_net"
    idea = "a candidate that leads to a dead end: suppose that it is true, and solve on in pencil"
    is_chain = True

    def __init__(self, rating: float, aids: Sequence[Technique] = (), compared: int = 1) -> None:
        self.rating = rating
        self._aids = aids
        self._compared = compared

    def within(self, position: Position, suspect: int) -> Candidates:
        return position.tables.everything

    def suspects(self, position: Position) -> list[int]:
        return position.suspects

    def find(self, position: Position) -> Iterator[Deduction]:
        refutations = filter(None, (self._refute(position, suspect) for suspect in self.suspects(position)))
        return iter(sorted(islice(refutations, self._compared), key=lambda net: chain_order(net, position)))

    def _refute(self, position: Position, suspect: int) -> Deduction | None:
        position.effort.check_time()
        trial = _Trial(position, self.within(position, suspect))
        emptied = trial.run(suspect, self._aids)
        if emptied is None:
            return None
        events, needs = trial.proof(emptied)
        forced = union(1 << event.candidate for event in events if isinstance(event, _Forced))
        surcharge = length_surcharge((needs & position.possible | forced).bit_count() + 2)
        reason = partial(self._reason, suspect, events, emptied)
        pattern = forced | 1 << suspect
        return Deduction(self, reason, pattern, position.absent(needs), 1 << suspect, surcharge=surcharge)

    @staticmethod
    def _reason(suspect: int, events: list[_Event], emptied: Demand, words: Words) -> Iterator[str]:
        yield f"Suppose that {words.is_true(suspect)}."
        for event in events:
            if isinstance(event, _Forced):
                if event.cause is not None:
                    words.arrow(event.cause, event.candidate)
                yield f"Then {words.forced(event.candidate, event.demand)}."
            else:
                indent = "  " if event.technique.is_chain else ""
                yield from (indent + sentence for sentence in event.told(words))
        yield f"Now {words.emptied(emptied)}, which cannot be."


class Nishio(ForcingNet):
    name = "nishio"
    idea = "a place for a digit from which the rest of that digit cannot be laid out"

    def within(self, position: Position, suspect: int) -> Candidates:
        return position.tables.of_digit(position.tables.digit(suspect))


class InnerNet(ForcingNet):
    """An aid to another net. Under a false supposition even the solution's candidates can be refuted."""

    def suspects(self, position: Position) -> list[int]:
        return members(position.decisive) + members(position.open & ~position.decisive)
