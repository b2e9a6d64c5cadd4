import base64

import pytest

from edge.puzzle.layout import PuzzleError
from edge.reading.typed import MAX_PUZZLES, MAX_TEXT_BYTES, is_typed, typed_results
from tests.support.pictures import PICTURE, encoded
from tests.support.puzzles import generated, packed

LINE = packed(generated().givens)


@pytest.mark.parametrize("form", ["JPEG", "PNG", "GIF", "BMP", "TIFF", "WEBP", "HEIF", "PDF"])
def test_a_picture_is_not_typed_nor_is_one_in_base64(form):
    data = encoded(PICTURE, form)
    text = base64.b64encode(data)
    assert not any(map(is_typed, [data, text, b'"%s"' % text, b"data:image/x;base64," + text]))


@pytest.mark.parametrize(
    "text", [LINE, f'"{LINE}"', f"\ufeffRätsel\n{LINE}", f"https://www.sudokuwiki.org/sudoku.htm?bd={LINE}"]
)
def test_text_gives_its_result(text):
    assert is_typed(text.encode())
    (result,) = typed_results(text.encode())
    solution = generated().rules.layout.to_rows(generated().solution)
    assert (result.status, result.grids[0].solution) == ("solved", solution)


def test_each_puzzle_is_a_result():
    results = typed_results(f"{LINE}\n{'1' * 81}".encode())
    assert [result.status for result in results] == ["solved", "invalid"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("hello", "no puzzle found"),
        (f"{LINE}\n{LINE[1:]}", "line 2 has 80 cells"),
        (f"{LINE}\n" * (MAX_PUZZLES + 1), f"more than {MAX_PUZZLES}"),
        ("\n" * (MAX_TEXT_BYTES + 1), "256 KiB"),
    ],
    ids=range(4),
)
def test_a_fault_is_raised_before_any_result(text, cause):
    with pytest.raises(PuzzleError, match=cause):
        typed_results(text.encode())
