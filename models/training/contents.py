"""What stands on a page: a puzzle of any kind, and what a player has done to it."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from edge.contract.grid import USUAL_SIZE
from edge.puzzle.generator import complete
from edge.puzzle.houses import long_diagonal
from edge.puzzle.layout import Digits, Layout, alphabets, with_digits
from edge.puzzle.rules import Cage, House, Rules
from edge.puzzle.variants import Plan, rules_for, variant_for
from edge.puzzle.variants.base import box_shapes
from edge.vision.types import Floats
from models.training.chance import Random, one_of, some_of, weighted

SHARES = {
    ("classic", 9): 64,
    ("killer", 9): 10,
    ("killer", 6): 0.5,
    ("jigsaw", 9): 6,
    ("jigsaw", 6): 0.7,
    ("jigsaw", 7): 0.5,
    ("diagonal", 9): 4,
    ("diagonal", 6): 0.4,
    ("windoku", 9): 2.5,
    ("samurai", 9): 0.5,
    ("classic", 4): 3,
    ("classic", 6): 3,
    ("classic", 8): 1,
    ("classic", 10): 1,
    ("classic", 12): 2.5,
    ("classic", 16): 4,
}
FULL_GRIDS = 12  # Of each kind and size. Relabelling the digits makes each page's its own.


@dataclass(frozen=True)
class Content:
    rules: Rules
    givens: Digits
    entries: Digits = ()  # Empty for none.
    notes: frozenset[int] = frozenset()  # Cells with candidate notes.
    foreign: frozenset[int] = frozenset()  # Cells that are covered, or hold no Sudoku mark.
    mistakes: frozenset[int] = frozenset()  # Wrong entries, which some apps mark even if they clash with nothing.
    decorated: bool = False  # Whether it has the marks of `pages/marks/`.
    shaded: bool = False  # Whether some cells are shaded for a rule that is not among `rules`.
    unboxed: bool = False  # Whether the lines between its boxes are like the others.
    mark_density: float = 1  # How thickly its dots and signs lie, beside the usual.
    stray_sums: float = 0  # Of the cells that start no cage: these have sums too, so that lines do not betray them.
    surrounded: bool = False  # Whether there is text or the like in its margin.
    is_patterned: bool = False  # Whether its shaded cells lie symmetrically.
    struck_share: float = 0  # Of the cells that a pen may write in. With 0, it is left to chance.
    cover_scale: float = 1  # The same for the size of its covers.

    def __post_init__(self) -> None:
        object.__setattr__(self, "entries", self.entries or self.rules.layout.blank)

    @property
    def digits(self) -> Digits:
        return tuple(given or entry for given, entry in zip(self.givens, self.entries, strict=True))

    @property
    def blanks(self) -> list[int]:
        digits = self.digits
        return [cell for cell in self.rules.layout.cells if not digits[cell]]


@cache
def _full_grid(kind: str, size: int, alphabet: int, number: int) -> tuple[Rules, Digits]:
    variant = variant_for(kind)
    chance = random.Random(f"{kind} {size} {number}")
    box = box_shapes(size)[number % 2] if size in (6, 8, 10, 12) else None
    while True:
        plan = variant.random_plan(Plan(size, box, alphabets(size)[alphabet]), chance)
        rules = variant.rules_without_cages(plan)
        if solution := complete(rules.layout.blank, rules, chance):
            return variant.rules(variant.plan_around(plan, solution, number % 4, chance)), solution


def _relabelled(rng: Random, rules: Rules, solution: Digits) -> tuple[Rules, Digits]:
    labels = [0, *(rng.permutation(rules.layout.size) + 1).tolist()]
    solution = tuple(labels[digit] for digit in solution)
    if rules.cages:
        cages = (Cage(sum(solution[cell] for cell in cage.cells), cage.cells) for cage in rules.cages)
        rules = replace(rules, constraints=tuple(cages))
    return rules, solution


def _givens(rng: Random, rules: Rules, solution: Digits) -> Digits:
    """Any cells will do: nothing that learns from these pages can tell whether a puzzle has one solution."""
    usual = rng.triangular(0.17, 0.36, 0.68)
    if rules.cages:
        share = weighted(rng, {0.0: 4, rng.uniform(0.01, 0.16): 4, usual: 2.5})
    else:
        share = weighted(rng, {usual: 80, rng.uniform(0.16, 0.3): 9, rng.triangular(0.5, 0.6, 0.95): 9, 1.0: 2})
    chosen = rng.permutation(len(solution)) < share * len(solution)
    if rng.random() < 0.5:
        chosen[len(chosen) // 2 :] = chosen[::-1][len(chosen) // 2 :]
    return tuple((np.array(solution) * chosen).tolist())


def played(rng: Random, content: Content, solution: Digits) -> Content:
    """With a player's entries, some of them wrong, and notes."""
    blanks = content.blanks
    count = weighted(rng, {int(rng.integers(1, 5)): 3, int(rng.uniform(0.05, 1) * len(blanks)): 6, len(blanks): 1.3})
    order = rng.permutation(blanks).tolist() if rng.random() < 0.8 else blanks
    written = order[:count]
    slips = written[: weighted(rng, {0: 11, 1: 5, 2: 2, 5: 1})]
    entries = with_digits(content.entries, [(cell, solution[cell]) for cell in written])
    entries = with_digits(entries, [(cell, int(rng.integers(content.rules.layout.size)) + 1) for cell in slips])
    notes = some_of(rng, order[count:], weighted(rng, {0.0: 13, 0.1: 2, 0.5: 3, 1.0: 1}))
    mistakes = frozenset(cell for cell in slips if entries[cell] != solution[cell])
    return replace(content, entries=entries, notes=frozenset(notes), mistakes=mistakes)


def random_content(rng: Random, shares: Mapping[tuple[str, int], float] = SHARES) -> Content:
    """Mostly sound puzzles in play; also misprinted ones, and grids of random digits."""
    kind, size = weighted(rng, shares)
    alphabet = weighted(rng, {0: 4, 1: 3, 2: 3, 3: 0.7}) if size > 9 else 0
    rules, solution = _relabelled(
        rng, *_full_grid(kind, size, alphabet, int(rng.integers(FULL_GRIDS if size < 10 else 2)))
    )
    cells = rules.layout.cells
    if rng.random() < 0.05:
        solution = tuple(int(rng.integers(size)) + 1 if digit else 0 for digit in solution)
    givens = _givens(rng, rules, solution)
    if any(givens) and rng.random() < 0.12:
        misprinted = one_of(rng, one_of(rng, ([cell for cell in cells if givens[cell]], cells)))
        givens = with_digits(givens, [(misprinted, int(rng.integers(size)) + 1)])
    foreign = some_of(rng, cells, weighted(rng, {0.0: 90, 0.04: 9, 0.12: 1}))
    decorated, shaded, unboxed = (rng.random(3) < (0.08, 0.04, 0.04 * bool(rules.box))).tolist()
    if decorated and rng.random() < 0.4:
        givens = with_digits(givens, [(cell, 0) for cell in some_of(rng, cells, rng.uniform(0.5, 1.1))])
    content = Content(rules, givens, foreign=frozenset(foreign), decorated=decorated, shaded=shaded, unboxed=unboxed)
    content = replace(content, mark_density=rng.uniform(0.25, 0.8))
    played_share = 0.66 if size < 10 and not rules.cages else 0.45
    return played(rng, content, solution) if rng.random() < played_share else content


def with_new_layout(rng: Random, content: Content) -> Content:
    """A 9 x 9 with cages or regions of its own, so that none is learnt by heart. Its digits need not keep to them."""
    rules = content.rules
    if rules.cages:
        solution = _full_grid("classic", USUAL_SIZE, 0, int(rng.integers(FULL_GRIDS)))[1]
        chance = random.Random(rng.random())
        rules = rules_for("killer", variant_for("killer").plan_around(Plan(), solution, int(rng.integers(4)), chance))
        houses = rules_for(weighted(rng, {"killer": 90, "diagonal": 7, "windoku": 3}), Plan(cages=rules.cages))
        content = replace(content, rules=replace(houses, constraints=_perhaps_fewer(rng, rules.cages)))
        return _with_lone_givens(rng, content) if rng.random() < 0.2 else content
    if rules.box is None:
        start = rules_for() if rng.random() < 0.6 else rules
        regions = np.rot90(np.reshape(start.regions, (USUAL_SIZE, USUAL_SIZE)), int(rng.integers(4))).ravel().tolist()
        for _ in range(rng.integers(2, 14)):
            _trade(rng, rules.layout, regions)
        rules = rules_for("jigsaw", Plan(regions=tuple(regions)))
    return replace(content, rules=rules)


def _with_lone_givens(rng: Random, content: Content) -> Content:
    """The killer's only givens are in cages of one cell, into which some of its small cages are cut."""
    cut = some_of(rng, [cage for cage in content.rules.cages if len(cage.cells) < 4], rng.uniform(0.1, 0.5))
    digits = {cell: int(rng.integers(USUAL_SIZE)) + 1 for cage in cut for cell in cage.cells}
    cages = [cage for cage in content.rules.cages if cage not in cut]
    cages += [Cage(digit, (cell,)) for cell, digit in digits.items()]
    return replace(
        content,
        rules=replace(content.rules, constraints=tuple(cages)),
        givens=with_digits(content.rules.layout.blank, digits.items()),
        entries=with_digits(content.entries, [(cell, 0) for cell in digits]),
        mistakes=content.mistakes.difference(digits),
    )


def with_slight_signs(rng: Random, content: Content) -> Content:
    """Often with a few marks, or small covers, that are easily missed."""
    if rng.random() < (0.8 if content.rules.box and not content.rules.cages else 0.1):
        content = replace(content, decorated=rng.random() < 0.65, mark_density=rng.uniform(0.1, 0.6))
    if rng.random() < 0.3:
        covered = frozenset(some_of(rng, content.rules.layout.cells, 0.03))
        content = replace(content, foreign=covered, cover_scale=rng.uniform(0.55, 1))
    return content


def as_met_with(rng: Random, content: Content) -> Content:
    """Real puzzles are often nearly symmetric, in their givens or their shading, and many are not yet played."""
    if rng.random() < 0.015:
        content = replace(content, shaded=True, is_patterned=True)
    if rng.random() < 0.3:
        left_out = some_of(rng, content.rules.layout.cells, rng.uniform(0.02, 0.15))
        content = replace(content, givens=with_digits(content.givens, [(cell, 0) for cell in left_out]))
    return replace(content, entries=(), mistakes=frozenset()) if rng.random() < 0.1 else content


def marked_content(rng: Random, side: int) -> Content:
    """Random digits from 1 to 9 in a grid of any side, most often with cages or other marks. It is no puzzle."""
    layout = Layout(side, side, alphabets(USUAL_SIZE)[0])
    is_caged = rng.random() < 0.4
    box = None if rng.random() < (0.03 if is_caged else 0.2) else (one_of(rng, (2, 3, 3)), 3)
    rows, columns = np.divmod(np.arange(side**2), side)
    regions = _groups(rows // box[0] * side + columns // box[1]) if box else _random_groups(rng, layout, 14)
    diagonals = [long_diagonal(layout, rising) for rising in (False, True) if rng.random() < 0.85]
    houses = [
        *(House("", "row", cells) for cells in _groups(rows)),
        *(House("", "column", cells) for cells in _groups(columns)),
        *(House("", "region", cells) for cells in regions),
        *(House("", "extra", cells) for cells in diagonals * (rng.random() < (0.04 if is_caged else 0.18))),
    ]
    cages = [Cage(random_sum(rng), cells) for cells in _random_groups(rng, layout, one_of(rng, (3, 5, 8)))]
    rules = Rules("classic", layout, tuple(houses), _perhaps_fewer(rng, cages) if is_caged else (), box)
    digits = rng.integers(1, USUAL_SIZE + 1, side**2)
    is_given = rng.random(side**2) < weighted(rng, {0: 25, 0.1: 20, 0.35: 30, 0.5: 15, 1: 10})
    decorated, shaded, unboxed = (rng.random(3) < (0.3 if is_caged else 0.75, 0.1, 0.1 * bool(box))).tolist()
    content = Content(rules, tuple((digits * is_given).tolist()), decorated=decorated, shaded=shaded, unboxed=unboxed)
    content = replace(content, stray_sums=0.4, surrounded=True)
    return played(rng, content, tuple(digits.tolist())) if rng.random() < 0.5 else content


def random_sum(rng: Random) -> int:
    return int(rng.integers(*weighted(rng, {(1, 10): 14, (3, 20): 30, (10, 30): 20, (10, 46): 32, (46, 100): 4})))


def _perhaps_fewer(rng: Random, cages: Sequence[Cage]) -> tuple[Cage, ...]:
    """Some killers leave cells free."""
    return (cages[0], *some_of(rng, cages[1:], 0.45 if rng.random() < 0.1 else 1))


def _groups(labels: Floats) -> list[tuple[int, ...]]:
    return [tuple(np.flatnonzero(labels == label).tolist()) for label in np.unique(labels)]


def _random_groups(rng: Random, layout: Layout, largest: int) -> list[tuple[int, ...]]:
    """Connected ones, which fill the grid."""
    labels = np.zeros(layout.places, int)
    for number, first in enumerate(rng.permutation(layout.places).tolist(), 1):
        free = [first]
        for _ in range(rng.integers(1, largest) + 1):
            if free := [cell for cell in free if not labels[cell]]:
                labels[chosen := one_of(rng, free)] = number
                free += layout.neighbours(chosen)
    return _groups(labels)


def _trade(rng: Random, layout: Layout, regions: list[int]) -> None:
    """Two neighbouring regions swap a cell each."""
    pairs = [
        (cell, near) for cell in layout.cells for near in layout.neighbours(cell) if regions[cell] != regions[near]
    ]
    one, beside = one_of(rng, pairs)
    own, other = regions[one], regions[beside]
    if back := [cell for cell, near in pairs if (regions[cell], regions[near]) == (other, own) and near != one]:
        regions[one], regions[one_of(rng, back)] = other, own
