"""That the benchmark runs and reports; its figures are not judged here."""

import json

import cv2
import pytest

from edge.cli.bench import OTHERS, TIMES, table
from edge.cli.main import main
from edge.tools.bench import live, processes
from tests.support.live import FIRST, shot
from tests.support.puzzles import packed


def test_it_measures_every_row(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(processes, "SLIDES", 1)
    monkeypatch.setattr(live, "ROOM_S", 0.5)
    cv2.imwrite(str(tmp_path / "photo.jpg"), shot())
    (tmp_path / "puzzles.txt").write_text(packed(FIRST.givens).replace("0", "."))
    assert main(["bench", str(tmp_path), "--puzzles", str(tmp_path / "puzzles.txt"), "--rounds", "1", "--json"]) == 0
    figures = json.loads(capsys.readouterr().out)
    assert figures.pop("stages")
    assert figures.pop("short_showing_answered") in (True, False)  # It depends on the computer's speed.
    assert figures["upload_peak_mb"] > figures["peak_mb"]
    assert figures.keys() == {"yardstick", *TIMES, *OTHERS} and min(figures.values()) > 0


def test_the_table_marks_what_is_over_its_budget():
    figures = {"yardstick": 10, **dict.fromkeys([*TIMES, *OTHERS], 0.5)}
    over = [line for line in table(figures, {"find": 0.5}, True).splitlines() if line.endswith("OVER")]
    assert len(over) == 1 and "nothing changed" in over[0]


@pytest.mark.parametrize(("name", "message"), [("", "no photos"), ("gone", "No such file")])
def test_a_folder_without_photos_is_refused(tmp_path, capsys, name, message):
    assert main(["bench", str(tmp_path / name)]) == 2
    assert message in capsys.readouterr().err
