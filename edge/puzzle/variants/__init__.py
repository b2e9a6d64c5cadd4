"""The kinds of Sudoku that have a name of their own, and the mixing of any of them with constraints.

A new kind, which is a new layout or set of houses, is a file here and a line in `VARIANTS`.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from edge.contract.grid import MOST_CONSTRAINTS
from edge.puzzle.constraints import CONSTRAINTS
from edge.puzzle.constraints.added_houses import ExtraRegion, FallingDiagonal, RisingDiagonal
from edge.puzzle.constraints.cages import check_together
from edge.puzzle.constraints.outside import check_sandwiches
from edge.puzzle.houses import long_diagonal
from edge.puzzle.layout import Layout, PuzzleError
from edge.puzzle.rules import Cage, Constraint, Rules
from edge.puzzle.variants.base import Plan, Variant
from edge.puzzle.variants.classic import Classic
from edge.puzzle.variants.diagonal import Diagonal
from edge.puzzle.variants.jigsaw import Jigsaw
from edge.puzzle.variants.killer import Killer
from edge.puzzle.variants.samurai import Samurai
from edge.puzzle.variants.windoku import Windoku

__all__ = [
    "MIXED",
    "VARIANTS",
    "Plan",
    "Variant",
    "check_count",
    "house_as_constraint",
    "rules_for",
    "stated",
    "title_of",
    "variant_for",
    "with_constraints",
    "with_only",
]

MIXED = "variant"  # The label of rules that no kind describes.
MOST_CELLS_NAMED = 5000  # By all constraints together.

VARIANTS: dict[str, Variant] = {
    variant.name: variant
    for variant in (
        Classic(),
        Jigsaw(),
        Diagonal(),
        Windoku(),
        Killer(),
        Samurai(),
    )
}
_USUAL_PLAN = Plan()


def variant_for(kind: str) -> Variant:
    """Raises PuzzleError."""
    if kind not in VARIANTS:
        raise PuzzleError(f"the kind must be one of {', '.join(VARIANTS)}, not {kind[:40]!r}")
    return VARIANTS[kind]


@lru_cache(maxsize=32)
def rules_for(kind: str = Classic.name, plan: Plan = _USUAL_PLAN) -> Rules:
    """Raises PuzzleError, with a message that names the place."""
    return variant_for(kind).rules(plan)


def title_of(kind: str) -> str:
    return VARIANTS[kind].title if kind in VARIANTS else "Variant Sudoku"


def with_constraints(rules: Rules, more: Iterable[Constraint]) -> Rules:
    """The rules and these too, checked and labelled afresh. Raises PuzzleError."""
    added = list(more)
    return with_only(rules, [*stated(rules), *added]) if added else rules


def stated(rules: Rules) -> list[Constraint]:
    """All that the rules have beside rows, columns and regions. The diagonals of a Sudoku X are two constraints."""
    return [
        *(house_as_constraint(house.cells, rules.layout) for house in rules.houses_of_role("extra")),
        *rules.constraints,
    ]


def with_only(rules: Rules, constraints: Iterable[Constraint]) -> Rules:
    """The rows, columns and regions of the rules with just these constraints. Raises PuzzleError.

    The same rules always come out in the same form: as the kind that describes them if there is one, and otherwise as
    a `variant` that has no `extra` houses, since constraints stand for them.
    """
    distinct = set(constraints)
    check_count(len(distinct), sum(len(each.cells) for each in distinct))
    order = {name: place for place, name in enumerate(CONSTRAINTS)}
    ordered = tuple(sorted(distinct, key=lambda each: (order[each.rule], each.cells, each.values)))
    bare = replace(rules, houses=tuple(house for house in rules.own_houses if house.role != "extra"), constraints=())
    for each in ordered:
        each.check(bare)
    mixed = replace(bare, kind=MIXED, constraints=ordered)
    check_together(mixed.cages, mixed)
    check_sandwiches(mixed)
    return _as_kind(mixed) or mixed


def check_count(constraints: int, cells: int) -> None:
    """Raises PuzzleError if there are more than any puzzle needs."""
    if constraints > MOST_CONSTRAINTS:
        raise PuzzleError(f"it has {constraints:,} constraints: the limit is {MOST_CONSTRAINTS:,}")
    if cells > MOST_CELLS_NAMED:
        raise PuzzleError(f"its constraints name {cells:,} cells in all: the limit is {MOST_CELLS_NAMED:,}")


def house_as_constraint(cells: tuple[int, ...], layout: Layout) -> Constraint:
    """`cells` are in reading order."""
    for rule in (FallingDiagonal, RisingDiagonal):
        if cells == long_diagonal(layout, rule.is_rising):
            return rule()
    return ExtraRegion(cells)


def _as_kind(mixed: Rules) -> Rules | None:
    if not all(isinstance(each, Cage | ExtraRegion | FallingDiagonal) for each in mixed.constraints):
        return None
    layout = mixed.layout
    plan = Plan(layout.size, mixed.box, layout.symbols, mixed.regions, mixed.cages)
    for variant in VARIANTS.values():
        try:
            rules = variant.rules(plan)
        except PuzzleError:
            continue
        is_alike = (rules.box, set(stated(rules))) == (mixed.box, set(mixed.constraints))
        if is_alike and {house.cells for house in rules.houses} == {house.cells for house in mixed.houses}:
            return rules
    return None
