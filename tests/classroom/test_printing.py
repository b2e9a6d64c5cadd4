import pypdfium2
import pytest

import edge
from edge.classroom.printing import booklet_parts
from edge.contract.classroom import BookletCommand
from edge.puzzle.difficulty import DIFFICULTIES
from edge.puzzle.layout import PuzzleError
from edge.render import lettering
from tests.cli.invoke import invoke


def test_the_parts_join_into_the_file_that_the_command_makes(tmp_path):
    asked = BookletCommand(count=3, per_page=2, seed=5, rising=True, answers=True, name_line=True, large_print=True)
    parts = list(booklet_parts(asked))
    assert [(part.part, part.parts) for part in parts] == [(1, 3), (2, 3), (3, 3)]
    pdf = b"".join(part.data for part in parts)
    words = ["--count", "3", "--per-page", "2", "--seed", "5", "--rising", "--answers", "--name-line", "--large-print"]
    invoke("generate", *words, "--out", tmp_path / "book.pdf")
    assert pdf == (tmp_path / "book.pdf").read_bytes()
    assert len(pypdfium2.PdfDocument(pdf)) == 3
    assert [grid.difficulty for grid in edge.scan(pdf).grids] == list(DIFFICULTIES[:2])


def test_levels_rise_in_whatever_order_they_were_named():
    made = invoke("generate", "--difficulty", "hard,easy", "--rising", "--count", 5, "--json").lines
    assert [line["difficulty"] for line in made] == ["easy"] * 3 + ["hard"] * 2


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"kinds": ("classic", "chess")}, "not 'chess'"),
        ({"difficulties": ("fiendish",)}, "not 'fiendish'"),
        ({"size": 10**9}, "from 4 to 16"),
        ({"kinds": ("classic", "samurai"), "size": 6, "count": 2}, "9 symbols"),
        ({"title": "one\ntwo"}, "one line"),
    ],
)
def test_a_booklet_that_cannot_be_is_refused_before_its_first_page(asked, cause):
    with pytest.raises(PuzzleError, match=cause):
        next(booklet_parts(BookletCommand(**asked)))


@pytest.mark.parametrize("title", ["Müller", "Łódź", "Класс 4", "数独"])
def test_a_title_is_printed_or_refused_but_never_boxes(tmp_path, title):
    ran = invoke("generate", "--size", 4, "--title", title, "--out", tmp_path / "page.png")
    letter = next(character for character in title if not character.isascii())
    is_box = lettering.text_mask(letter, 40).tobytes() == lettering.text_mask("\uffff", 40).tobytes()
    assert (ran.code, (tmp_path / "page.png").exists()) == ((2, False) if is_box else (0, True))
    assert (f"has {letter!r}" in ran.err) == is_box
