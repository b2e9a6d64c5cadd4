"""A killer's techniques: what a cage's sum allows, and the sums that follow from each house's known total."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from edge.puzzle.rules import Rules
from edge.puzzle.sums import Sum
from edge.puzzle.techniques.base import Deduction, Technique
from edge.puzzle.techniques.position import Position
from edge.puzzle.techniques.tables import Candidates, Tables
from edge.puzzle.techniques.totals import Total, cage_totals, empty_cells, leftover_totals, ruled_out, sum_reason


@dataclass(frozen=True, kw_only=True)
class _SumDeduction(Deduction):
    position: Position
    total: Total

    def narrowed(self, wanted: Candidates, doubted: Candidates) -> Deduction:
        tables = self.position.tables
        possible = self.position.possible
        for cell in tables.cells(doubted & self.total.scope):
            wider = possible | doubted & tables.cell_demands[cell].candidates
            if ruled_out(self.position, self.total, wider) & wanted == wanted:
                possible = wider
        removes = self.removes & ruled_out(self.position, self.total, possible)
        position = replace(self.position, possible=possible, placed=self.position.placed & ~_reopened(self, possible))
        reason = partial(sum_reason, position, self.total, removes)
        return replace(self, reason=reason, needs=self.total.scope & ~possible, removes=removes, position=position)


def _reopened(deduction: _SumDeduction, possible: Candidates) -> Candidates:
    tables = deduction.position.tables
    return tables.in_cells(tables.cells(possible & ~deduction.position.possible))


class SumTechnique(Technique):
    """Looks at the sums that have from `fewest` to `most` empty cells."""

    outside = False  # Whether it removes from other cells than the sum's own.

    def __init__(self, rating: float, fewest: int = 1, most: int = 16) -> None:
        self.rating = rating
        self._empty_cells = range(fewest, most + 1)

    def applies_to(self, rules: Rules) -> bool:
        return bool(rules.cages)

    @abstractmethod
    def totals(self, tables: Tables) -> list[Total]:
        """The sums that it knows."""

    def find(self, position: Position) -> Iterator[Deduction]:
        if not position.tables.rules.cages:
            return
        for total in self.totals(position.tables):
            # Under a supposition, a sum may be full and wrong.
            if max(empty_cells(position, total), 1) not in self._empty_cells:
                continue
            gone = ruled_out(position, total, position.possible)
            if removes := gone & (~total.scope if self.outside else total.scope):
                yield _SumDeduction(
                    self,
                    partial(sum_reason, position, total, removes),
                    pattern=total.scope & position.possible & ~gone,
                    needs=position.absent(total.scope),
                    removes=removes,
                    house=total.house,
                    position=position,
                    total=total,
                )


class CageCombinations(SumTechnique):
    name = "cage_combinations"
    idea = "a cage whose sum can be made in only a few ways"

    def totals(self, tables: Tables) -> list[Total]:
        return cage_totals(tables)


class SoleCombination(CageCombinations):
    """A cage whose sum is within one of the least or the most that its cells can make, which players know by heart."""

    def totals(self, tables: Tables) -> list[Total]:
        def is_extreme(balance: Sum) -> bool:
            count = len(balance.added)
            return not sum(tables.digits[:count]) + 1 < balance.total < sum(tables.digits[-count:]) - 1

        return [total for total in cage_totals(tables) if is_extreme(total.balance)]


class CageLockedDigit(CageCombinations):
    name = "cage_locked_digit"
    idea = "a cage that needs a certain digit, however its sum is made"
    outside = True


class InniesAndOuties(SumTechnique):
    name = "innies_outies"
    idea = "innies or outies: add up the cages in whole rows, columns or boxes, and see what is left over"

    def totals(self, tables: Tables) -> list[Total]:
        return [total for total in leftover_totals(tables) if not total.balance.taken]


class InniesLessOuties(InniesAndOuties):
    def totals(self, tables: Tables) -> list[Total]:
        return [total for total in leftover_totals(tables) if total.balance.taken]


class LeftoverLockedDigit(InniesAndOuties):
    outside = True


class LastOfSum(Technique):
    """Places the digit in the one empty cell of another technique's sums."""

    def __init__(self, sums: SumTechnique, idea: str) -> None:
        self._sums = sums
        self.name = sums.name
        self.idea = idea
        self.rating = sums.rating

    def applies_to(self, rules: Rules) -> bool:
        return bool(rules.cages)

    def find(self, position: Position) -> Iterator[Deduction]:
        tables = position.tables
        for total in self._sums.totals(tables) if tables.rules.cages else ():
            if empty_cells(position, total) == 1:
                left = total.scope & position.open & ~ruled_out(position, total, position.possible)
                reason = partial(sum_reason, position, total, 0)
                pattern = total.scope & position.placed | left
                yield Deduction(self, reason, pattern, 0, tables.struck_by(left), left, total.house)
