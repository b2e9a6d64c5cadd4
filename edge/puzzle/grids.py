"""Between the wire's Grid and the Rules and Digits that the solver works on."""

from collections.abc import Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import get_args

import msgspec
from msgspec.structs import replace

from edge.contract.grid import GAP, Cell, Grid, GridCage, GridConstraint, GridHouse, HouseRole, join_rows, split_rows
from edge.puzzle.constraints import rule_named
from edge.puzzle.difficulty import difficulty
from edge.puzzle.houses import named_house
from edge.puzzle.layout import Digits, Layout, PuzzleError
from edge.puzzle.rules import Box, Cage, Constraint, Rules
from edge.puzzle.solver import Outcome, solve
from edge.puzzle.variants import MIXED, Plan, check_count, stated, with_only
from edge.puzzle.variants.base import box_shapes

TOLD = "the wording of its rules"  # In `unchecked_marks`, for a link whose words may say more than its data.
TOLD_REASON = (
    "This puzzle seems to have other rules, which its link only tells in words: "
    "it has no single solution under those that the link lists"
)
VERDICT_REASONS = {
    "out_of_time": "The solver reached its limit of work: check the digits against the page",
    "conflict": "Some givens clash: check the marked cells against the page, and correct any that were misread",
    "no_solution": "The puzzle has no solution: check the givens against the page",
    "several_solutions": "The puzzle has more than one solution: check that no given is missing",
    "unknown_rules": "This puzzle has marks whose rules are not known or could not be read, so it was not checked: {}",
}


def new_grid(rules: Rules, givens: Digits, entries: Digits | None = None) -> Grid:
    """A grid with no verdict yet, which is `unreadable` until it is settled."""
    layout = rules.layout
    return Grid(
        kind=rules.kind,
        status="unreadable",
        box=rules.box,
        symbols=list(layout.symbols),
        givens=layout.to_rows(givens),
        entries=layout.to_rows(entries or layout.blank),
        regions=None if rules.box else join_rows([str(number) for number in rules.regions], layout.columns),
        cages=[GridCage(cage.total, wire_cells(cage.cells, layout)) for cage in rules.cages],
        constraints=wire_constraints(rules),
        houses=_wire_houses(rules),
    )


@lru_cache(maxsize=8)
def _wire_houses(rules: Rules) -> list[GridHouse]:
    return [GridHouse(house.role, house.cells) for house in rules.houses if house.role != "added"]


def wire_constraints(rules: Rules) -> list[GridConstraint]:
    """All but the cages, which have their own list."""
    return [
        GridConstraint(
            each.rule, wire_cells(each.cells, rules.layout), list(each.values), each.words(rules), each.shapes(rules)
        )
        for each in rules.constraints
        if not isinstance(each, Cage)
    ]


def wire_cells(cells: tuple[int, ...] | list[int], layout: Layout) -> list[Cell]:
    return [Cell.at(cell, layout.columns) for cell in cells]


def plan_of(grid: Grid) -> Plan:
    """Everything that the grid says of its rules, whether or not its kind uses it."""
    regions = tuple(split_rows(grid.regions)) if grid.regions else None
    cages = tuple(Cage(cage.sum, tuple(cell.index_in(grid.columns) for cell in cage.cells)) for cage in grid.cages)
    return Plan(len(grid.symbols), grid.box, tuple(grid.symbols), regions, cages)


def layout_of(grid: Grid) -> Layout:
    gaps = frozenset(place for place, symbol in enumerate(split_rows(grid.givens)) if symbol == GAP)
    return Layout(grid.rows, grid.columns, tuple(grid.symbols), gaps)


def rules_of(grid: Grid) -> Rules:
    """From its houses, cages and constraints. Raises PuzzleError if it is a failed reading whose cages cannot be."""
    marks = msgspec.json.encode((grid.cages, [(each.rule, each.cells, each.values) for each in grid.constraints]))
    return _rules_of(layout_of(grid), tuple(grid.houses), grid.box is None, marks)


@lru_cache(maxsize=32)
def _rules_of(layout: Layout, houses: tuple[GridHouse, ...], is_jigsaw: bool, marks: bytes) -> Rules:
    """The lists come as JSON, which can be a cache's key."""
    cages, constraints = msgspec.json.decode(marks, type=tuple[list[GridCage], list[tuple[str, list[Cell], list[int]]]])
    return rules_from_wire(layout, houses, cages, [GridConstraint(*each) for each in constraints], is_jigsaw)


def rules_id(grid: Grid) -> str:
    """The same for two grids exactly if they have the same rules. Rules that cannot be are told apart as they stand."""
    try:
        return rules_of(grid).id
    except PuzzleError:
        return blake2b(msgspec.json.encode((grid.houses, grid.cages, grid.constraints)), digest_size=12).hexdigest()


def rules_from_wire(
    layout: Layout,
    houses: Sequence[GridHouse],
    cages: Sequence[GridCage] = (),
    constraints: Sequence[GridConstraint] = (),
    is_jigsaw: bool = False,
) -> Rules:
    """Regions that are all boxes count as boxes, unless `is_jigsaw`. Raises PuzzleError."""
    check_count(len(houses), 0)
    _check_houses(houses, layout)
    distinct = {GridHouse(house.role, tuple(sorted(house.cells))) for house in houses}
    ordered = sorted(distinct, key=lambda house: (get_args(HouseRole).index(house.role), house.cells))
    box = None if is_jigsaw else _box_of([house.cells for house in ordered if house.role == "region"], layout)
    rules = Rules(MIXED, layout, tuple(named_house(layout, house.role, house.cells, box) for house in ordered), box=box)
    as_constraints = [GridConstraint(Cage.rule, cage.cells, [cage.sum]) for cage in cages]
    return with_only(rules, [*stated(rules), *constraints_of([*as_constraints, *constraints], layout)])


def _check_houses(houses: Sequence[GridHouse], layout: Layout) -> None:
    cells = set(layout.cells)
    for number, house in enumerate(houses, 1):
        if not len(house.cells) == len(cells.intersection(house.cells)) == layout.size:
            raise PuzzleError(f"house {number} of `houses` needs {layout.size} different cells of the grid")
    for role in ("row", "column", "region"):
        covered = [cell for house in houses if house.role == role for cell in house.cells]
        if missing := cells.difference(covered):
            raise PuzzleError(f"`houses` has no {role} for {layout.cell_name(min(missing))}")
        if len(covered) > len(cells) and (role == "region" or not layout.gaps):
            raise PuzzleError(f"`houses` has {role}s that overlap")


def _box_of(regions: list[tuple[int, ...]], layout: Layout) -> Box | None:
    for box in box_shapes(layout.size):
        if all(cells == layout.block(*layout.place(cells[0]), *box) for cells in regions):
            return box
    return None


def constraints_of(constraints: Sequence[GridConstraint], layout: Layout) -> tuple[Constraint, ...]:
    """`variants.with_constraints` checks them against each other and the houses. Raises PuzzleError."""
    check_count(len(constraints), sum(len(each.cells) for each in constraints))
    return tuple(_constraint_of(each, layout) for each in constraints)


def _constraint_of(listed: GridConstraint, layout: Layout) -> Constraint:
    rule = rule_named(listed.rule)
    try:
        cells = [layout.cell_at(cell.row, cell.col) for cell in listed.cells]
    except PuzzleError as error:
        raise PuzzleError(f"the {rule.title} at {listed.cells[0].name} leaves the grid: {error}") from None
    return rule.of(cells, listed.values)


def settle(grid: Grid, outcome: Outcome | None = None) -> Grid:
    """Fills in the verdict, taking the grid's rules, givens and entries on trust. `outcome` saves solving again."""
    rules = rules_of(grid)
    layout = rules.layout
    givens = layout.from_rows(grid.givens)
    outcome = outcome or solve(givens, rules)
    conflicts = wire_cells(outcome.conflicts, layout)
    solution = outcome.solution
    if solution is None:
        # A rule that is added leaves several solutions. Words may also change a mark's meaning, which leaves none.
        explained = ("ambiguous", "invalid") if TOLD in grid.unchecked_marks else ("ambiguous",)
        if grid.unchecked_marks and outcome.status in explained:
            return with_other_rules(grid)
        code = _reason_code(outcome)
        status = "unreadable" if outcome.status == "gave_up" else outcome.status
        grid = replace(grid, solution=None, difficulty=None, conflicts=conflicts, mistakes=[])
        return replace(grid, status=status, reason_code=code, reason=VERDICT_REASONS[code])
    entries = layout.from_rows(grid.entries)
    misfits = {cell.index_in(layout.columns) for cell in grid.misfits}
    wrong = [cell for cell, entry in enumerate(entries) if cell in misfits or entry not in (0, solution[cell])]
    return replace(
        grid,
        status="solved",
        reason_code=None,
        reason=None,
        solution=layout.to_rows(solution),
        difficulty=difficulty(givens, rules),
        conflicts=[],
        mistakes=[cell for cell in wire_cells(wrong, layout) if cell not in grid.doubtful],
    )


def with_other_rules(grid: Grid) -> Grid:
    """Refused, because of its `unchecked_marks`."""
    reason = VERDICT_REASONS["unknown_rules"].format(", ".join(grid.unchecked_marks))
    reason = TOLD_REASON if TOLD in grid.unchecked_marks else reason
    grid = replace(grid, solution=None, difficulty=None, conflicts=[], mistakes=[], examples=[], differing=[])
    return replace(grid, status="unreadable", reason_code="unknown_rules", reason=reason)


def _reason_code(outcome: Outcome) -> str:
    if outcome.status == "gave_up":
        return "out_of_time"
    if outcome.status == "ambiguous":
        return "several_solutions"
    return "conflict" if outcome.conflicts else "no_solution"
