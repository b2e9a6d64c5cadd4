"""From a page's thermometers, arrows, dots and their kin to the rules that it may have, each with its chance."""

from collections import Counter
from collections.abc import Iterator

from edge.puzzle.constraints import CONSTRAINTS
from edge.puzzle.constraints.borders import XV, BlackDot, ConsecutiveBar, WhiteDot
from edge.puzzle.constraints.pairwise import Pairwise, neighbouring_pairs
from edge.puzzle.constraints.single_cells import Even, Odd
from edge.puzzle.constraints.unmarked_borders import AllBars, AllBlackDots, AllWhiteDots, AllXV
from edge.puzzle.layout import Digits, Layout
from edge.puzzle.offers import sound_rules
from edge.puzzle.rules import Constraint, Rules
from edge.puzzle.variants import stated, with_constraints, with_only
from edge.reading.rules_reading import Candidate, RulesReading
from edge.vision.markings.constraints.read import read_constraints
from edge.vision.markings.odd_shading import odd_shading
from edge.vision.markings.page import Markings
from edge.vision.markings.unknown import drawn_marks

FEWEST_CELLS = 4  # Marks on fewer may be blots on a classic that has lost a given.
READ_RIGHT_CHANCE = 0.97  # The most, however clear the marks look.
ALL_SHOWN_CHANCE = 0.4  # Below a half, so that the rule is named only where the puzzle needs it.
PLENTY_SHARE = 0.55  # Of the marks that an average solution has.
MOST_CANDIDATES = 16

Constraints = frozenset[Constraint]
_ALL_SHOWN = (AllWhiteDots, AllBlackDots, AllBars, AllXV)


def read_marked_rules(markings: Markings, plain: RulesReading) -> RulesReading | None:
    """`plain` has the houses and cages. None if the page has marks that these rules would leave unexplained."""
    found = read_constraints(markings) if plain.candidates and not markings.gaps else None
    if found is None or drawn_marks(markings, found.unexplained):
        return None
    marked = {cell for each in found.readings[0][0] for cell in each.cells}
    shadings = _shadings(markings, plain.shown) if odd_shading(markings, plain.shown, marked) else [frozenset()]
    choices = [
        (READ_RIGHT_CHANCE * base.chance * chance * share / len(shadings), base, meant | shading)
        for base in plain.candidates
        for constraints, chance in found.readings
        for meant, share in _meanings(constraints, plain.shown.layout, markings.cells.dark)
        for shading in shadings
    ]
    choices.sort(key=lambda choice: -choice[0])
    if not choices or len({cell for each in choices[0][2] for cell in each.cells}) < FEWEST_CELLS:
        return None
    candidates = [
        Candidate(with_constraints(base.rules, constraints), chance, base.sum_repairs)
        for chance, base, constraints in choices[:MOST_CANDIDATES]
    ]
    return RulesReading(candidates, candidates[0].rules, plain.obstacle, doubtful=(*plain.doubtful, *found.doubtful))


def _shadings(markings: Markings, rules: Rules) -> list[Constraints]:
    """Shading means odd or even only if every house has just as many shaded cells as there are such digits."""
    shaded = markings.shaded > 1 / 2
    counts = {int(shaded[list(house.cells)].sum()) for house in rules.houses}
    size = rules.layout.size
    fitting = [rule for rule, count in ((Even, size // 2), (Odd, size - size // 2)) if counts == {count}]
    return [frozenset(rule((cell,)) for cell in rules.layout.cells if shaded[cell]) for rule in fitting]


def _meanings(constraints: Constraints, layout: Layout, is_dark: bool) -> Iterator[tuple[Constraints, float]]:
    """What only a caption would settle: which dots are the white ones, and whether all marks are shown."""
    counts = Counter(map(type, constraints))
    # A dark theme may swap the colours, and a page with one sort of dot may fill it.
    may_swap = is_dark or (not counts[WhiteDot] and _are_plenty(counts[BlackDot], WhiteDot(), layout))
    colourings = dict.fromkeys([constraints, _swapped(constraints) if may_swap else constraints])
    for each in colourings:
        choices = _all_shown(each, layout)
        yield each, (1 - ALL_SHOWN_CHANCE * bool(choices)) / len(colourings)
        for rules in choices:
            yield each | rules, ALL_SHOWN_CHANCE / len(colourings) / len(choices)


def _swapped(constraints: Constraints) -> Constraints:
    other: dict[type[Constraint], type[Constraint]] = {WhiteDot: BlackDot, BlackDot: WhiteDot}
    return frozenset(other[type(each)](each.cells) if type(each) in other else each for each in constraints)


def _all_shown(constraints: Constraints, layout: Layout) -> list[Constraints]:
    """What a caption may say: that all marks are shown of the sorts that are plentiful, or else of any one sort."""
    counts = Counter(map(type, constraints))
    sorts: dict[Pairwise, list[Constraint]] = {
        WhiteDot(): [AllWhiteDots(), AllBlackDots()] if counts[BlackDot] else [AllWhiteDots()],
        BlackDot(): [] if counts[WhiteDot] else [AllBlackDots()],
        ConsecutiveBar(): [AllBars()],
        XV((), (5, 10)): [AllXV()],
    }
    present = {mark: frozenset(rules) for mark, rules in sorts.items() if rules and counts[type(mark)]}
    plentiful = [rules for mark, rules in present.items() if _are_plenty(counts[type(mark)], mark, layout)]
    return [frozenset().union(*plentiful)] if plentiful else list(present.values())


def _are_plenty(count: int, mark: Pairwise, layout: Layout) -> bool:
    size = layout.size
    pairs = [(low, high) for high in range(1, size + 1) for low in range(1, high)]
    share = sum(mark.allows(low, high, size) for low, high in pairs) / len(pairs)
    return count >= PLENTY_SHARE * share * len(list(neighbouring_pairs(layout)))


def has_rival_caption(givens: Digits, rules: Rules) -> bool:
    """Whether the puzzle was solved by supposing that all marks are shown, and another caption solves it too."""
    drawn = [each for each in stated(rules) if not isinstance(each, _ALL_SHOWN)]
    if len(drawn) == len(stated(rules)):
        return False
    return any(not issubclass(CONSTRAINTS[name], _ALL_SHOWN) for name in sound_rules(givens, with_only(rules, drawn)))
