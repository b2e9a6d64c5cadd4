"""A person's changes to a grid's rules. Each raises ValueError, with a message for that person.

Cages are mended one after another, and may not fit together in between. So they are changed as they stand on the wire,
and only judging the grid checks them against each other.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from edge.contract.grid import Cell, Grid, GridCage, GridConstraint
from edge.puzzle.grids import constraints_of, layout_of, new_grid, plan_of, rules_of
from edge.puzzle.layout import merged
from edge.puzzle.rules import Cage, Constraint, Rules
from edge.puzzle.variants import MIXED, VARIANTS, house_as_constraint, stated, variant_for, with_constraints, with_only
from edge.puzzle.variants.classic import Classic
from edge.puzzle.variants.killer import Killer


def with_kind(grid: Grid, kind: str, has_new_cages: bool) -> Grid:
    """The kind sets the houses and whether there are cages. Other constraints stay.

    Regions and cages that it has no use for are kept aside, so that changing back loses nothing.
    """
    if kind in (grid.kind, MIXED):
        return grid
    variant = variant_for(kind)
    whole = replace(grid, regions=grid.regions or grid.unused_regions, cages=grid.cages or grid.unused_cages)
    rules = variant.rules_without_cages(plan_of(whole))
    if rules.layout != layout_of(grid):
        raise ValueError(f"A {grid.rows} x {grid.columns} grid does not have the shape of a {kind}")
    has_cages = variant.announced_by == "cages"
    if has_cages and not whole.cages and not has_new_cages:
        raise ValueError(f"A {kind} needs its cages, and none were read")
    changed = replace(
        whole,
        unused_regions=whole.regions if rules.box else None,
        cages=whole.cages if has_cages else [],
        unused_cages=[] if has_cages else whole.cages,
    )
    return _under(changed, with_constraints(rules, _beside_kinds(grid)))


def _beside_kinds(grid: Grid) -> set[Constraint]:
    """Its constraints, less those that stand for a kind's houses, such as both diagonals."""
    layout = layout_of(grid)
    constraints = set(constraints_of(grid.constraints, layout))
    for variant in (each for each in VARIANTS.values() if layout.size in each.sizes):
        houses = {house_as_constraint(house.cells, layout) for house in variant.extra_houses(layout)}
        if houses <= constraints:
            constraints -= houses
    return constraints


def with_cages(grid: Grid, cages: Sequence[GridCage]) -> Grid:
    if not cages:
        return grid
    rules = _uncaged(grid)
    constraints_of([GridConstraint(Cage.rule, cage.cells, [cage.sum]) for cage in cages], rules.layout)
    for cage in cages:
        grid = _with_cage(grid, cage, rules)
    return _under(grid, rules)


def with_constraints_changed(grid: Grid, add: Sequence[GridConstraint], remove: Sequence[GridConstraint]) -> Grid:
    """A cage may be named as a constraint here too."""
    if not add and not remove:
        return grid
    rules = _uncaged(grid)
    layout = rules.layout
    kept = stated(rules)
    # A removal needs no numbers, though a cage cannot be made without its sum.
    for unwanted in constraints_of([replace(each, values=[0]) for each in remove], layout):
        cages = [cage for cage in grid.cages if not _is_named(unwanted, Cage.rule, _places(cage.cells, grid))]
        others = [each for each in kept if not _is_named(unwanted, each.rule, each.cells)]
        if (cages, others) == (grid.cages, kept):
            place = f" at {layout.cell_name(unwanted.cells[0])}" if unwanted.cells else ""
            raise ValueError(f"This puzzle has no {unwanted.rule}{place} to remove")
        grid, kept = replace(grid, cages=cages), others
    added: dict[tuple[str, frozenset[int]], Constraint] = {}
    for listed, each in zip(add, constraints_of(add, layout), strict=True):
        if isinstance(each, Cage):
            grid = _with_cage(grid, GridCage(each.total, listed.cells), rules)
        else:
            added[each.rule, frozenset(each.cells)] = each
    kept = [each for each in kept if (each.rule, frozenset(each.cells)) not in added]
    return _under(grid, with_only(rules, [*kept, *added.values()]))


def _is_named(unwanted: Constraint, rule: str, cells: Sequence[int]) -> bool:
    return rule == unwanted.rule and set(unwanted.cells) <= set(cells)


def _places(cells: Sequence[Cell], grid: Grid) -> list[int]:
    return [cell.index_in(grid.columns) for cell in cells]


def _uncaged(grid: Grid) -> Rules:
    return rules_of(replace(grid, cages=[]))


def _under(grid: Grid, uncaged: Rules) -> Grid:
    """The grid with these rules beside its own cages, and the label that fits both."""
    shape = new_grid(uncaged, uncaged.layout.blank)
    if grid.cages and uncaged.kind == Classic.name:
        shape = replace(shape, kind=Killer.name)
    elif grid.cages:
        # Any cage gives the form that a variant has, in which constraints stand for the extra houses.
        any_cage = Cage(1, uncaged.layout.cells[:1])
        shape = new_grid(with_constraints(uncaged, [any_cage]), uncaged.layout.blank)
    return replace(
        grid, kind=shape.kind, box=shape.box, houses=shape.houses, regions=shape.regions, constraints=shape.constraints
    )


def _with_cage(grid: Grid, cage: GridCage, rules: Rules) -> Grid:
    layout = rules.layout
    cells = cage.cells
    if len(cells) == 1:
        cells = next((old.cells for old in grid.cages if cells[0] in old.cells), cells)
    places = sorted(_places(cells, grid))
    cages = [GridCage(old.sum, [cell for cell in old.cells if cell not in cells]) for old in grid.cages]
    if cage.sum:
        Cage(cage.sum, tuple(places)).check(rules)
        cages.append(GridCage(cage.sum, [Cell.at(place, layout.columns) for place in places]))
    # The person vouches for the cage, and not for the digits in it.
    digits = merged(layout.from_rows(grid.givens), layout.from_rows(grid.entries))
    doubtful = [cell for cell in grid.doubtful if cell not in cells or digits[cell.index_in(layout.columns)]]
    return replace(
        grid,
        cages=sorted((each for each in cages if each.cells), key=lambda each: each.cells[0].index_in(layout.columns)),
        doubtful=doubtful,
        unseen=[cell for cell in grid.unseen if cell in doubtful],
        sum_repairs=[repair for repair in grid.sum_repairs if Cell(repair.row, repair.col) not in cells],
    )
