"""Every rule against an independent model of it, on the wire, and given wrongly."""

from itertools import combinations, product
from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from edge.contract.grid import Cell, Grid, GridConstraint, GridHouse
from edge.puzzle.constraints import CONSTRAINTS, catalogue, constraint_for, unmarked_rules
from edge.puzzle.grids import constraints_of, new_grid, rules_id, rules_of, settle
from edge.puzzle.layout import PuzzleError, with_digits
from edge.puzzle.links import exports, puzzle_in_link
from edge.puzzle.masks import digits_in, mask_of
from edge.puzzle.offers import with_offer
from edge.puzzle.solver import solve
from edge.puzzle.variants import Plan, rules_for, stated, with_constraints, with_only
from tests.puzzle.mixes import SHAPES, mix
from tests.puzzle.sat_model import are_kept, first_two_solutions
from tests.support.puzzles import EVERY_SHAPE, generated, needing

CLASSIC = rules_for()
BLANK = CLASSIC.layout.blank
every_rule = pytest.mark.parametrize("name", CONSTRAINTS)


@every_rule
def test_the_solver_agrees_with_a_sat_model(name):
    verdicts = set()
    for seed in range(len(SHAPES)):
        plain, constraints, solution = made = mix(name, seed)
        random = Random(seed)
        for share, is_spoilt in ((0.2, False), (0.5, False), (0.25, True)):
            givens = tuple(digit * (random.random() < share) for digit in solution)
            if is_spoilt:
                givens = with_digits(givens, [(random.choice(plain.layout.cells), random.randint(1, 4))])
            expected = first_two_solutions(givens, plain, constraints)
            outcome = solve(givens, made.rules)
            assert outcome.status == ("invalid", "solved", "ambiguous")[len(expected)]
            assert outcome.solution == (expected[0] if len(expected) == 1 else None)
            assert all(are_kept(constraints, plain, example) for example in outcome.examples)
            verdicts.update(outcome.status for each in constraints if each.rule == name)
    assert len(verdicts) > 1


@pytest.mark.parametrize(
    "name", [name for name, rule in CONSTRAINTS.items() if rule.placing not in ("nowhere", "cell")]
)
def test_narrowing_loses_no_way_to_fill_the_cells(name):
    random = Random(name)
    for seed in range(len(SHAPES)):
        plain, constraints, solution = made = mix(name, seed)
        rules = made.rules
        for part in [each for each in constraints if each.rule == name and name != "extra-region"] * 4:
            cells = part.cells
            masks = [mask_of(solution[cell], *random.sample(range(1, plain.layout.size + 1), 2)) for cell in cells]
            narrowed = part.narrow(masks, rules)
            for way in product(*map(digits_in, masks)):
                digits = with_digits(plain.layout.blank, zip(cells, way, strict=True))
                if any(
                    digits[one] == digits[other] for one, other in combinations(cells, 2) if one in rules.peers[other]
                ):
                    continue
                is_kept = are_kept([part], plain, digits)
                assert is_kept != bool(part.broken_by(digits, rules))
                if is_kept:
                    assert all(mask & mask_of(digit) for mask, digit in zip(narrowed, way, strict=True))
                    assert set(digits_in(part.required(narrowed, rules))) <= set(way)


@every_rule
def test_rules_come_back_from_the_wire_and_from_a_link(name):
    for seed in (0, 1, 2):
        rules = mix(name, seed).rules
        grid = msgspec.json.decode(msgspec.json.encode(new_grid(rules, rules.layout.blank)), type=Grid)
        assert rules_of(replace(grid, kind="anything")) == rules
        assert all(each.words and bool(each.shapes) >= bool(each.cells) for each in grid.constraints)
        assert all(-1 <= at <= grid.rows + 1 for shape in grid.shapes for point in shape.points for at in point)
        assert puzzle_in_link(exports(grid)["sudokupad"]) == (rules, rules.layout.blank, rules.layout.blank, ())


@pytest.mark.parametrize(("kind", "size"), EVERY_SHAPE)
def test_every_kind_is_rebuilt_from_its_houses_and_mixes_with_constraints(kind, size):
    puzzle = generated(kind, size=size)
    grid = new_grid(puzzle.rules, puzzle.givens)
    rebuilt = rules_of(replace(grid, kind="", houses=grid.houses[::-1]))
    assert (rebuilt.kind, rebuilt.houses, rebuilt.id) == (kind, puzzle.rules.houses, puzzle.rules.id)
    sign = constraint_for("inequality", sorted([0, 1], key=puzzle.solution.__getitem__))
    mixed = with_constraints(puzzle.rules, [sign])
    assert (mixed.kind, solve(puzzle.givens, mixed).solution) == ("variant", puzzle.solution)
    assert puzzle_in_link(exports(new_grid(mixed, puzzle.givens))["sudokupad"])[:2] == (mixed, puzzle.givens)
    assert with_only(mixed, [each for each in stated(mixed) if each != sign]).houses == puzzle.rules.houses


def test_the_id_goes_by_content_alone():
    def made(*listed):
        return rules_id(new_grid(with_constraints(CLASSIC, [constraint_for(*each) for each in listed]), BLANK))

    thermometer = ("thermometer", [0, 1, 2])
    assert made(thermometer, ("white-dot", [9, 10])) == made(("White Dot", [10, 9], [1]), thermometer, thermometer)
    assert made(("falling-diagonal",), ("rising-diagonal",)) == rules_for("diagonal").id
    others = [(), [thermometer], [("thermometer", [2, 1, 0])], [("renban", [0, 1, 2])], [("cage", [0, 1, 2], [7])]]
    assert len({made(*listed) for listed in others}) == len(others)


def test_a_clash_names_only_its_own_cells():
    rules = with_constraints(CLASSIC, [constraint_for("thermometer", [0, 1, 2, 3]), constraint_for("anti-knight")])
    assert solve(with_digits(BLANK, [(0, 1), (1, 5), (2, 4)]), rules).conflicts == [1, 2]
    assert solve(with_digits(BLANK, [(40, 5), (51, 5)]), rules).conflicts == [40, 51]


def test_only_cages_and_houses_allow_arguing_from_uniqueness():
    allowed = {name for name, rule in CONSTRAINTS.items() if rule.allows_uniqueness}
    assert allowed == {
        "cage",
        "cage-without-sum",
        "extra-region",
        "disjoint-groups",
        "falling-diagonal",
        "rising-diagonal",
    }


def test_the_catalogue_says_which_rules_a_name_alone_states():
    assert [each.rule for each in catalogue() if each.placing == "nowhere"] == unmarked_rules()
    assert all(each.how and bool(each.values_are) == bool(each.most_values) for each in catalogue())


@pytest.mark.parametrize(
    ("name", "size"), [("anti-knight", 9), ("anti-king", 9), ("non-consecutive", 6), ("disjoint-groups", 9)]
)
def test_the_one_rule_that_makes_a_grid_sound_is_offered(name, size):
    givens = needing(constraint_for(name), size=size).givens
    grid = with_offer(settle(new_grid(rules_for("classic", Plan(size)), givens)))
    assert (grid.status, grid.solution, grid.offered_rule) == ("ambiguous", None, name)
    assert CONSTRAINTS[name].statement in grid.reason


def test_no_rule_is_offered_where_none_or_several_would_do():
    givens = generated().givens
    assert with_offer(settle(new_grid(CLASSIC, BLANK[:30] + givens[30:]))).offered_rule is None
    each_rule = [with_constraints(CLASSIC, [constraint_for(name)]) for name in ("anti-knight", "anti-king")]
    givens = solve(BLANK, with_constraints(each_rule[0], each_rule[1].constraints)).examples[0]
    for cell in range(81):
        fewer = with_digits(givens, [(cell, 0)])
        if all(solve(fewer, rules).solution for rules in each_rule):
            givens = fewer
    grid = with_offer(settle(new_grid(CLASSIC, givens)))
    assert (grid.status, grid.offered_rule) == ("ambiguous", None)


def listed(rule, places="", *values):
    return GridConstraint(rule, [Cell(int(place[:-1]), int(place[-1])) for place in places.split()], list(values))


@pytest.mark.parametrize(
    ("constraints", "cause"),
    [
        ([listed("thermometer", "91 101")], "thermometer at row 9, column 1 leaves the grid.*row 10"),
        ([listed("zipper", "11 12")], "no rule 'zipper'.*thermometer"),
        ([listed("odd", "11")] * 10_000, "10,000 constraints"),
        ([listed("palindrome", "11 12 13 14 15 16")] * 1000, "6,000 cells"),
        ([listed("thermometer")], "thermometer needs two cells or more"),
        ([listed("renban", "11 12 11")], "has row 1, column 1 twice"),
        ([listed("thermometer", "11 12 13 14 15 16 17 18 19 29")], "10 cells, but there are only 9"),
        ([listed("white-dot", "19 21")], "white dot at row 1, column 9 needs two cells that share a side"),
        ([listed("white-dot", "11 12", 9)], "cannot have the number 9"),
        ([listed("xv", "11 12")], "needs 10 for an X or 5 for a V"),
        ([listed("xv", "11 12", 7)], "needs 10 for an X or 5 for a V"),
        ([listed("odd", "11", 3)], "takes no `values`"),
        ([listed("quadruple", "19 21 29 31", 1)], "four cells around a corner"),
        ([listed("sandwich", "11 12", 5)], "all the cells of one row or column"),
        ([listed("sandwich", "11 12 13 14 15 16 17 18 19", total) for total in (5, 7)], "row 1 has two sums: 5 and 7"),
        ([listed("little-killer", "22 33", 5)], "from its clue to the far edge"),
        ([listed("little-killer", "12 21", 10**30)], "it takes 2 to 18"),
        ([listed("two-digit-arrow", "11 22 33")], "needs a pill"),
        ([listed("region-sum-line", "11 12")], "never leaves its region"),
        ([listed("extra-region", "11 12")], "needs 9 cells, not 2"),
        ([listed("anti-knight", "11")], "needs no cells"),
        ([listed("cage", "11 12")], "needs its sum"),
        ([listed("cage", "11 12", 3), listed("cage", "12 13", 4)], "cages overlap"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_constraint_is_named(constraints, cause):
    with pytest.raises(PuzzleError, match=cause):
        with_constraints(CLASSIC, constraints_of(constraints, CLASSIC.layout))


def test_bad_houses_are_named():
    grid = new_grid(CLASSIC, BLANK)
    with pytest.raises(PuzzleError, match="house 28 of `houses` needs 9 different cells"):
        rules_of(replace(grid, houses=[*grid.houses, GridHouse("extra", (0, 1, 2, 3, 4, 5, 6, 7, 81))]))
    with pytest.raises(PuzzleError, match="no row for row 1, column 1"):
        rules_of(replace(grid, houses=grid.houses[1:]))
