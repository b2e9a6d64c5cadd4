"""A puzzle may state a rule only in its caption. Such a rule is offered to the person, and never picked for them."""

from msgspec.structs import replace

from edge.contract.grid import Grid
from edge.puzzle.constraints import CONSTRAINTS, unmarked_rules
from edge.puzzle.grids import rules_of
from edge.puzzle.layout import Digits, PuzzleError
from edge.puzzle.rules import Rules
from edge.puzzle.solver import solve
from edge.puzzle.variants import with_constraints

GUESSES_FOR_EACH = 8000  # Real variants with few givens take up to 6,000.
SECONDS_FOR_EACH = 2.0


def with_offer(grid: Grid) -> Grid:
    """An ambiguous grid with its `offered_rule` and a reason that names it, if it has one. Others stay as they are."""
    if grid.status != "ambiguous" or grid.offered_kind:
        return grid
    rules = rules_of(grid)
    name = offered_rule(rules.layout.from_rows(grid.givens), rules)
    if name is None:
        return grid
    offer = f"it has one solution with the rule {name}. If the puzzle says this, add that rule"
    return replace(grid, offered_rule=name, reason=f"Ambiguous as it stands; {offer}: {CONSTRAINTS[name].statement}")


def offered_rule(givens: Digits, rules: Rules) -> str | None:
    """The rule without marks under which an ambiguous puzzle has one solution, if exactly one rule does that."""
    sound = sound_rules(givens, rules)
    return sound[0] if len(sound) == 1 else None


def sound_rules(givens: Digits, rules: Rules) -> list[str]:
    """Each rule without marks under which an ambiguous puzzle has one solution."""
    if not rules.constraints and sum(map(bool, givens)) < rules.layout.size - 1:
        return []  # Hardly a puzzle is this bare, and bare grids are the slowest to try.
    sound = []
    for name in unmarked_rules():
        rule = CONSTRAINTS[name]()
        if rule in rules.constraints or not rule.is_offered(rules):
            continue
        try:
            stricter = with_constraints(rules, [rule])
        except PuzzleError:  # Disjoint groups need boxes.
            continue
        if not stricter.conflicts(givens) and solve(givens, stricter, GUESSES_FOR_EACH, SECONDS_FOR_EACH).solution:
            sound.append(name)
    return sound
