"""Random mixes of rules, on grids of several shapes."""

from contextlib import suppress
from functools import cache
from random import Random
from typing import NamedTuple

from edge.puzzle.constraints import CONSTRAINTS, constraint_for
from edge.puzzle.layout import PuzzleError
from edge.puzzle.rules import Rules
from edge.puzzle.variants import with_constraints
from tests.puzzle.sat_model import are_kept, first_two_solutions
from tests.support.puzzles import generated

SHAPES = [("classic", 6), ("classic", 9), ("jigsaw", 5), ("classic", 4), ("jigsaw", 6), ("classic", 8)]
LONGEST = 4  # Cells of a mark. The SAT model lists every way to fill them.


class Mix(NamedTuple):
    plain: Rules
    constraints: list
    solution: tuple  # It keeps the constraints, unless the dice gave none that it could.

    @property
    def rules(self):
        return with_constraints(self.plain, self.constraints)


@cache
def mix(name, seed):
    """Some uses of this rule, and of two others."""
    random = Random(f"{name} {seed}")
    kind, size = SHAPES[seed % len(SHAPES)]
    if name == "sandwich" and size > 6:
        size = 6
    puzzle = generated("classic" if name == "disjoint-groups" and size != 5 else kind, size=size)
    plain, solution = puzzle.rules, puzzle.solution
    marked = [each for each, rule in CONSTRAINTS.items() if rule.placing != "nowhere" and each != "sandwich"]
    constraints = []
    if CONSTRAINTS[name].placing == "nowhere":
        constraints += _checked([constraint_for(name)], plain)
        solution = next(iter(first_two_solutions(plain.layout.blank, plain, constraints)), solution)
    for each in [name] * 3 * (name in marked or name == "sandwich") + random.sample(marked, 2) * 2:
        tries = [_any(each, plain, random) for _ in range(300 if each == "two-digit-arrow" else 40)]
        placed = [tried for tried in tries if _is_well_placed(tried, plain)]
        kept = (tried for tried in placed if are_kept([tried], plain, solution, [*constraints, tried]))
        chosen = next(kept, placed[0] if placed and not constraints else None)
        constraints = (chosen and _checked([*constraints, chosen], plain)) or constraints
    return Mix(plain, constraints, solution)


def _is_well_placed(constraint, plain):
    with suppress(PuzzleError):
        constraint.check(plain)
        return True
    return False


def _checked(constraints, plain):
    with suppress(PuzzleError):
        with_constraints(plain, constraints)
        return constraints
    return []


def _any(name, plain, random):
    rule = CONSTRAINTS[name]
    layout = plain.layout
    size = layout.size
    line, corner = random.randrange(size), [random.randrange(size - 1) for _ in "xy"]
    diagonal = [row * size + (line % LONGEST - row) for row in range(line % LONGEST + 1)]
    cells = {
        "cell": _walk(layout, 1, random),
        "pair": _walk(layout, 2, random),
        "corner": layout.block(*corner, 2, 2),
        "row_or_column": random.choice([layout.block(line, 0, 1, size), layout.block(0, line, size, 1)]),
        "diagonal": random.choice(
            [diagonal, diagonal[::-1], [cell // size * size + size - 1 - cell % size for cell in diagonal]]
        ),
    }.get(rule.placing) or _walk(layout, size if name == "extra-region" else random.randint(2, LONGEST), random)
    highest = {"cage": 3 * size, "little-killer": 3 * size, "sandwich": 2 * size, "xv": 10}.get(name, size)
    values = [random.randint(name != "sandwich", highest) for _ in range(random.choice(rule.value_counts))]
    return constraint_for(name, cells, values)


def _walk(layout, length, random):
    cells = [random.choice(layout.cells)]
    while len(cells) < length and (free := [near for near in layout.neighbours(cells[-1]) if near not in cells]):
        cells.append(random.choice(free))
    return cells
