"""What any constraint allows. These techniques know no rule: they ask it to narrow its cells, and quote its words.

A *clue* is one part of a constraint, such as a thermometer, or two neighbours that have no dot between them. Cages
have techniques of their own, which show the arithmetic.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import NamedTuple

from edge.puzzle.board import BROKEN, board_for
from edge.puzzle.checks import ConstraintCheck
from edge.puzzle.rules import Constraint, Rules
from edge.puzzle.techniques.base import Deduction, Technique
from edge.puzzle.techniques.position import Position
from edge.puzzle.techniques.tables import Candidates, Tables, members
from edge.puzzle.techniques.words import Words, capital

MOST_CAUSES_TOLD = 3  # Cells whose candidates are read out, one by one.


class Clue(NamedTuple):
    number: int
    part: Constraint
    scope: Candidates  # Every digit in its cells.


@lru_cache(maxsize=4)
def clues_of(tables: Tables) -> list[Clue]:
    parts = [part for part in tables.rules.parts if part not in tables.rules.cages]
    return [Clue(number, part, tables.in_cells(set(part.cells))) for number, part in enumerate(parts)]


def ruled_out(position: Position, clue: Clue, possible: Candidates) -> Candidates:
    """If the rule cannot be kept at all, which happens only under a supposition, that is all of its candidates."""
    checks = position.effort.checks
    if (check := checks.get(clue.number)) is None:
        rules = position.tables.rules
        check = checks[clue.number] = ConstraintCheck(clue.part, rules, board_for(rules))
    bits = check.ruled_out(possible)
    return bits and possible & (clue.scope if bits == BROKEN else bits)


def _empty_cells(position: Position, clue: Clue) -> int:
    return len(clue.part.cells) - (clue.scope & position.placed).bit_count()


@dataclass(frozen=True, kw_only=True)
class RuleDeduction(Deduction):
    """It goes by its rule's name, and the rule is what to look for."""

    rule: Constraint

    @property
    def name(self) -> str:
        return self.rule.rule.replace("-", "_")

    def advice(self, rules: Rules) -> str:
        return self.rule.words(rules)


class RuleTechnique(Technique):
    name = "rule"
    idea = "what one of the puzzle's own rules allows"

    def __init__(self, rating: float) -> None:
        self.rating = rating

    def applies_to(self, rules: Rules) -> bool:
        return len(rules.constraints) > len(rules.cages)


class NoRepeat(RuleTechnique):
    """A digit on the board rules itself out where only a constraint says so, as a knight's move away."""

    def find(self, position: Position) -> Iterator[Deduction]:
        tables = position.tables
        for candidate in members(position.placed) if self.applies_to(tables.rules) else ():
            if repeats := tables.rivals(candidate) & position.open:
                for rule, peers in _peers_by_rule(tables)[tables.cell(candidate)].items():
                    if removes := repeats & peers:
                        reason = partial(self._reason, rule, candidate, removes)
                        yield RuleDeduction(self, reason, 1 << candidate, 0, removes, rule=rule)

    @staticmethod
    def _reason(rule: Constraint, placed: int, removes: Candidates, words: Words) -> Iterator[str]:
        yield from _statement(rule, words)
        for repeat in members(removes):
            words.arrow(placed, repeat, dashed=True)
        yield f"{capital(words.is_true(placed))}."


@lru_cache(maxsize=4)
def _peers_by_rule(tables: Tables) -> dict[int, dict[Constraint, Candidates]]:
    found: dict[int, dict[Constraint, Candidates]] = {cell: {} for cell in tables.cell_demands}
    for rule in tables.rules.constraints:
        for group in rule.groups(tables.rules):
            for cell in group:
                found[cell][rule] = found[cell].get(rule, 0) | tables.in_cells(group)
    return found


class LastOfClue(RuleTechnique):
    """Places the digit in a clue's one empty cell, if the rule leaves it only one."""

    def find(self, position: Position) -> Iterator[Deduction]:
        tables = position.tables
        for clue in clues_of(tables):
            if _empty_cells(position, clue) != 1 or not (gone := ruled_out(position, clue, position.possible)):
                continue
            left = clue.scope & position.open & ~gone
            if left.bit_count() == 1:
                cell = tables.in_cells(tables.cells(left))
                allowed = cell & ~ruled_out(position, clue, position.possible | cell)
                reason = partial(self._reason, position, clue, allowed, left)
                pattern = clue.scope & position.placed | left
                yield RuleDeduction(self, reason, pattern, allowed ^ left, tables.struck_by(left), left, rule=clue.part)

    @staticmethod
    def _reason(position: Position, clue: Clue, allowed: Candidates, left: Candidates, words: Words) -> Iterator[str]:
        yield from _statement(clue.part, words)
        yield from _causes(position, clue.scope & position.placed, words)
        if allowed == left:
            yield f"So {words.cells(left)} must be {words.digit_of(left)}."
        else:
            yield f"So {_holding(allowed, words)}, and only {words.digit_of(left)} still fits there."


@dataclass(frozen=True, kw_only=True)
class _Narrowed(RuleDeduction):
    position: Position
    clue: Clue

    def narrowed(self, wanted: Candidates, doubted: Candidates) -> Deduction:
        possible = _widened(self.position, self.clue, doubted, wanted)
        removes = self.removes & ruled_out(self.position, self.clue, possible)
        position = replace(self.position, possible=possible)
        reason = partial(_narrowing_reason, position, self.clue, removes)
        return replace(self, reason=reason, needs=self.clue.scope & ~possible, removes=removes, position=position)


class Narrowing(RuleTechnique):
    """What a clue that has from `fewest` to `most` empty cells rules out: in them, or else `outside` them."""

    def __init__(self, rating: float, fewest: int = 1, most: int = 1000, outside: bool = False) -> None:
        super().__init__(rating)
        self._empty_cells = range(fewest, most + 1)
        self._outside = outside

    def find(self, position: Position) -> Iterator[Deduction]:
        for clue in clues_of(position.tables):
            # Under a supposition, a clue may be full and wrong.
            empty = _empty_cells(position, clue) or 1
            if empty not in self._empty_cells:
                continue
            if empty > 4:
                position.effort.check_time()
            gone = ruled_out(position, clue, position.possible)
            if gone and (removes := gone & (~clue.scope if self._outside else clue.scope)):
                reason = partial(_narrowing_reason, position, clue, removes)
                pattern = clue.scope & position.possible & ~gone or clue.scope & position.possible
                needs = position.absent(clue.scope)
                yield _Narrowed(self, reason, pattern, needs, removes, rule=clue.part, position=position, clue=clue)


class LookAhead(RuleTechnique):
    """A candidate, in a clue or near it, that would take from the clue's cells what they need."""

    def find(self, position: Position) -> Iterator[Deduction]:
        tables = position.tables
        for clue in clues_of(tables):
            position.effort.check_time()
            inside = clue.scope & position.open
            for suspect in position.suspects if inside else ():
                taken = tables.rivals(suspect) & inside
                if (
                    taken.bit_count() > 1
                    and ruled_out(position, clue, position.possible ^ taken) & inside == inside ^ taken
                ):
                    reason = partial(self._reason, clue, suspect, taken)
                    needs = position.absent(clue.scope)
                    yield RuleDeduction(self, reason, inside | 1 << suspect, needs, 1 << suspect, rule=clue.part)

    @staticmethod
    def _reason(clue: Clue, suspect: int, taken: Candidates, words: Words) -> Iterator[str]:
        yield from _statement(clue.part, words)
        yield f"Suppose that {words.is_true(suspect)}."
        if elsewhere := taken & ~words.tables.cell_demands[words.tables.cell(suspect)].candidates:
            for candidate in members(elsewhere):
                words.arrow(suspect, candidate, dashed=True)
            yield f"Then {words.cells(elsewhere, ringed=True)} cannot be {words.digit_of(elsewhere)}."
        yield "No digits would be left that keep the rule."


def _widened(position: Position, clue: Clue, absent: Candidates, wanted: Candidates) -> Candidates:
    """What is possible, with the `absent` candidates put back in each cell where `wanted` goes even so."""
    tables = position.tables
    possible = position.possible
    for cell in tables.cells(absent & clue.scope):
        wider = possible | absent & tables.cell_demands[cell].candidates
        if ruled_out(position, clue, wider) & wanted == wanted:
            possible = wider
    return possible


def _narrowing_reason(position: Position, clue: Clue, removes: Candidates, words: Words) -> Iterator[str]:
    tables = position.tables
    yield from _statement(clue.part, words)
    possible = _widened(position, clue, position.absent(clue.scope), removes)
    yield from _causes(position, possible & tables.in_cells(tables.cells(clue.scope & ~possible)), words)
    left = clue.scope & position.possible & ~ruled_out(position, clue, position.possible)
    if not left:
        yield "The digits that are left cannot keep the rule."
    elif outside := removes & ~clue.scope:
        for digit in sorted({tables.digit(each) for each in members(outside)}, key=words.digit):
            yield f"So {words.digit(digit)} must go in {words.cells(left & tables.of_digit(digit), 'or')}."


def _statement(rule: Constraint, words: Words) -> Iterator[str]:
    """One or two cells are named by the sentences that follow."""
    rules = words.tables.rules
    if len(rule.cells) > 2:
        name = words.clue(rule.title, rule.cells)
        yield f"Take {name if words.brief or rules.layout.gaps else rule.name(rules)}."
    elif rule.cells:
        words.mark_clue(rule.cells)
    yield rule.words(rules)


def _causes(position: Position, held: Candidates, words: Words) -> Iterator[str]:
    """What the cells that matter hold, or can hold."""
    tables = position.tables
    cells = tables.cells(held)
    if len(cells) > MOST_CAUSES_TOLD:
        yield f"See what {words.cells(held)} {'can still hold' if held & position.open else 'hold'}."
        return
    for cell in cells:
        yield f"{capital(_holding(held & tables.cell_demands[cell].candidates, words))}."


def _holding(kept: Candidates, words: Words) -> str:
    """One cell's candidates, or those that it has lost if they are fewer."""
    (cell,) = words.tables.cells(kept)
    lost = words.tables.cell_demands[cell].candidates ^ kept
    if kept.bit_count() <= lost.bit_count():
        return f"{words.cell(cell)} is {words.digits(kept, 'or')}"
    return f"{words.cell(cell)} cannot be {words.digits(lost, 'or')}"
