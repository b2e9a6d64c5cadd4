from functools import cache

import msgspec
import pytest
from msgspec.structs import replace

from edge.contract.grid import Cell, Correction, GridCage, GridConstraint, Repair
from edge.contract.puzzles import with_grids
from edge.contract.result import Result
from edge.puzzle.constraints import constraint_for
from edge.puzzle.generator import generate
from edge.puzzle.grids import new_grid, settle
from edge.puzzle.layout import alphabets, with_digits
from edge.puzzle.offers import with_offer
from edge.puzzle.variants import Plan
from edge.reading.correction import correct
from edge.reading.results import refused
from tests.support.puzzles import needing


@cache
def made(kind="classic", size=9):
    return generate(kind, 0, "easy", Plan(size))


PUZZLE = made()
GIVENS = [cell for cell, digit in enumerate(PUZZLE.givens) if digit]
GIVEN = GIVENS[0]
EMPTY = PUZZLE.givens.index(0)


def grid_of(puzzle=PUZZLE, givens=None, **changes):
    grid = settle(new_grid(puzzle.rules, givens or puzzle.givens))
    return replace(grid, **{"confidence": [0.9] * len(puzzle.givens)} | changes)


def result_of(*grids):
    return with_grids(Result(status="no_grid"), grids or [grid_of()])


def stored(result):
    return msgspec.json.decode(result.to_json(), type=Result)


def say(cell, digit=None, role="given", puzzle=PUZZLE):
    place = Cell.at(cell, puzzle.rules.layout.columns)
    return Correction(place.row, place.col, puzzle.solution[cell] if digit is None else digit, role)


def other_than(cell):
    return PUZZLE.solution[cell] % 9 + 1


def test_a_misreading_is_put_right():
    place = Cell.at(GIVEN)
    misread = with_digits(PUZZLE.givens, [(GIVEN, other_than(GIVEN))])
    before = grid_of(givens=misread, doubtful=[place], repairs=[Repair(place.row, place.col, 1, 2)])
    fixed = correct(result_of(refused(before, "unclear")), [say(GIVEN)])
    (grid,) = fixed.grids
    assert (fixed.status, fixed.reason, grid.solution) == ("solved", None, grid_of().solution)
    assert (grid.doubtful, grid.conflicts, grid.repairs, grid.confidence[GIVEN]) == ([], [], [], 1)


def test_a_wrong_correction_is_believed_not_repaired():
    fixed = correct(result_of(), [say(EMPTY, other_than(EMPTY))])
    assert (fixed.status, fixed.puzzles[0].solution) == ("invalid", None)


def test_an_entry_is_checked_and_can_be_cleared():
    marked = correct(result_of(), [say(EMPTY, other_than(EMPTY), "entry")])
    assert (marked.status, marked.grids[0].mistakes) == ("solved", [Cell.at(EMPTY)])
    cleared = correct(marked, [say(EMPTY, 0)]).grids[0]
    assert (cleared.entries, cleared.mistakes) == (grid_of().entries, [])


def test_a_cell_is_corrected_by_its_symbol_in_either_case():
    letters = generate("classic", 0, "easy", Plan(6, symbols=alphabets(6)[-1]))
    cell = letters.givens.index(0)
    symbol = letters.rules.layout.symbol(letters.solution[cell])
    fixed = correct(result_of(grid_of(letters)), [Correction(cell // 6 + 1, cell % 6 + 1, symbol=symbol.lower())])
    assert fixed.status == "solved"
    assert " ".join(fixed.grids[0].givens).split()[cell] == symbol


def test_one_correction_does_not_vouch_for_other_doubtful_givens():
    unsure = refused(grid_of(doubtful=[Cell.at(cell) for cell in GIVENS[:22]]), "unclear")
    partly = correct(result_of(unsure), [say(GIVEN)])
    assert (partly.status, partly.grids[0].solution) == ("unreadable", None)
    assert "confirm or correct" in partly.reason
    assert correct(partly, [say(cell) for cell in GIVENS[1:22]]).grids[0].solution == grid_of().solution


@pytest.mark.parametrize("kind", ["classic", "jigsaw", "killer"])
@pytest.mark.parametrize("doubts", [0, 1])
def test_a_correction_that_changes_nothing_lifts_no_refusal(kind, doubts):
    puzzle = made(kind)
    covered = result_of(refused(grid_of(puzzle, doubtful=[Cell(9, 9)] * doubts), "covered"))
    restated = [say(0, puzzle.givens[0], puzzle=puzzle)]
    assert correct(covered, []) == covered
    assert correct(covered, restated, kind=kind, cages=covered.grids[0].cages[:1]) == covered


def test_a_covered_jigsaw_stays_refused_through_other_kinds_until_the_cell_is_vouched_for():
    jigsaw = made("jigsaw")
    hidden = jigsaw.givens.index(0)
    covered = result_of(refused(grid_of(jigsaw, doubtful=[Cell.at(hidden)]), "covered"))
    back = correct(correct(covered, [], kind="classic"), [], kind="jigsaw")
    assert back.status == "unreadable"
    assert correct(back, [say(hidden, 0)]).status == "solved"


@pytest.mark.parametrize("code", ["covered", "unclear", "regions_unclear"])
def test_an_entry_lifts_no_refusal(code):
    assert correct(result_of(refused(grid_of(), code)), [say(EMPTY, role="entry")]).reason_code == code


def test_a_wrong_sum_put_back_does_not_lift_unknown_rules():
    marked = result_of(refused(grid_of(made("killer"), unchecked_marks=["dots"]), "unknown_rules"))
    cage = marked.grids[0].cages[0]
    spoilt = correct(marked, [], cages=[replace(cage, sum=cage.sum + (1 if cage.sum < 9 else -1))])
    assert correct(spoilt, [], cages=[cage]).reason_code == "unknown_rules"


def test_a_cage_does_not_vouch_for_an_entry_that_was_read_with_the_solutions_help():
    killer = made("killer")
    cell = killer.givens.index(0)
    entries = killer.rules.layout.to_rows(with_digits(killer.rules.layout.blank, [(cell, killer.solution[cell])]))
    before = result_of(grid_of(killer, entries=entries, doubtful=[Cell.at(cell)]))
    assert correct(before, [], cages=before.grids[0].cages).grids[0].doubtful == [Cell.at(cell)]


def test_part_of_a_larger_puzzle_is_never_solved():
    assert correct(result_of(refused(grid_of(), "part_only")), [say(EMPTY)]).reason_code == "part_only"


def test_the_kind_can_be_overruled():
    diagonal = made("diagonal")
    plain = settle(new_grid(PUZZLE.rules, diagonal.givens))
    fixed = correct(result_of(replace(plain, offered_kind="diagonal")), [], kind="diagonal").grids[0]
    assert (fixed.kind, fixed.solution, fixed.offered_kind) == ("diagonal", grid_of(diagonal).solution, None)


def test_naming_the_kind_accepts_unknown_marks_only_where_the_digits_settle_it():
    def marked(givens):
        return result_of(refused(grid_of(givens=givens, unchecked_marks=["dots"]), "unknown_rules"))

    assert correct(marked(PUZZLE.givens), [say(EMPTY)]).reason_code == "unknown_rules"
    accepted = correct(marked(PUZZLE.givens), [], kind="classic")
    assert (accepted.status, accepted.grids[0].unchecked_marks) == ("solved", ["dots"])
    sparse = with_digits(PUZZLE.givens, ((cell, 0) for cell in GIVENS[::2]))
    assert correct(marked(sparse), [], kind="classic").reason_code == "unknown_rules"


@pytest.mark.parametrize("kind", ["jigsaw", "killer"])
def test_regions_and_cages_survive_a_change_of_kind_and_the_store(kind):
    before = result_of(grid_of(made(kind)))
    plain = stored(correct(before, [], kind="classic"))
    assert (plain.grids[0].regions, plain.grids[0].cages, plain.grids[0].box) == (None, [], (3, 3))
    assert correct(plain, [], kind=kind) == before


def test_two_wrong_sums_are_mended_one_after_the_other():
    right = grid_of(made("killer"))
    first, second, *rest = right.cages
    misread = refused(replace(right, cages=[replace(first, sum=1), replace(second, sum=1), *rest]), "cages_unclear")
    half = correct(result_of(misread), [], cages=[GridCage(first.sum, first.cells[-1:])])
    assert (half.status, half.grids[0].cages[0]) == ("unreadable", first)
    assert correct(half, [], cages=[second]).grids[0] == right


def test_a_cage_takes_its_cells_from_its_neighbours():
    right = grid_of(made("killer"))
    first, second, *rest = right.cages
    joined = refused(replace(right, cages=[GridCage(second.sum, first.cells + second.cells), *rest]), "cages_unclear")
    assert correct(result_of(joined), [], cages=[first]).grids[0] == right


def test_only_the_chosen_grid_changes():
    fixed = correct(result_of(grid_of(), grid_of()), [say(EMPTY, other_than(EMPTY))], grid=1)
    assert [fixed.status, *(grid.status for grid in fixed.grids)] == ["solved", "solved", "invalid"]


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"result": Result(status="no_grid")}, "no puzzle in this result"),
        ({"grid": 1}, "no puzzle 1"),
        ({"grid": -1}, "no puzzle -1"),
        ({"corrections": [Correction(10, 1, 1)]}, "no cell at row 10"),
        ({"corrections": [Correction(1, 1, 10)]}, "from 1 to 9"),
        ({"corrections": [Correction(1, 1, symbol="Q")]}, "not one of 1 to 9"),
        ({"kind": "jigsaw"}, "needs its regions"),
        ({"kind": "killer"}, "needs its cages"),
        ({"kind": "samurai"}, "shape of a samurai"),
        ({"constraints": [GridConstraint("zipper")]}, "no rule 'zipper'"),
        ({"constraints": [GridConstraint("odd", [Cell(10, 1)])]}, "leaves the grid"),
        ({"remove": [GridConstraint("odd", [Cell(1, 1)])]}, "no odd at row 1, column 1 to remove"),
        ({"kind": "kakuro"}, "must be one of"),
        ({"kind": "killer", "cages": [GridCage(30, [Cell(1, 1), Cell(1, 2)])]}, "cannot add up to 30"),
    ],
)
def test_impossible_requests_are_explained(asked, cause):
    with pytest.raises(ValueError, match=cause):
        correct(**{"result": result_of(), "corrections": []} | asked)


def mark(rule, *cells, values=()):
    return GridConstraint(rule, [Cell.at(cell) for cell in cells], list(values))


def listed(result):
    return [(each.rule, [cell.index_in(9) for cell in each.cells], each.values) for each in result.grids[0].constraints]


def test_an_offered_rule_is_accepted_and_taken_back():
    puzzle = needing(constraint_for("anti-knight"))
    plain = result_of(with_offer(settle(new_grid(PUZZLE.rules, puzzle.givens))))
    accepted = correct(plain, [], constraints=[mark(plain.grids[0].offered_rule)])
    assert accepted.grids[0] == settle(new_grid(puzzle.rules, puzzle.givens))
    assert correct(stored(accepted), [], remove=[mark("anti-knight")]) == plain


def test_constraints_are_added_mended_and_removed():
    before = result_of(grid_of())
    low, high = sorted([0, 1], key=PUZZLE.solution.__getitem__)
    gap = PUZZLE.solution[high] - PUZZLE.solution[low]
    wrong = correct(
        before, [], constraints=[mark("thermometer", high, low), mark("white-dot", 0, 1, values=[gap % 8 + 1])]
    )
    assert (wrong.status, wrong.grids[0].kind, wrong.puzzles) == ("invalid", "variant", [])
    mended = correct(wrong, [], constraints=[mark("thermometer", low, high), mark("white-dot", 1, 0, values=[gap])])
    assert (mended.status, listed(mended)[0], len(listed(mended))) == ("solved", ("thermometer", [low, high], []), 2)
    assert correct(mended, [], remove=[mark("thermometer", high), mark("white-dot")]) == before


@pytest.mark.parametrize("kind", ["classic", "diagonal", "jigsaw", "samurai"])
def test_a_cage_goes_on_any_grid_and_comes_off_again(kind):
    puzzle = made(kind)
    before = result_of(grid_of(puzzle))
    total = puzzle.solution[0] + puzzle.solution[1]
    caged = correct(before, [], cages=[GridCage(total, [Cell(1, 1), Cell(1, 2)])])
    assert (caged.status, caged.grids[0].kind) == ("solved", "killer" if kind == "classic" else "variant")
    assert caged == correct(before, [], constraints=[mark("cage", 0, 1, values=[total])])
    assert correct(caged, [], remove=[mark("cage", 1)]) == before


def test_entering_the_marks_lifts_their_refusal_once_they_settle_the_puzzle():
    puzzle = needing(
        constraint_for("thermometer", [0, 1, 2, 11, 20, 29]), constraint_for("thermometer", [40, 41, 42, 51, 60])
    )
    marks = [mark(each.rule, *each.cells) for each in puzzle.rules.constraints]
    seen = result_of(
        refused(replace(new_grid(PUZZLE.rules, puzzle.givens), unchecked_marks=["lines"]), "unknown_rules")
    )
    half = correct(seen, [], constraints=marks[:1])
    assert half.reason_code == "unknown_rules"
    assert correct(half, [], constraints=marks[1:]).grids[0].solution == puzzle.rules.layout.to_rows(puzzle.solution)


def test_a_change_of_kind_keeps_the_marks_and_replaces_the_houses():
    odd = next(cell for cell, digit in enumerate(PUZZLE.solution) if digit % 2)
    marked = correct(result_of(grid_of()), [], constraints=[mark("odd", odd)])
    crossed = correct(marked, [], kind="diagonal")
    assert [rule for rule, *_ in listed(crossed)] == ["odd", "falling-diagonal", "rising-diagonal"]
    assert correct(crossed, [], kind="classic") == marked
