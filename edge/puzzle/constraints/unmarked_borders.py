"""Rules for the borders that have no mark: all marks of a kind are shown, or no neighbours are consecutive."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar

from edge.contract.grid import MOST_SYMBOLS
from edge.puzzle.constraints.base import Constraint
from edge.puzzle.constraints.borders import XV, BlackDot, ConsecutiveBar, WhiteDot
from edge.puzzle.constraints.pairwise import Pairwise, neighbouring_pairs

if TYPE_CHECKING:
    from edge.puzzle.rules import Rules


class _Unmarked(Pairwise):
    """It is stated for the whole grid, with no cells. Its parts are the same rule, each on one pair of neighbours."""

    placing = "nowhere"
    mark: ClassVar[type[Pairwise]]
    """Neighbours hold no digits that this mark would allow."""
    excused_by: ClassVar[tuple[type[Pairwise], ...]] = ()

    def name(self, rules: Rules) -> str:
        return f"the rule that {self.title}"

    def is_offered(self, rules: Rules) -> bool:
        """That all marks are shown is worth trying only where there are some."""
        return not self.excused_by or any(isinstance(each, self.mark) for each in rules.constraints)

    def allows(self, first: int, second: int, size: int) -> bool:
        return first != second and not self.mark((), self.numbers).allows(first, second, size)

    def parts(self, rules: Rules) -> Iterable[Constraint]:
        marked = {each.cells for each in rules.constraints if isinstance(each, self.excused_by)}
        return [type(self)(pair, self.values) for pair in neighbouring_pairs(rules.layout) if pair not in marked]


class NonConsecutive(_Unmarked):
    rule = "non-consecutive"
    title = "neighbours are not consecutive"
    statement = "Digits in cells that share a side never differ by 1."
    mark = ConsecutiveBar


class AllWhiteDots(_Unmarked):
    """Either dot excuses a pair, since 1 and 2 fit both and get only one."""

    rule = "all-white-dots"
    title = "all white dots are shown"
    statement = "All white dots are shown: neighbours with no dot never differ by 1."
    mark = WhiteDot
    excused_by = (WhiteDot, BlackDot)


class AllBlackDots(_Unmarked):
    rule = "all-black-dots"
    title = "all black dots are shown"
    statement = "All black dots are shown: of neighbours with no dot, neither is twice the other."
    value_counts = range(MOST_SYMBOLS)
    values_are = "the ratios, if they are not just 2"
    usual_values = (2,)
    mark = BlackDot
    excused_by = (WhiteDot, BlackDot)

    def words(self, rules: Rules) -> str:
        ratios = " or ".join(map(str, self.values))
        return f"Neighbours with no dot never have a ratio of {ratios}." if ratios else self.statement


class AllBars(_Unmarked):
    rule = "all-bars"
    title = "all bars are shown"
    statement = "All bars are shown: neighbours with no bar never differ by 1."
    mark = ConsecutiveBar
    excused_by = (ConsecutiveBar,)


class AllXV(_Unmarked):
    rule = "all-xv"
    title = "every X and V is shown"
    statement = "Every X and V is shown: neighbours with neither never add up to 10 or 5."
    usual_values = (5, 10)
    mark = XV
    excused_by = (XV,)
