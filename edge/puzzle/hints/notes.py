"""What a player's notes say. Most list all that a cell can still hold, but some players mark only where in a box a
digit can go. Those marks rule nothing out, so they are neither used nor faulted."""

from collections.abc import Mapping, Sequence

from edge.puzzle.layout import Digits
from edge.puzzle.rules import Rules

Notes = Mapping[int, Sequence[str]]
"""The symbols that are noted in each cell, by the cell's place in the grid, row by row from 0."""

MOST_BOX_MARKS = 3  # Of one digit, in one box.


def candidate_lists(notes: Notes, digits: Digits, solution: Digits, rules: Rules) -> dict[int, set[int]]:
    """The noted digits of each empty cell whose notes are meant as all that it can hold."""
    layout = rules.layout
    noted = {cell: set(map(layout.digit, notes[cell])) for cell in layout.cells if notes.get(cell) and not digits[cell]}
    lists = dict(noted)
    for box in rules.houses_of_role("region"):
        empty = [cell for cell in box.cells if not digits[cell]]
        if _has_box_marks({cell: noted.get(cell, set()) for cell in empty}, solution):
            lists = {cell: kept for cell, kept in lists.items() if cell not in empty}
    return lists


def _has_box_marks(noted: dict[int, set[int]], solution: Digits) -> bool:
    """Whether some missing digit is not noted at all, and each other is in two or three cells, its own among them.

    Full lists that have lost one digit can look the same, so there must be a bare cell or a lone mark too.
    """
    places = {cell: [other for other in noted if solution[cell] in noted[other]] for cell in noted}
    marked = {cell: found for cell, found in places.items() if found}
    return (
        len(marked) == len(set().union(*noted.values())) < len(places)
        and all(cell in found and 2 <= len(found) <= MOST_BOX_MARKS for cell, found in marked.items())
        and any(len(digits) < 2 for digits in noted.values())
    )
