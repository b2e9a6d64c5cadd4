"""A result in one line, for captions and the terminal."""

from edge.contract.grid import BLANK, GAP, USUAL_SIZE, Grid, split_rows
from edge.contract.result import Result


def describe(result: Result) -> str:
    if result.cube_grids:
        return "Sudoku cube: the three faces fit together"
    main = result.main_grid
    if main is None:
        return result.reason or ("No puzzle in view" if result.status == "no_grid" else "Something went wrong")
    if len(result.grids) == 1:
        return describe_grid(main)
    solved = sum(grid.status == "solved" for grid in result.grids)
    sentences = [f"{solved} of {len(result.grids)} puzzles solved"]
    if result.more_grids:
        sentences.append("The page has more: show the rest by themselves")
    if main.status != "solved":
        sentences.append(describe_grid(main))
    return ". ".join(sentences)


def describe_grid(grid: Grid) -> str:
    if grid.status != "solved":
        return grid.reason or grid.status.capitalize()
    notes = [f"{'Solved' if grid.solution else 'Checked'}: {kind_and_size(grid)}", grid.difficulty]
    has_entries = not set(split_rows(grid.entries)) <= {BLANK, GAP}
    if has_entries and not grid.mistakes and not grid.doubtful:
        is_full = (BLANK, BLANK) not in zip(split_rows(grid.givens), split_rows(grid.entries), strict=True)
        notes.append("finished with no mistakes" if is_full else "no mistakes")
    counts = {
        "mistake": len(grid.mistakes),
        "repair": len(grid.repairs) + len(grid.sum_repairs),
        "doubtful cell": len(grid.doubtful),
    }
    notes += [f"{count} {noun}{'s' * (count > 1)}" for noun, count in counts.items() if count]
    if grid.unchecked_marks:
        notes.append(f"not checked: {', '.join(grid.unchecked_marks)}")
    return ", ".join(filter(None, notes))


def kind_and_size(grid: Grid) -> str:
    size = len(grid.symbols)
    return grid.kind if size == USUAL_SIZE else f"{grid.kind} {size} x {size}"
