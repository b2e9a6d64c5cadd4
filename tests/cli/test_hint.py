import json
import subprocess
import sys

import cv2
import numpy as np
import pytest

import edge
from edge.cli.main import main
from edge.puzzle.layout import with_digits
from tests.cli.invoke import save_photo
from tests.support.puzzles import generated, known_grid, known_scene, packed


def answers(capsys, *words):
    code = main(["hint", "--json", *map(str, words)])
    return code, [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_the_steps_end_with_the_next_digit(capsys):
    puzzle = generated()
    code, (answer,) = answers(capsys, packed(puzzle.givens))
    place = answer["steps"][-1]["place"]
    assert (code, answer["status"], answer["rating"]) == (0, "solved", None)
    assert puzzle.solution[place["row"] * 9 + place["col"] - 10] == place["digit"]
    assert answer["steps"][0].keys() >= {"technique", "text", "cells", "place", "removes"}


def test_all_goes_to_the_end_and_rates(capsys):
    puzzle = generated(level="medium")
    assert main(["hint", "--all", packed(puzzle.givens)]) == 0
    lines = capsys.readouterr().out.strip().splitlines()
    assert len(lines) == puzzle.givens.count(0) + 1
    assert lines[-1] == "Rating: 1.5 (medium)"


def test_each_puzzle_of_a_file_has_a_line_and_the_worst_sets_the_exit_code(capsys, tmp_path):
    puzzle = generated()
    path = tmp_path / "puzzles.txt"
    path.write_text(f"{packed(puzzle.solution)}\n{'.' * 81}\n", encoding="utf-16")
    code, found = answers(capsys, path)
    assert (code, [(each["status"], each["steps"]) for each in found]) == (1, [("solved", []), ("ambiguous", [])])
    code, found = answers(capsys, tmp_path / "missing.txt", tmp_path / "missing.jpg")
    assert (code, [each["status"] for each in found]) == (2, ["error", "error"])


def test_rules_that_were_not_read_are_named_beside_the_steps(capsys):
    typed = json.dumps({"givens": packed(generated().givens), "unchecked_marks": ["shading"]})
    assert main(["hint", typed]) == 0
    assert capsys.readouterr().out.strip().endswith("Not checked: shading")


def test_a_players_wrong_entry_comes_first():
    puzzle = generated("killer")
    entries = with_digits(puzzle.givens, [(0, puzzle.solution[0] % 9 + 1)])
    grid = known_grid(puzzle, entries=entries, solution=None)
    assert [step.technique for step in edge.hint(grid).steps] == ["mistake"]
    steps = edge.hint(
        {
            "givens": grid.givens,
            "entries": grid.entries,
            "cages": json.loads(edge.solve(grid).to_json())["grid"]["cages"],
        },
        all=True,
    ).steps
    assert steps[0].technique == "mistake"
    assert sum(step.place is not None for step in steps) == puzzle.givens.count(0)


@pytest.mark.parametrize("name", ["page.png", "no-ending"])
def test_a_photo_gives_the_same_hint_as_its_text(capsys, tmp_path, name):
    puzzle = generated()
    picture, _ = known_scene(puzzle)
    path = tmp_path / name
    path.write_bytes(cv2.imencode(".png", picture)[1].tobytes())
    assert answers(capsys, path) == answers(capsys, packed(puzzle.givens))
    assert edge.hint(str(path)) == edge.hint(picture) == edge.hint(np.reshape(puzzle.givens, (9, 9)))


def test_the_kind_of_a_photo_can_be_named(capsys, tmp_path):
    puzzle = generated("diagonal")
    path = save_photo(tmp_path / "unshaded.jpg", generated(), puzzle.givens)
    assert answers(capsys, path)[1][0]["status"] == "ambiguous"
    assert answers(capsys, path, "--diagonal") == answers(capsys, packed(puzzle.givens), "--diagonal")
    assert edge.hint(path, kind="diagonal") == edge.hint(packed(puzzle.givens), kind="diagonal")
    for flags in (["--box", "3x3"], ["--kind", "samurai"]):
        assert answers(capsys, path, *flags)[0] == 2


def test_a_rule_without_marks_can_be_named_for_text_and_for_a_photo(capsys, tmp_path):
    puzzle = generated("diagonal")
    rules = ["falling-diagonal", "rising-diagonal"]
    flags = [word for rule in rules for word in ("--rule", rule)]
    path = save_photo(tmp_path / "unshaded.jpg", generated(), puzzle.givens)
    expected = answers(capsys, packed(puzzle.givens), "--diagonal")
    assert answers(capsys, path, *flags) == answers(capsys, packed(puzzle.givens), *flags) == expected
    assert edge.hint(path, rules=rules) == edge.hint(packed(puzzle.givens), rules=rules)
    assert edge.hint(path, rules=rules).steps


def test_a_picture_with_no_puzzle_says_so():
    assert edge.hint(np.full((200, 200), 255, np.uint8)).status == "no_grid"


def test_text_needs_no_image_library():
    script = (
        "import sys; from edge.cli.main import main; main(sys.argv[1:]); assert not {'cv2', 'numpy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, "hint", packed(generated().givens)], check=True, capture_output=True)
