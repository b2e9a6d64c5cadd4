"""Makes puzzles that have exactly one solution. The same arguments give the same puzzle."""

from dataclasses import dataclass, replace
from random import Random

from edge.puzzle.difficulty import DIFFICULTIES, GENTLE_SHARE, GENTLE_SHARE_WITH_CLUES, Difficulty, difficulty, worked
from edge.puzzle.layout import Digits, PuzzleError, with_digits
from edge.puzzle.rules import Rules
from edge.puzzle.setting import MARKED_KINDS, MarkedKind
from edge.puzzle.solver import Outcome, solve
from edge.puzzle.techniques.position import Position
from edge.puzzle.techniques.tables import union
from edge.puzzle.variants import VARIANTS, Plan, Variant, rules_for, with_constraints

# The least share of the cells that is given. A nearly bare grid is never easy to a person.
FEWEST_GIVENS = {"gentle": GENTLE_SHARE, "easy": 0.41, "medium": 0.29, "hard": 0.27, "expert": 0.2}
FEWEST_GIVENS_WITH_MARKS = {"gentle": GENTLE_SHARE_WITH_CLUES, "easy": 0.25, "medium": 0.15, "hard": 0.04, "expert": 0}
HARDEST_WITH_MARKS = 4.4  # The rating of an XYZ-wing. No chain is needed.
GUESSES_PER_CELL = 4  # A search that takes more is dropped: starting again is quicker than finishing it.
CAGE_LAYOUTS_TO_TRY = 8  # For one that needs no givens.
CELLS_TO_TRY = 8000  # Attempts at the wanted level end when they have covered so many cells.
_USUAL_PLAN = Plan()

KINDS = {name: kind.title for name, kind in VARIANTS.items()} | {
    name: kind.title for name, kind in MARKED_KINDS.items()
}
"""What `generate` makes, with the title of each."""


@dataclass(frozen=True)
class Generated:
    givens: Digits
    solution: Digits
    rules: Rules
    difficulty: Difficulty
    kind: str = "classic"  # Its name in `KINDS`. The rules of a kind with marks are just called a variant.


def generate(kind: str = "classic", seed: int = 0, level: Difficulty = "easy", plan: Plan = _USUAL_PLAN) -> Generated:
    """A puzzle of this level; or of the nearest one found, where it is as rare as a hard 4 x 4. Raises PuzzleError."""
    if level not in DIFFICULTIES:
        raise PuzzleError(f"the difficulty must be one of {', '.join(DIFFICULTIES)}, not {level!r}")
    if kind not in VARIANTS and kind not in MARKED_KINDS:
        raise PuzzleError(f"the kind must be one of {', '.join(KINDS)}, not {kind[:40]!r}")
    random = Random(f"{kind} {level} {seed}")
    made: list[Generated] = []
    while sum(len(puzzle.givens) for puzzle in made) < CELLS_TO_TRY:
        if kind in MARKED_KINDS:
            puzzle = _attempt_with_marks(MARKED_KINDS[kind], plan, level, random)
        else:
            puzzle = _attempt(VARIANTS[kind], plan, level, random)
        if puzzle:
            made.append(replace(puzzle, kind=kind))
            if puzzle.difficulty == level:
                break
    return max(made, key=lambda puzzle: DIFFICULTIES.index(puzzle.difficulty))


def _attempt(variant: Variant, plan: Plan, level: Difficulty, random: Random) -> Generated | None:
    plan = variant.random_plan(plan, random)
    houses_only = variant.rules_without_cages(plan)
    solution = complete(houses_only.layout.blank, houses_only, random)
    if solution is None:
        return None
    hardness = max(DIFFICULTIES.index(level) - 1, 0)  # Gentle cages are easy ones.
    for _ in range(CAGE_LAYOUTS_TO_TRY):
        rules = variant.rules(variant.plan_around(plan, solution, hardness, random))
        if not rules.cages or _is_fit(rules.layout.blank, rules, level):
            break
    givens = (_givens_added if rules.cages else _givens_taken_away)(solution, rules, level, random)
    if _has_idle_houses(givens, rules):
        return None
    return Generated(givens, solution, rules, difficulty(givens, rules))


def _attempt_with_marks(kind: MarkedKind, plan: Plan, level: Difficulty, random: Random) -> Generated | None:
    """None if it could be solved without its marks."""
    plain = rules_for(plan=plan)
    solution = complete(plain.layout.blank, plain, random)
    if solution is None:
        return None
    marks = kind.marks(solution, plain, random)
    marked = with_constraints(plain, marks)
    givens = _givens_taken_away(solution, marked, level, random)
    if level == DIFFICULTIES[-1]:
        givens = _made_fair(givens, solution, marked, random)
    # A mark in one cell says nothing where that cell is given.
    rules = with_constraints(plain, [mark for mark in marks if len(mark.cells) != 1 or not givens[mark.cells[0]]])
    if not rules.constraints or _solve_briefly(givens, plain).status != "ambiguous":
        return None
    return Generated(givens, solution, rules, difficulty(givens, rules))


def complete(digits: Digits, rules: Rules, random: Random) -> Digits | None:
    """A random full grid that keeps these digits, or None if none was found quickly."""
    found = solve(digits, rules, GUESSES_PER_CELL * len(rules.layout.cells), random=random).examples
    return found[0] if found else None


def _givens_taken_away(solution: Digits, rules: Rules, level: Difficulty, random: Random) -> Digits:
    """Blanks opposite cells in pairs while the solution stays unique and the puzzle no harder than asked."""
    layout = rules.layout
    first_half = layout.cells[: (len(layout.cells) + 1) // 2]
    fewest = (FEWEST_GIVENS_WITH_MARKS if rules.constraints else FEWEST_GIVENS)[level] * len(layout.cells)
    givens = solution
    for cell in random.sample(first_half, len(first_half)):
        trial = with_digits(givens, [(cell, 0), (layout.places - 1 - cell, 0)])
        is_bare = layout.places - trial.count(0) < fewest
        # Some marks say so much that the level is reached only with fewer givens still.
        if is_bare and (not rules.constraints or difficulty(givens, rules) == level):
            break
        if _is_fit(trial, rules, level):
            givens = trial
    return givens


def _givens_added(solution: Digits, rules: Rules, level: Difficulty, random: Random) -> Digits:
    """Cages do most of the work, so a digit is given only where they leave a choice or the puzzle is too hard."""
    givens = rules.layout.blank
    while (outcome := _solve_briefly(givens, rules)).status != "solved" or _is_too_hard(givens, rules, level):
        rivals = outcome.examples
        blanks = [cell for cell in rules.layout.cells if not givens[cell]]
        unsettled = [cell for cell in blanks if any(rival[cell] != solution[cell] for rival in rivals)]
        cell = random.choice(unsettled or blanks)
        givens = with_digits(givens, [(cell, solution[cell])])
    return givens


def _made_fair(givens: Digits, solution: Digits, rules: Rules, random: Random) -> Digits:
    """Marks can leave one solution that no person would find. A pair of cells is given wherever patterns run out."""
    position = Position.of(givens, rules, solution)
    while (position := worked(position, HARDEST_WITH_MARKS)[0]).open:
        cell = random.choice(list(position.notes))
        pair = [(each, solution[each]) for each in (cell, rules.layout.places - 1 - cell)]
        givens = with_digits(givens, pair)
        position = position.after(placed=union(1 << position.tables.candidate(*each) for each in pair))
    return givens


def _is_fit(givens: Digits, rules: Rules, level: Difficulty) -> bool:
    """Below expert, the rating has reasoned its way to every digit, which proves that there is one solution."""
    if level == DIFFICULTIES[-1]:
        return _solve_briefly(givens, rules).status == "solved"
    return not _is_too_hard(givens, rules, level)


def _solve_briefly(givens: Digits, rules: Rules) -> Outcome:
    return solve(givens, rules, GUESSES_PER_CELL * len(rules.layout.cells))


def _is_too_hard(givens: Digits, rules: Rules, level: Difficulty) -> bool:
    return level != DIFFICULTIES[-1] and DIFFICULTIES.index(difficulty(givens, rules)) > DIFFICULTIES.index(level)


def _has_idle_houses(givens: Digits, rules: Rules) -> bool:
    """Whether a puzzle with extra houses has one solution without them too."""
    plain = tuple(house for house in rules.houses if house.role != "extra")
    return plain != rules.houses and solve(givens, Rules(rules.kind, rules.layout, plain)).status == "solved"
