"""Links to SudokuWiki's solvers, which take 9 x 9 puzzles.

Its "version B" has a letter for the kind, 9B, and a number in base 36 for each cell. The number's ten lowest bits are
the content: 1 to 9 for a given, 10 to 18 for an entry, and above that the candidates. Over them come a killer's sum, in
six bits, and then the cell's region or its cage's colour. Cells of one colour that touch are one cage.

A killer has no givens there, only solved cells, which are written as entries are.
"""

import re
import string
from contextlib import suppress
from itertools import count
from typing import NamedTuple
from urllib.parse import SplitResult, parse_qs

from edge.puzzle.layout import PuzzleError
from edge.puzzle.links.sketch import LinkedPuzzle
from edge.puzzle.rules import Cage, Rules
from edge.puzzle.solver import solve
from edge.puzzle.variants import Plan, rules_for
from edge.puzzle.variants.classic import Classic
from edge.puzzle.variants.diagonal import Diagonal
from edge.puzzle.variants.jigsaw import Jigsaw
from edge.puzzle.variants.killer import Killer
from edge.puzzle.variants.windoku import Windoku

SITE = "https://www.sudokuwiki.org/"
SIZE = 9
PLACES = SIZE * SIZE
MOST_COLOURS = 5
TRIAL_S = 5.0  # For solving a killer by its cages alone.
_CONTENT_BITS = 10
_SUM_BITS = 6
_ALL_CANDIDATES = 2 * SIZE + 2**SIZE - 1
_BASE_36 = string.digits + string.ascii_lowercase


class _Solver(NamedTuple):
    kind: str
    letter: str
    page: str
    width: int  # Characters for each cell.


_SOLVERS = (
    _Solver(Classic.name, "S", "sudoku.htm", 2),
    _Solver(Diagonal.name, "X", "SudokuX.aspx", 2),
    _Solver(Windoku.name, "W", "Windoku.aspx", 2),
    _Solver(Jigsaw.name, "J", "Jigsaw.aspx", 3),
    _Solver(Killer.name, "L", "KillerSudoku.aspx", 4),
)


def link(puzzle: LinkedPuzzle) -> str | None:
    """None for what the format cannot hold, which includes cages in several pieces and cells in no cage."""
    rules = puzzle.rules
    solver = next((solver for solver in _SOLVERS if solver.kind == rules.kind), None)
    if solver is None or rules.layout.places != PLACES:
        return None
    shapes = [0] * PLACES if rules.box else [region - 1 for region in rules.regions]
    for cage, colour in _colours(rules).items():
        if colour >= MOST_COLOURS:
            return None
        for cell in cage.cells:
            shapes[cell] = colour << _SUM_BITS | (cage.total if cell == cage.cells[0] else 0)
    givens, entries = puzzle.givens, puzzle.entries
    if rules.cages and any(givens):  # Entries are left out, since nothing would tell them from the givens.
        givens, entries = rules.layout.blank, givens
    cells = zip(shapes, givens, entries, strict=True)
    numbers = [shape << _CONTENT_BITS | _content(given, entry) for shape, given, entry in cells]
    with suppress(PuzzleError):
        if _unpacked(solver, numbers).rules.cages == rules.cages:
            packed = "".join(_in_base_36(number, solver.width) for number in numbers)
            return f"{SITE}{solver.page}?bd={solver.letter}{SIZE}B{packed}"
    return None


def read(link: SplitResult) -> LinkedPuzzle:
    """Takes version B, and the older forms that hold only the puzzle. Raises PuzzleError."""
    query = {name: values[0] for name, values in parse_qs(link.query.lower()).items()}
    board = query.get("bd", "")
    for solver in _SOLVERS:
        if match := re.fullmatch(f"{solver.letter.lower()}{SIZE}b([0-9a-z]{{{PLACES * solver.width}}})", board):
            numbers = [int(field, 36) for field in re.findall("." * solver.width, match[1])]
            return _with_needed_givens(_unpacked(solver, numbers))
    blank = (0,) * PLACES
    if match := re.fullmatch(f"([0-9]{{{PLACES}}}),([0-9]{{{2 * PLACES}}})", board):
        cages = _cages(list(map(int, match[1])), list(map(int, re.findall("..", match[2]))))
        return LinkedPuzzle(rules_for(Killer.name, Plan(cages=cages)), blank, blank)
    if not re.fullmatch(f"[0-9._*]{{{PLACES}}}", board):
        raise PuzzleError("this SudokuWiki link has no whole 9 x 9 puzzle in a known form after bd=: copy it again")
    page = link.path.lower()
    kind = next((solver.kind for solver in _SOLVERS[1:] if solver.page.lower().split(".")[0] in page), Classic.name)
    if kind == Jigsaw.name and "jigmap" not in query:
        raise PuzzleError("this link gives its regions only by a number that SudokuWiki knows: use one with bd=J9B")
    givens = tuple(int(mark) if mark.isdigit() else 0 for mark in board)
    return LinkedPuzzle(rules_for(kind, Plan(regions=tuple(query.get("jigmap", "")) or None)), givens, blank)


def _with_needed_givens(puzzle: LinkedPuzzle) -> LinkedPuzzle:
    """A killer's solved cells are its givens if its cages alone have several solutions, and else a player's entries."""
    rules, givens, entries, _ = puzzle
    is_in_doubt = rules.cages and any(entries) and not any(givens)
    if is_in_doubt and solve(givens, rules, seconds=TRIAL_S).status == "ambiguous":
        return LinkedPuzzle(rules, entries, rules.layout.blank)
    return puzzle


def _content(given: int, entry: int) -> int:
    return given or (SIZE + entry if entry else _ALL_CANDIDATES)


def _in_base_36(number: int, width: int) -> str:
    return "".join(_BASE_36[number // 36**power % 36] for power in reversed(range(width)))


def _unpacked(solver: _Solver, numbers: list[int]) -> LinkedPuzzle:
    contents = [number % 2**_CONTENT_BITS for number in numbers]
    shapes = [number >> _CONTENT_BITS for number in numbers]
    plan = Plan(regions=tuple(shapes))
    if solver.kind == Killer.name:
        plan = Plan(cages=_cages([shape >> _SUM_BITS for shape in shapes], [shape % 2**_SUM_BITS for shape in shapes]))
    givens = tuple(content if content <= SIZE else 0 for content in contents)
    entries = tuple(content - SIZE if SIZE < content <= 2 * SIZE else 0 for content in contents)
    return LinkedPuzzle(rules_for(solver.kind, plan), givens, entries)


def _cages(colours: list[int], sums: list[int]) -> tuple[Cage, ...]:
    layout = rules_for().layout
    free = set(layout.cells)
    cages = []
    while free:
        cells = [min(free)]
        for cell in cells:
            cells += [near for near in layout.neighbours(cell) if colours[near] == colours[cell] and near not in cells]
        free.difference_update(cells)
        totals = [sums[cell] for cell in cells if sums[cell]]
        if len(totals) != 1:
            raise PuzzleError(f"the link gives the cage at {layout.cell_name(cells[0])} {len(totals)} sums, not one")
        cages.append(Cage(totals[0], tuple(cells)))
    return tuple(cages)


def _colours(rules: Rules) -> dict[Cage, int]:
    """Colours from 0 that differ wherever cages touch. The cage whose neighbours show the most colours goes next."""
    borders = {cage: {near for cell in cage.cells for near in rules.layout.neighbours(cell)} for cage in rules.cages}
    taken: dict[Cage, set[int]] = {cage: set() for cage in rules.cages}
    colours = {}
    while taken:
        cage = max(taken, key=lambda each: (len(taken[each]), len(borders[each])))
        used = taken.pop(cage)
        colours[cage] = next(colour for colour in count() if colour not in used)
        for other in taken:
            if not borders[cage].isdisjoint(other.cells):
                taken[other].add(colours[cage])
    return colours
