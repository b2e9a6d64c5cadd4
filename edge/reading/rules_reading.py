"""From a page's markings to the rules that it may have, each with its chance."""

from dataclasses import dataclass, replace

from edge.contract.grid import SumRepair
from edge.puzzle.layout import PuzzleError, Symbols
from edge.puzzle.rules import Box, Rules
from edge.puzzle.variants import Plan, rules_for, with_constraints
from edge.puzzle.variants.base import Announcement, box_shapes
from edge.vision.markings.cages.read import CageFindings, read_cages
from edge.vision.markings.houses import box_chances, kind_chances, kinds_announced_by
from edge.vision.markings.odd_shading import odd_shading
from edge.vision.markings.page import Markings
from edge.vision.markings.regions import UnclearRegionsError, irregular_regions
from edge.vision.markings.unknown import ARITHMETIC_CAGES, drawn_marks

UNCLEAR_BOXES_CHANCE = 0.93  # Where borders are unclear. A jigsaw's digits seldom have one solution in boxes.


@dataclass(frozen=True)
class Candidate:
    rules: Rules
    chance: float  # That these are the page's rules, going by the markings alone.
    sum_repairs: tuple[SumRepair, ...] = ()


@dataclass(frozen=True)
class RulesReading:
    candidates: list[Candidate]  # Likeliest first. What their chances lack of 1 belongs to rules that are not listed.
    shown: Rules  # The likeliest; or, with no candidates, the best that can be shown to a person.
    obstacle: str | None = None  # The reason code, if no candidate solves the puzzle.
    unknown_marks: tuple[str, ...] = ()  # In words, such as "dots between cells".
    unknown_chance: float = 0  # That these marks state a rule.
    doubtful: tuple[int, ...] = ()  # Cells whose cage or sum is unsure.

    def has_same_choices(self, other: "RulesReading") -> bool:
        return (self.candidates, self.obstacle) == (other.candidates, other.obstacle)


def read_rules(markings: Markings, symbols: Symbols, thorough: bool = False) -> RulesReading:
    """Ask again with `thorough` when the digits give no single solution: that looks for what a glance may miss."""
    plan = Plan(len(symbols), symbols=symbols)
    if markings.gaps:
        return _reading([Candidate(_outlined(markings, plan), 1)])
    reading = _read_houses(markings, plan)
    if not (thorough or markings.is_busy):
        return reading
    marks = drawn_marks(markings, markings.close_look)
    is_other_puzzle = ARITHMETIC_CAGES in marks or (plan.size > Plan().size and not box_chances(markings))
    cages = None if is_other_puzzle else read_cages(markings)
    if cages is None or not (cages.has_sums or thorough):
        return _with_marks(reading, marks | (odd_shading(markings, reading.shown) if thorough else {}))
    # Cages with no lines of their own are shown by heavy borders or colours, which then show no houses.
    own_houses = reading.candidates if cages.has_lines and _has_own_houses(reading.shown) else []
    return _with_marks(_caged(markings, plan, cages, own_houses), marks)


def _read_houses(markings: Markings, plan: Plan) -> RulesReading:
    boxes = box_chances(markings)
    try:
        regions = irregular_regions(markings, next(iter(boxes), None))
    except UnclearRegionsError:
        fallback = _boxed(markings, plan, boxes, UNCLEAR_BOXES_CHANCE) if plan.size == Plan().size else []
        return RulesReading(fallback, _plain(plan), "regions_unclear")
    if regions:
        return _reading([Candidate(_rules("borders", replace(plan, regions=regions)), 1)])
    return _reading(_boxed(markings, plan, boxes, 1)) if boxes else RulesReading([], _plain(plan), "no_boxes")


def _boxed(markings: Markings, plan: Plan, boxes: dict[Box, float], chance: float) -> list[Candidate]:
    kinds = kind_chances(markings, plan)
    return [
        Candidate(rules_for(kind, replace(plan, box=box)), chance * box_chance * kind_chance)
        for box, box_chance in boxes.items()
        for kind, kind_chance in kinds.items()
    ]


def _has_own_houses(rules: Rules) -> bool:
    return rules.box is None or bool(rules.houses_of_role("extra"))


def _caged(markings: Markings, plan: Plan, cages: CageFindings, own_houses: list[Candidate]) -> RulesReading:
    boxes = box_chances(markings)
    candidates = [
        Candidate(with_constraints(houses.rules, each.cages), houses.chance * each.chance, each.repairs)
        for houses in own_houses
        for each in cages.readings
    ] or [
        Candidate(_rules("cages", replace(plan, box=box, cages=each.cages)), box_chance * each.chance, each.repairs)
        for box, box_chance in boxes.items()
        for each in cages.readings
    ]
    obstacle = "sums_too_small" if cages.is_far else "cages_unclear"
    if candidates:
        is_unsure = cages.is_far or cages.doubtful
        return replace(_reading(candidates), obstacle=obstacle if is_unsure else None, doubtful=cages.doubtful)
    if not boxes:
        return _with_marks(RulesReading([], _plain(plan), "no_boxes"), {"cages without boxes": cages.is_divided})
    return RulesReading([], _plain(plan), obstacle, doubtful=cages.doubtful)


def _with_marks(reading: RulesReading, marks: dict[str, float]) -> RulesReading:
    """Faint signs of other marks are left out beside plain ones."""
    if not (surest := max(marks.values(), default=0)):
        return reading
    named = tuple(words for words in sorted(marks, key=marks.__getitem__, reverse=True) if marks[words] > surest / 3)
    return replace(reading, unknown_marks=named, unknown_chance=float(surest))


def _reading(candidates: list[Candidate]) -> RulesReading:
    ranked = sorted(candidates, key=lambda candidate: -candidate.chance)
    return RulesReading(ranked, ranked[0].rules)


def _rules(announcement: Announcement, plan: Plan) -> Rules:
    return rules_for(kinds_announced_by(announcement, plan.size)[0], plan)


def _plain(plan: Plan) -> Rules:
    """Something to show the digits in, when the rules cannot be read. A size with no boxes gets rows for regions."""
    if box_shapes(plan.size):
        return _rules("nothing", plan)
    return _rules("borders", replace(plan, regions=tuple(cell // plan.size for cell in range(plan.size**2))))


def _outlined(markings: Markings, plan: Plan) -> Rules:
    for kind in kinds_announced_by("outline", plan.size):
        if (rules := rules_for(kind, plan)).layout.gaps == markings.gaps:
            return rules
    raise PuzzleError("no kind of Sudoku has this outline")
