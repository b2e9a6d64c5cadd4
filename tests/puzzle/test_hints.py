import re
from dataclasses import replace as changed

import msgspec
import pytest
from msgspec.structs import replace

from edge.contract.grid import Cell
from edge.contract.hint import LONGEST_SLIDE, title_of
from edge.puzzle.difficulty import DIFFICULTIES, difficulty, level_of
from edge.puzzle.generator import generate
from edge.puzzle.grids import new_grid
from edge.puzzle.hints import at_slide, at_stage, hint_key, next_hint
from edge.puzzle.hints.coach import all_steps, coaching
from edge.puzzle.hints.path import to_next_digit, to_the_end
from edge.puzzle.layout import alphabets, with_digits
from edge.puzzle.links import exports, puzzle_in_link
from edge.puzzle.rules import Cage, House
from edge.puzzle.techniques.cages import InniesAndOuties
from edge.puzzle.techniques.ladder import LADDER
from edge.puzzle.techniques.position import Effort, Position
from edge.puzzle.techniques.uniqueness import RectangleWithOneWayOut
from edge.puzzle.techniques.words import Words
from edge.puzzle.variants import VARIANTS, Plan, rules_for
from tests.puzzle.test_new_kind import Asterisk
from tests.support.puzzles import EVERY_SHAPE, generated, known_grid

HARD_ONES = [(kind, 9, "expert") for kind in ("classic", "jigsaw", "diagonal", "windoku", "killer")]
CASES = [*((kind, size, "easy") for kind, size in EVERY_SHAPE), *HARD_ONES, ("killer", 9, "medium")]


def start_of(puzzle):
    return Position.of(puzzle.givens, puzzle.rules, puzzle.solution)


def blanks(puzzle):
    return [cell for cell in puzzle.rules.layout.cells if not puzzle.givens[cell]]


def with_entries(puzzle, entries, **changes):
    return known_grid(puzzle, entries=with_digits(puzzle.rules.layout.blank, entries), **changes)


def hints_of(puzzle, most=100):
    """The hints of a player who writes each hinted digit."""
    layout = puzzle.rules.layout
    grid = known_grid(puzzle)
    entries = layout.blank
    for _ in blanks(puzzle)[:most]:
        hint = next_hint(replace(grid, entries=layout.to_rows(entries)))
        yield hint
        entries = with_digits(entries, [(hint.place.index_in(layout.columns), hint.place.digit)])


def assert_follows_from_what_is_shown(position, steps):
    """Each step can be found again on a board that has lost only the candidates that the steps before it name."""
    for step in steps:
        aimed = changed(position, effort=Effort(solution=~step.removes))
        namesakes = [technique for technique in LADDER if technique.name == step.technique.name]
        missing = step.places or step.removes
        for found in (found for technique in namesakes for found in technique.find(aimed)):
            missing &= ~(found.places if step.places else found.removes)
            if not missing:
                break
        assert not missing, step.technique.name
        position = position.after(step.removes, step.places)


@pytest.mark.parametrize(("kind", "size", "level"), CASES)
def test_the_way_to_the_end_is_sound_and_complete(kind, size, level):
    puzzle = generated(kind, 0, level, size)
    steps = all_steps(known_grid(puzzle))
    columns = puzzle.rules.layout.columns
    placed = [(step.place.index_in(columns), step.place.digit) for step in steps if step.place]
    assert with_digits(puzzle.givens, placed) == puzzle.solution
    assert all(puzzle.solution[gone.index_in(columns)] != gone.digit for step in steps for gone in step.removes)
    assert all(step.technique != "reveal" and not re.search(r"r\d+c\d", step.text) for step in steps)
    assert level_of(max(step.rating for step in steps)) == difficulty(puzzle.givens, puzzle.rules)
    assert_follows_from_what_is_shown(start_of(puzzle), to_the_end(start_of(puzzle)))


@pytest.mark.parametrize(("kind", "size", "level"), HARD_ONES)
def test_each_hint_shows_all_that_it_leans_on_and_nothing_idle(kind, size, level):
    position = start_of(generated(kind, 0, level, size))
    longest = 0
    while position.open:
        steps = to_next_digit(position)
        assert_follows_from_what_is_shown(position, steps)
        assert all(any(step.removes & later.needs for later in steps[at + 1 :]) for at, step in enumerate(steps[:-1]))
        longest = max(longest, len(steps))
        position = position.after(placed=steps[-1].places)
    assert longest > 1


@pytest.mark.parametrize(("kind", "size", "level"), [*HARD_ONES, ("samurai", 9, "medium"), ("classic", 12, "medium")])
def test_every_technique_is_sound_wherever_it_applies(kind, size, level):
    """The ladder tries a hard technique only when the easy ones fail. Here each is tried along the whole way."""
    position = start_of(generated(kind, 0, level, size))
    solution = position.effort.solution
    for number, step in enumerate(to_the_end(position)):
        if number % (len(position.tables.cell_demands) // 4) == 8:
            blind = changed(position, effort=Effort())
            for technique in (technique for technique in LADDER if technique.rating < 9):
                for found in technique.find(blind):
                    assert not found.removes & solution, technique.name
                    assert not found.needs & position.possible, technique.name
        position = position.after(step.removes, step.places)


@pytest.mark.parametrize(
    ("houses", "cages", "can_swap"),
    [
        ([], [], True),
        ([], [(0, 1)], True),
        ([], [(0, 9)], False),
        ([(0, 10, 20, 30, 40, 50, 60, 70, 80)], [], False),
    ],
)
def test_a_rectangle_is_unique_only_if_no_house_or_cage_would_notice_the_swap(houses, cages, can_swap):
    usual = rules_for()
    extra = tuple(House("the extra house", "extra", cells) for cells in houses)
    rules = changed(usual, houses=usual.houses + extra, constraints=tuple(Cage(3, cells) for cells in cages))
    position = Position.of(rules.layout.blank, rules)
    tables = position.tables
    pair = tables.of_digit(1) | tables.of_digit(2)
    position = position.after(tables.in_cells([0, 1, 27]) & ~pair)
    found = {each.removes for each in RectangleWithOneWayOut().find(position)}
    assert found == ({tables.in_cells([28]) & pair} if can_swap else set())


def test_every_technique_comes_up_and_is_sound():
    missing = {technique for technique in LADDER if technique.rating < 10 and technique.name != "rule"}
    for seed in range(40):
        position = start_of(generated("killer" if seed == 0 else "jigsaw" if seed == 1 else "classic", seed, "expert"))
        for step in to_the_end(position):
            for technique in list(missing):
                if found := next(technique.find(position), None):
                    assert not found.removes & position.effort.solution
                    missing.remove(technique)
            position = position.after(step.removes, step.places)
        if not missing:
            break
    assert not {technique.name for technique in missing}


@pytest.mark.parametrize(("kind", "size", "level"), HARD_ONES)
def test_only_the_last_stage_holds_the_digit(kind, size, level):
    """With letters for symbols, the digit cannot be mistaken for a row's number or a sum."""
    numbered = generated(kind, 0, level, size)
    layout = changed(numbered.rules.layout, symbols=tuple("abcdefghi".upper()))
    puzzle = changed(numbered, rules=changed(numbered.rules, layout=layout))
    for hint in hints_of(puzzle):
        symbol = layout.symbol(hint.place.digit)
        stages = [at_stage(hint, number) for number in range(1, 6)]
        assert [stage.stage for stage in stages] == [1, 2, 3, 4, 4]
        assert [bool(stage.technique) for stage in stages[:2]] == [False, True]
        assert [bool(stage.steps) for stage in stages[:4]] == [False, False, True, True]
        for stage in stages[:3]:
            wire = msgspec.json.encode(stage).decode()
            assert stage.cells
            assert f'"digit":{hint.place.digit}}}' not in wire
            assert not re.search(rf"\b{symbol}\b", wire), wire
        assert re.search(rf"\b{symbol}\b", stages[3].text)
        assert stages[3].place == hint.place
        assert b"earlier" not in msgspec.json.encode(stages[3])


def test_a_new_kind_has_hints_and_links(monkeypatch):
    monkeypatch.setitem(VARIANTS, Asterisk.name, Asterisk())
    puzzle = generate(Asterisk.name, level="expert")
    hints = list(hints_of(puzzle))
    assert all(puzzle.solution[hint.place.index] == hint.place.digit and hint.technique != "reveal" for hint in hints)
    assert any("the asterisk" in hint.text for hint in hints)
    assert puzzle_in_link(exports(known_grid(puzzle))["sudokupad"]).rules == puzzle.rules


@pytest.mark.parametrize(
    ("cages", "text"),
    [
        ([(0, 1), (2, 6)], "The cages wholly inside add up to 5. So row 1, columns 3 and 4 must add up to 5."),
        ([(0, 1), (2, 3, 7)], "The cages that cover them add up to 11. So row 2, column 4 must be 1."),
    ],
)
def test_innies_and_outies_show_their_arithmetic(cages, text):
    solution = (1, 4, 2, 3, 2, 3, 4, 1, 3, 2, 1, 4, 4, 1, 3, 2)
    plan = Plan(4, cages=tuple(Cage(sum(solution[cell] for cell in cells), cells) for cells in cages))
    position = Position.of((0,) * 16, rules_for("killer", plan))
    position = position.after(1 << position.tables.candidate(3, 1))
    texts = [found.text(Words(position.tables)) for found in InniesAndOuties(2.0).find(position)]
    assert any(each.startswith(f"The digits in row 1 add up to 10. {text}") for each in texts)


def test_a_long_hint_is_not_cut():
    longest = max(hints_of(generated("killer", 0, "expert")), key=lambda hint: len(hint.text))
    assert len(longest.text) > 255
    assert all(" ".join(step.text.split()) in longest.text for step in longest.steps)


def test_words_are_in_the_puzzles_own_symbols():
    puzzle = generate(plan=Plan(10, symbols=alphabets(10)[2]))
    hint = next_hint(known_grid(puzzle))
    assert f"The only place for {hint.place.digit - 1} in " in hint.text


def test_a_mistake_comes_first_and_does_not_give_the_right_digit():
    puzzle = generate(plan=Plan(symbols=alphabets(9)[-1]))
    cell = blanks(puzzle)[-1]
    right = puzzle.solution[cell]
    hint = at_stage(next_hint(with_entries(puzzle, [(cell, right % 9 + 1)])), 1)
    assert (hint.technique, hint.cells[0], hint.place, hint.stages) == ("mistake", Cell.at(cell), None, 1)
    assert not re.search(rf"\b{puzzle.rules.layout.symbol(right)}\b", msgspec.json.encode(hint).decode())


def test_a_symbol_that_the_puzzle_lacks_is_a_mistake_too():
    puzzle = generate(plan=Plan(4))
    misfit = Cell.at(blanks(puzzle)[-1], 4)
    hint = next_hint(known_grid(puzzle, misfits=[misfit], mistakes=[misfit]))
    assert (hint.technique, hint.cells) == ("mistake", [misfit])
    assert "no such symbol" in hint.text


def test_a_doubtful_entry_is_asked_about_and_what_was_read_makes_no_difference():
    puzzle = generated()
    cell = next_hint(known_grid(puzzle)).place.index
    hints = [next_hint(with_entries(puzzle, [(cell, digit)], doubtful=[Cell.at(cell)])) for digit in range(10)]
    assert all(hint == hints[0] for hint in hints)
    assert f"What is in {puzzle.rules.layout.cell_name(cell)}?" in hints[0].text
    assert hints[0].place.index != cell


def test_a_full_grid_is_finished_unless_a_cell_is_doubtful():
    puzzle = generated()
    entries = [(cell, puzzle.solution[cell]) for cell in blanks(puzzle)]
    assert next_hint(with_entries(puzzle, entries)) is None
    hint = next_hint(with_entries(puzzle, entries, doubtful=[Cell.at(entries[0][0])]))
    assert (hint.technique, hint.cells, hint.place) == ("doubtful", [Cell.at(entries[0][0])], None)


def test_out_of_time_a_digit_is_revealed_and_called_so():
    puzzle = generated("killer", 0, "expert")
    steps = all_steps(known_grid(puzzle), seconds=-1)
    assert "reveal" in {step.technique for step in steps}
    assert (
        with_digits(puzzle.givens, [(step.place.index, step.place.digit) for step in steps if step.place])
        == puzzle.solution
    )


def test_a_grid_without_its_solution_is_refused():
    with pytest.raises(ValueError, match="solved grid"):
        next_hint(known_grid(generated(), solution=None))


@pytest.mark.parametrize("level", DIFFICULTIES[1:])
def test_the_word_and_the_rating_agree(level):
    for seed in range(5):
        puzzle = generated("classic", seed, level)
        assert level_of(coaching(known_grid(puzzle), to_end=True).rating) == puzzle.difficulty == level


def slides_of(hint):
    return [at_slide(hint, number).slides[0] for number in range(1, hint.slides[-1].count + 1)]


@pytest.mark.parametrize(("kind", "size", "level"), [*HARD_ONES, ("samurai", 9, "hard")])
def test_each_press_is_a_line_or_two_and_all_that_it_names_is_drawn(kind, size, level):
    for hint in hints_of(generated(kind, 0, level, size)):
        slides = slides_of(hint)
        assert [slide.number for slide in slides] == list(range(1, len(slides) + 1))
        assert [slide.place for slide in slides] == [None] * (len(slides) - 1) + [hint.place]
        assert {gone for step in at_stage(hint, 3).steps for gone in step.removes} <= {
            gone for slide in slides for gone in slide.removes
        }
        for slide in slides:
            assert 0 < len(slide.text) <= LONGEST_SLIDE
            assert slide.text.endswith(".")
            marks = slide.cells + slide.ringed + slide.pattern + slide.removes
            drawn = {
                (mark.row, mark.col)
                for mark in marks + [cell for group in slide.clues + slide.houses for cell in group]
            }
            if kind != "samurai":
                named = re.findall(r"row (\d), column (\d)", slide.text.lower())
                assert {(int(row), int(col)) for row, col in named} <= drawn
            assert not re.search(r"(row|column)s? \d\d", slide.text)
            assert slide.houses or not re.search(r"the [a-z ]+ box|digits in rows?", slide.text) or slide.number == 2
            assert slide.clues or "cage" not in slide.text or slide.number == 2
            assert slide.cells or "shaded" not in slide.text
            assert slide.ringed or "ringed" not in slide.text


def test_a_samurai_counts_within_the_grid_that_it_names():
    corners = {
        "top left": (0, 0),
        "top right": (0, 12),
        "middle": (6, 6),
        "bottom left": (12, 0),
        "bottom right": (12, 12),
    }
    seen = set()
    for hint in hints_of(generated("samurai"), most=250):
        row, col, grid = re.fullmatch(r"Write . in row (.), column (.) of the (.+) grid.", hint.slides[0].text).groups()
        assert (hint.place.row - int(row), hint.place.col - int(col)) == corners[grid]
        seen.add(grid)
    assert seen == set(corners)


def test_techniques_have_their_proper_names():
    names = ["xy_chain", "x_wing", "wxyz_wing", "hidden_single", "innies_outies"]
    assert list(map(title_of, names)) == ["XY-chain", "X-wing", "WXYZ-wing", "Hidden single", "Innies and outies"]
    assert all(len(f"Look for {technique.idea}.") <= LONGEST_SLIDE for technique in LADDER)


def stuck_player():
    """A grid whose next digit needs eliminations, and full notes for it."""
    puzzle = generated("classic", 0, "expert")
    position = start_of(puzzle)
    entries = []
    while len(steps := to_next_digit(position)) == 1:
        (cell,) = position.tables.cells(steps[0].places)
        entries.append((cell, puzzle.solution[cell]))
        position = position.after(placed=steps[0].places)
    notes = {cell: [str(n + 1) for n in range(9) if mask >> n & 1] for cell, mask in position.notes.items()}
    return puzzle, with_entries(puzzle, entries), notes


def test_what_the_player_has_struck_is_not_explained_again():
    _, grid, notes = stuck_player()
    whole = next_hint(grid, notes)
    assert whole == next_hint(grid)
    for gone in (gone for step in whole.steps for gone in step.removes):
        notes[gone.index].remove(str(gone.digit))
    assert [bool(step.place) for step in next_hint(grid, notes).steps] == [True]


def test_a_note_that_has_lost_the_true_digit_is_pointed_out_without_it():
    puzzle, grid, notes = stuck_player()
    for cell in notes:
        right = str(puzzle.solution[cell])
        hint = next_hint(grid, notes | {cell: [each for each in notes[cell] if each != right]})
        assert (hint.technique, hint.cells, hint.stages) == ("wrong_note", [Cell.at(cell)], 1)
        assert b'"digit"' not in msgspec.json.encode(hint)


def test_marks_of_where_a_digit_goes_in_a_box_are_not_taken_for_lists():
    puzzle = generated("classic", 0, "expert")
    position = start_of(puzzle)
    notes = {}
    for demand, left in position.either_or:
        if demand.house and demand.house.role == "region":
            for cell in position.tables.cells(left):
                notes.setdefault(cell, []).append(str(position.tables.digit(left.bit_length() - 1)))
    assert any(str(puzzle.solution[cell]) not in symbols for cell, symbols in notes.items())
    assert next_hint(known_grid(puzzle), notes) == next_hint(known_grid(puzzle))


def test_the_key_of_a_hint_tells_boxes_and_notes_apart():
    wide, tall = (new_grid(rules_for(plan=Plan(6, box)), (0,) * 36) for box in ((2, 3), (3, 2)))
    assert len({hint_key(wide), hint_key(tall), hint_key(wide, {0: ["1"]})}) == 3
    assert hint_key(wide, {0: []}) == hint_key(replace(wide, corners=[(1, 1)]))
