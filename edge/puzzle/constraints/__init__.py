"""The rules that a puzzle can have beside its houses. A new rule is a file here and a line in `_LISTED`."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pkgutil import resolve_name

from edge.contract.grid import RuleInfo
from edge.puzzle.constraints.base import Constraint
from edge.puzzle.constraints.placing import PLACINGS
from edge.puzzle.layout import PuzzleError

__all__ = ["CONSTRAINTS", "Constraint", "catalogue", "constraint_for", "rule_name", "rule_names", "unmarked_rules"]

# They are drawn in this order, so the broad marks come before the fine ones.
_LISTED = (
    "added_houses.ExtraRegion",
    "single_cells.Odd",
    "single_cells.Even",
    "single_cells.Minimum",
    "single_cells.Maximum",
    "thermometer.Thermometer",
    "lines.Palindrome",
    "lines.Renban",
    "lines.RegionSumLine",
    "lines.GermanWhispers",
    "lines.BetweenLine",
    "added_houses.FallingDiagonal",
    "added_houses.RisingDiagonal",
    "arrows.Arrow",
    "arrows.TwoDigitArrow",
    "cages.Cage",
    "cages.CageWithoutSum",
    "borders.ConsecutiveBar",
    "borders.WhiteDot",
    "borders.BlackDot",
    "borders.XV",
    "borders.Inequality",
    "quadruple.Quadruple",
    "outside.Sandwich",
    "outside.LittleKiller",
    "chess.AntiKnight",
    "chess.AntiKing",
    "added_houses.DisjointGroups",
    "unmarked_borders.NonConsecutive",
    "unmarked_borders.AllWhiteDots",
    "unmarked_borders.AllBlackDots",
    "unmarked_borders.AllBars",
    "unmarked_borders.AllXV",
)
_CLASSES = [resolve_name(f"{__name__}.{name.replace('.', ':')}") for name in _LISTED]
CONSTRAINTS: dict[str, type[Constraint]] = {each.rule: each for each in _CLASSES}


def rule_named(name: str) -> type[Constraint]:
    """In any letter case, and with or without its hyphens: "Anti Knight" will do. Raises PuzzleError."""
    letters = "".join(filter(str.isalnum, name[:100].lower()))
    for rule in CONSTRAINTS.values():
        if rule.rule.replace("-", "") == letters:
            return rule
    raise PuzzleError(f"there is no rule {name[:40]!r}: the rules are {', '.join(sorted(CONSTRAINTS))}")


def constraint_for(name: str, cells: Sequence[int] = (), values: Sequence[int] = ()) -> Constraint:
    """`variants.with_constraints` checks it against a grid. Raises PuzzleError."""
    return rule_named(name).of(cells, values)


def unmarked_rules() -> list[str]:
    """The rules that a name alone states."""
    return [name for name, rule in CONSTRAINTS.items() if rule.placing == "nowhere"]


def rule_name(text: str) -> str:
    """The name of a rule that has no marks, however it was spelt. Raises PuzzleError."""
    with suppress(PuzzleError):
        if (name := rule_named(text).rule) in unmarked_rules():
            return name
    raise PuzzleError(f"{text[:40]!r} is not a rule without marks: those are {', '.join(unmarked_rules())}")


def rule_names(names: Iterable[str]) -> list[str]:
    """One name may stand by itself, in place of a list. Raises PuzzleError."""
    return [rule_name(name) for name in ([names] if isinstance(names, str) else names)]


def catalogue() -> list[RuleInfo]:
    return [
        RuleInfo(
            rule=rule.rule,
            title=rule.title,
            words=rule.statement,
            placing=rule.placing,
            how=rule.how or PLACINGS[rule.placing].needs,
            fewest_values=rule.value_counts[0],
            most_values=rule.value_counts[-1],
            values_are=rule.values_are,
        )
        for rule in CONSTRAINTS.values()
    ]
