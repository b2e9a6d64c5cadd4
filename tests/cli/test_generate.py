import json
import re
import subprocess
import sys
from dataclasses import replace

import cv2
import pypdfium2
import pytest

from edge.puzzle.generator import generate
from edge.puzzle.instructions import instructions
from edge.puzzle.setting import MARKED_KINDS
from edge.puzzle.variants import Plan, rules_for
from edge.render.booklet import Booklet
from tests.cli.invoke import invoke
from tests.support.puzzles import EVERY_SHAPE


@pytest.mark.parametrize(("kind", "size"), EVERY_SHAPE)
def test_text_and_json_can_be_given_back_to_solve(kind, size):
    words = ("generate", "--kind", kind, "--size", size, "--seed", 5)
    text = invoke(*words).out
    line = invoke(*words, "--json").out
    made = json.loads(line)
    flags = " ".join(re.findall("# solve with (.*)", text)).split()
    for source in ([text], [text, *flags], [line]):
        (solved,) = invoke("solve", *source, "--json").lines
        assert (solved["kind"], solved["difficulty"]) == (kind, made["difficulty"])
        assert (solved["solution"] or solved["grid"]["solution"]) == made["solution"]


@pytest.mark.parametrize("kind", MARKED_KINDS)
def test_a_kind_with_marks_is_given_back_to_solve_and_printed_with_its_marks_and_rules(tmp_path, kind):
    words = ("generate", "--kind", kind, "--size", 6, "--seed", 5)
    (made,) = invoke(*words, "--json").lines
    for source in (json.dumps(made), invoke(*words).out):
        assert invoke("solve", source, "--json").lines[0]["grid"]["solution"] == made["solution"]
    puzzle = generate(kind, 5, plan=Plan(6))
    assert made["constraints"][0]["words"] in instructions(puzzle.rules)
    invoke(*words, "--out", tmp_path / "page.png")
    page = cv2.imread(str(tmp_path / "page.png"), cv2.IMREAD_GRAYSCALE)
    bare = next(Booklet([replace(puzzle, rules=rules_for(plan=Plan(6)))], 5).sheets())
    half = len(page) // 2
    assert (page != bare)[:half].sum() > 1000
    assert (page != bare)[-half // 2 :].sum() > 1000


def test_a_kind_with_marks_is_written_with_its_level_and_seed():
    made = json.loads(invoke("generate", "--kind", "thermometer", "--size", 4, "--seed", 5).out)
    assert made["remarks"] == "easy, seed 5"


@pytest.mark.parametrize(("symbols", "size"), [("0-5", 6), ("A-F", 6), ("0-8", 9), ("A-I", 9)])
def test_text_in_other_symbols_can_be_given_back_to_solve(symbols, size):
    words = ("generate", "--symbols", symbols, "--size", size, "--seed", 5)
    (from_text,), (from_json,) = (
        invoke("solve", invoke(*words, *form).out, "--json").lines for form in ([], ["--json"])
    )
    assert (from_text["status"], from_text["grid"]) == ("solved", from_json["grid"])


def test_the_printed_rules_say_what_other_symbols_count_as():
    plan = Plan(4, symbols=tuple("0123"))
    assert instructions(generate("odd-even", plan=plan).rules)[-1] == "In these rules, 0 to 3 count as 1 to 4."
    assert len(instructions(rules_for(plan=plan))) == 1


def test_kinds_and_levels_take_turns():
    made = invoke("generate", "--kind", "classic,jigsaw", "--difficulty", "easy,hard", "--count", 5, "--json").lines
    assert [line["kind"][0] + line["difficulty"][0] for line in made] == ["ce", "je", "ch", "jh", "ce"]


def test_the_box_and_the_symbols_can_be_chosen():
    (made,) = invoke("generate", "--box", "3x2", "--symbols", "a-f", "--json").lines
    assert (made["box"], sorted(made["solution"][0].split())) == ([3, 2], list("ABCDEF"))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--size", 7], "no boxes fit"),
        (["--size", 0], "from 4 to 16"),
        (["--size", 25], "from 4 to 16"),
        (["--size", 6, "--box", "3x3"], "do not fit"),
        (["--kind", "samurai", "--size", 6], "9 symbols"),
        (["--symbols", "0-F"], "one of 1-9"),
        (["--answers"], ".pdf"),
    ],
)
def test_a_puzzle_that_cannot_be_is_explained(words, cause):
    ran = invoke("generate", *words)
    assert (ran.code, ran.out) == (2, "")
    assert cause in ran.err


def test_a_random_seed_is_shown_and_repeats():
    first, second = invoke("generate", "--count", 2, "--json").lines
    assert first["givens"] != second["givens"]
    assert invoke("generate", "--seed", second["seed"], "--json").lines == [second]


def test_a_png_scans_back(tmp_path):
    assert invoke("generate", "--seed", 1, "--out", tmp_path / "page.png").code == 0
    (made,), (read,) = invoke("generate", "--seed", 1, "--json").lines, invoke("scan", tmp_path, "--json").lines
    assert read["puzzles"][0]["givens"] == made["givens"]


def test_a_pdf_has_a_page_for_each_puzzle_and_replaces_nothing(tmp_path):
    path = tmp_path / "pages.PDF"
    assert invoke("generate", "--count", 3, "--out", path).code == 0
    saved = path.read_bytes()
    assert len(pypdfium2.PdfDocument(saved)) == 3
    assert "already exists" in invoke("generate", "--out", path).err
    assert path.read_bytes() == saved


@pytest.mark.parametrize(
    ("name", "count", "cause"),
    [("a.doc", 1, "must end in"), ("a.png", 2, "1 to 1"), ("a.txt", 0, "--count"), ("no/a.txt", 1, "cannot save")],
)
def test_bad_requests_are_explained(tmp_path, name, count, cause):
    ran = invoke("generate", "--out", tmp_path / name, "--count", count)
    assert (ran.code, list(tmp_path.iterdir())) == (2, [])
    assert cause in ran.err


def test_a_booklet_that_does_not_fit_the_disk_is_an_error_and_leaves_no_file(tmp_path):
    room_for_one_page = ["prlimit", "--fsize=60000"]
    command = [sys.executable, "-m", "edge", "generate", "--count=6", "--out", tmp_path / "book.pdf"]
    done = subprocess.run([*room_for_one_page, *command], capture_output=True, text=True)
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])
    assert done.stderr.endswith("book.pdf: cannot save: File too large\n")
    assert "Traceback" not in done.stderr
