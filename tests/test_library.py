import json
import subprocess
import sys

import cv2
import pytest

import edge
from edge.render.page import draw_page
from edge.render.scene import photograph
from tests.support.puzzles import generated, packed

PUZZLE = generated("classic", 0, "easy")


def test_scan_takes_paths_bytes_and_arrays(tmp_path):
    picture, path = photograph(draw_page(PUZZLE.givens, PUZZLE.rules)), tmp_path / "photo.jpg"
    cv2.imwrite(str(path), picture)
    for source in (path, str(path), path.read_bytes(), picture, picture[..., 1]):
        assert edge.scan(source).puzzles[0].solution == packed(PUZZLE.solution)
    assert json.loads(edge.scan(path).to_json())["source"] == str(path)


def test_scan_raises_for_a_file_that_cannot_be_opened(tmp_path):
    with pytest.raises(edge.ImageError, match="No such file"):
        edge.scan(tmp_path / "gone.jpg")


def test_solve_takes_each_kind():
    jigsaw, diagonal = generated("jigsaw", 0, "easy"), generated("diagonal", 0, "hard")
    assert edge.solve(packed(PUZZLE.givens)).solution == packed(PUZZLE.solution)
    assert edge.solve(packed(jigsaw.givens), regions=packed(jigsaw.rules.regions)).solution == packed(jigsaw.solution)
    assert edge.solve(packed(diagonal.givens), diagonal=True).difficulty == "hard"
    assert edge.solve(packed(diagonal.givens)).status == "ambiguous"


def test_solve_raises_for_text_that_is_no_puzzle():
    with pytest.raises(ValueError, match="3 cells"):
        edge.solve("123")


def test_solving_text_loads_no_image_library():
    code = "import edge, sys; edge.solve('0' * 81); print({'cv2', 'numpy', 'PIL'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_scan_starts_without_the_formats_of_text():
    code = "import edge.cli.scan, sys; print('edge.puzzle.formats' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
