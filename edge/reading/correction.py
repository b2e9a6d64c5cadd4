"""A person overrules the reader: some cells, some cages, or the kind of puzzle. No picture is needed."""

import dataclasses
from collections.abc import Sequence

from msgspec.structs import replace

from edge.contract.grid import Cell, Correction, Grid, GridCage
from edge.contract.result import Result
from edge.puzzle.grids import new_grid, plan_of, rules_of, settle, upgraded
from edge.puzzle.layout import Layout, PuzzleError, merged, with_digits
from edge.puzzle.rules import Cage
from edge.puzzle.solver import solve
from edge.puzzle.variants import variant_for
from edge.reading.results import REASONS, holding, refused

RULES_IN_DOUBT = ("unknown_rules", "regions_unclear", "no_boxes")  # Only naming the kind lifts these refusals.
PLAIN_CONFIDENCE = 0.99
NAMED_CELLS = 4  # A reason names this many doubtful cells. The rest are in `doubtful`.


def correct(
    result: Result,
    corrections: Sequence[Correction],
    grid: int | None = None,
    kind: str | None = None,
    cages: Sequence[GridCage] = (),
) -> Result:
    """The result with one of its `grids`, by default the largest, changed and solved afresh.

    Each of `cages` takes its cells from the cages that held them. One that names a single cell of a cage sets that
    cage's sum, and a sum of 0 removes it. Raises ValueError, with a message for a person.
    """
    result = upgraded(result)
    index = result.main_index if grid is None else grid
    if index is None or not result.grids:
        raise ValueError("There is no puzzle in this result to correct")
    if not 0 <= index < len(result.grids):
        raise ValueError(f"There is no puzzle {index}: this result has {len(result.grids)}, counted from 0")
    before = result.grids[index]
    after = _with_rules(before, kind or before.kind, cages)
    for correction in corrections:
        after = _with_cell(after, correction)
    if kind and before.reason_code in RULES_IN_DOUBT:
        after = replace(after, reason_code="unclear")
    if after == before:
        return result
    only_entries_changed = replace(after, entries=before.entries, confidence=before.confidence) == before
    if not (only_entries_changed and before.status == "unreadable"):
        after = _judged(after)
    return holding(result, [*result.grids[:index], after, *result.grids[index + 1 :]])


def _layout_of(grid: Grid) -> Layout:
    return variant_for(grid.kind).layout(tuple(grid.symbols))


def _with_rules(grid: Grid, kind: str, cages: Sequence[GridCage]) -> Grid:
    """Regions and cages that the kind has no use for are kept aside, so that changing back loses nothing."""
    if kind == grid.kind and not cages:
        return grid
    variant = variant_for(kind)
    whole = replace(grid, regions=grid.regions or grid.unused_regions, cages=grid.cages or grid.unused_cages)
    rules = variant.rules_without_cages(plan_of(whole))
    if rules.layout != _layout_of(grid):
        raise ValueError(f"A {grid.rows} x {grid.columns} grid does not have the shape of a {kind}")
    for cage in cages:
        whole = _with_cage(replace(whole, kind=kind), cage)
    has_cages = variant.announced_by == "cages"
    if has_cages and not whole.cages:
        raise ValueError(f"A {kind} needs its cages, and none were read")
    shape = new_grid(rules, rules.layout.blank)
    return replace(
        whole,
        kind=kind,
        box=shape.box,
        houses=shape.houses,
        regions=shape.regions,
        unused_regions=None if shape.regions else whole.regions,
        cages=whole.cages if has_cages else [],
        unused_cages=[] if has_cages else whole.cages,
    )


def _with_cage(grid: Grid, cage: GridCage) -> Grid:
    layout = _layout_of(grid)
    cells = cage.cells
    if len(cells) == 1:
        cells = next((old.cells for old in grid.cages if cells[0] in old.cells), cells)
    places = sorted(layout.cell_at(cell.row, cell.col) for cell in cells)
    cages = [GridCage(old.sum, [cell for cell in old.cells if cell not in cells]) for old in grid.cages]
    if cage.sum:
        alone = dataclasses.replace(plan_of(grid), cages=(Cage(cage.sum, tuple(places)),))
        if not variant_for(grid.kind).cages(layout, alone):
            raise ValueError(f"A {grid.kind} puzzle has no cages: correct its kind too")
        cages.append(GridCage(cage.sum, [Cell.at(place, layout.columns) for place in places]))
    # The person vouches for the cage, and not for the digits in it.
    digits = merged(layout.from_rows(grid.givens), layout.from_rows(grid.entries))
    return replace(
        grid,
        cages=sorted((each for each in cages if each.cells), key=lambda each: each.cells[0].index_in(layout.columns)),
        doubtful=[cell for cell in grid.doubtful if cell not in cells or digits[cell.index_in(layout.columns)]],
        sum_repairs=[repair for repair in grid.sum_repairs if Cell(repair.row, repair.col) not in cells],
    )


def _with_cell(grid: Grid, correction: Correction) -> Grid:
    """The cell now holds what the person said, as a given or as an entry, and nothing else."""
    layout = _layout_of(grid)
    place = layout.cell_at(correction.row, correction.col)
    digit = correction.digit or layout.digit(correction.symbol or ".")
    if digit > layout.size:
        raise ValueError(f"This puzzle's digits go from 1 to {layout.size}, and 0 clears a cell")
    givens = with_digits(layout.from_rows(grid.givens), [(place, digit if correction.role == "given" else 0)])
    entries = with_digits(layout.from_rows(grid.entries), [(place, digit if correction.role == "entry" else 0)])
    shown = merged(layout.from_rows(grid.givens), layout.from_rows(grid.entries))
    # Settling one side of a clash settles the other, if its digit is plain.
    rivals = [peer for peer in rules_of(grid).peers[place] if 0 < shown[place] == shown[peer]] if grid.conflicts else []
    vouched = {place, *(peer for peer in rivals if grid.confidence and grid.confidence[peer] >= PLAIN_CONFIDENCE)}
    changed = replace(
        grid,
        givens=layout.to_rows(givens),
        entries=layout.to_rows(entries),
        doubtful=[cell for cell in grid.doubtful if cell.index_in(layout.columns) not in vouched],
        repairs=[repair for repair in grid.repairs if repair.index_in(layout.columns) != place],
    )
    if changed == grid:
        return grid
    return replace(changed, confidence=[1.0 if at == place else sure for at, sure in enumerate(grid.confidence)])


def _judged(grid: Grid) -> Grid:
    """The verdict on a changed grid, which still has the status that it had before."""
    grid = replace(grid, probability=None, offered_kind=None)
    if grid.reason_code in (*RULES_IN_DOUBT, "part_only"):
        return grid
    try:
        settled = settle(grid)
    except PuzzleError as error:
        # Two wrong sums are mended one after the other, so the state between them must be kept.
        return refused(grid, "cages_unclear", f"Check the cages: {error}")
    if grid.unchecked_marks and settled.status == "ambiguous":
        return refused(settled, "unknown_rules", REASONS["unknown_rules"].format(", ".join(grid.unchecked_marks)))
    if grid.status == "unreadable" and _rests_on_doubt(settled):
        return refused(settled, "unclear", _request_to_confirm(grid))
    return settled


def _rests_on_doubt(grid: Grid) -> bool:
    """Whether the verdict needs something that neither the reader nor the person has vouched for."""
    if not grid.doubtful:
        return False
    if grid.regions or grid.cages:
        return True  # Whatever hides a cell may hide a border or a sum too.
    rules = rules_of(grid)
    doubts = ((cell.index_in(grid.columns), 0) for cell in grid.doubtful)
    return solve(with_digits(rules.layout.from_rows(grid.givens), doubts), rules).status != "solved"


def _request_to_confirm(grid: Grid) -> str:
    names = [cell.name for cell in grid.doubtful]
    more = [f"and {len(names) - NAMED_CELLS} more"] if len(names) > NAMED_CELLS else []
    return f"Some cells are still in doubt: confirm or correct {'; '.join(names[:NAMED_CELLS] + more)}"
