"""A person overrules the reader: some cells, some cages or constraints, or the kind of puzzle. No picture is needed."""

from collections.abc import Sequence

from msgspec.structs import replace

from edge.contract.grid import Correction, Grid, GridCage, GridConstraint
from edge.contract.result import Result
from edge.puzzle.grids import layout_of, rules_of, settle
from edge.puzzle.layout import PuzzleError, merged, with_digits
from edge.puzzle.offers import with_offer
from edge.puzzle.solver import solve
from edge.reading.results import holding, refused
from edge.reading.rule_changes import with_cages, with_constraints_changed, with_kind

RULES_IN_DOUBT = ("unknown_rules", "regions_unclear", "no_boxes")  # Only a person's word on the rules lifts these.
PLAIN_CONFIDENCE = 0.99
NAMED_CELLS = 4  # A reason names this many doubtful cells. The rest are in `doubtful`.


def correct(
    result: Result,
    corrections: Sequence[Correction],
    grid: int | None = None,
    kind: str | None = None,
    cages: Sequence[GridCage] = (),
    constraints: Sequence[GridConstraint] = (),
    remove: Sequence[GridConstraint] = (),
) -> Result:
    """The result with one of its `grids`, by default the largest, changed and solved afresh.

    Each of `cages` takes its cells from the cages that held them. One that names a single cell of a cage sets that
    cage's sum, and a sum of 0 removes it. Each of `remove` takes away the constraints of its rule that hold all the
    cells that it names. Each of `constraints` is added, in place of any of the same rule on the same cells.

    Raises ValueError, with a message for a person.
    """
    index = result.main_index if grid is None else grid
    if index is None or not result.grids:
        raise ValueError("There is no puzzle in this result to correct")
    if not 0 <= index < len(result.grids):
        raise ValueError(f"There is no puzzle {index}: this result has {len(result.grids)}, counted from 0")
    before = result.grids[index]
    after = with_cages(with_kind(before, kind, has_new_cages=bool(cages)) if kind else before, cages)
    after = with_constraints_changed(after, constraints, remove)
    for correction in corrections:
        after = _with_cell(after, correction)
    only_entries_changed = replace(after, entries=before.entries, confidence=before.confidence) == before
    explains_marks = before.reason_code == "unknown_rules" and after.constraints and not only_entries_changed
    if (kind and before.reason_code in RULES_IN_DOUBT) or explains_marks:
        after = replace(after, reason_code="unclear")
    if after == before:
        return result
    if after.reason_code != before.reason_code or not (only_entries_changed and before.status == "unreadable"):
        after = _judged(after)
    return holding(result, [*result.grids[:index], after, *result.grids[index + 1 :]])


def _with_cell(grid: Grid, correction: Correction) -> Grid:
    """The cell now holds what the person said, as a given or as an entry, and nothing else."""
    layout = layout_of(grid)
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
        unseen=[cell for cell in grid.unseen if cell.index_in(layout.columns) not in vouched],
        misfits=[cell for cell in grid.misfits if cell.index_in(layout.columns) != place],
        repairs=[repair for repair in grid.repairs if repair.index_in(layout.columns) != place],
    )
    if changed == grid:
        return grid
    return replace(changed, confidence=[1.0 if at == place else sure for at, sure in enumerate(grid.confidence)])


def _judged(grid: Grid) -> Grid:
    """The verdict on a changed grid, which still has the status that it had before."""
    grid = replace(grid, probability=None, offered_kind=None, offered_rule=None, examples=[], differing=[])
    if grid.reason_code in (*RULES_IN_DOUBT, "part_only"):
        return grid
    try:
        settled = settle(grid)
    except PuzzleError as error:
        # Two wrong sums are mended one after the other, so the state between them must be kept.
        return refused(grid, "cages_unclear", f"Check the cages: {error}")
    if settled.reason_code == "unknown_rules":
        return settled
    if grid.status == "unreadable" and _rests_on_doubt(settled):
        return refused(settled, "unclear", _request_to_confirm(grid))
    return with_offer(settled)


def _rests_on_doubt(grid: Grid) -> bool:
    """Whether the verdict needs something that neither the reader nor the person has vouched for."""
    if not grid.doubtful:
        return False
    if grid.regions or grid.cages or any(each.cells for each in grid.constraints):
        return True  # Whatever hides a cell may hide a border, a sum or a mark too.
    rules = rules_of(grid)
    doubts = ((cell.index_in(grid.columns), 0) for cell in grid.doubtful)
    return solve(with_digits(rules.layout.from_rows(grid.givens), doubts), rules).status != "solved"


def _request_to_confirm(grid: Grid) -> str:
    names = [cell.name for cell in grid.doubtful]
    more = [f"and {len(names) - NAMED_CELLS} more"] if len(names) > NAMED_CELLS else []
    return f"Some cells are still in doubt: confirm or correct {'; '.join(names[:NAMED_CELLS] + more)}"
