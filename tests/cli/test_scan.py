import csv
import io
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
import pytest
from msgspec.structs import replace

import edge
from edge.cli import photos, terminal
from edge.contract.grid import Cell, GridCage
from edge.puzzle.layout import with_digits
from edge.puzzle.writing import format_cage, format_rows
from edge.render.booklet import Booklet
from edge.render.page import draw_page
from edge.render.scene import played
from edge.vision.cells import model
from tests.cli.invoke import invoke, save_photo
from tests.support.pictures import as_pdf, encoded
from tests.support.puzzles import generated, known_grid, known_result, packed

PUZZLE = generated("classic", 0, "easy")


@pytest.fixture
def photo(tmp_path):
    return save_photo(tmp_path / "in" / "photo.jpg", PUZZLE)


@pytest.fixture
def wall(tmp_path):
    cv2.imwrite(str(tmp_path / "wall.png"), np.full((300, 400), 180, np.uint8))
    return tmp_path / "wall.png"


@pytest.fixture
def reads_as(monkeypatch):
    """Makes every picture read as the given grids."""
    return lambda *grids: monkeypatch.setattr(photos, "scan_photo", lambda _: known_result(*grids))


@pytest.fixture
def booklet(tmp_path):
    """Two pages of puzzles, with an empty one between them."""
    first, second = Booklet([generated(seed=seed) for seed in range(3)], 0, per_page=2).sheets()
    (tmp_path / "book.pdf").write_bytes(as_pdf([first, np.full_like(first, 255), second]))
    return tmp_path / "book.pdf"


def test_prints_a_readable_grid(photo):
    ran = invoke("scan", photo)
    assert (ran.code, ran.err) == (0, "")
    assert all(line in ran.out for line in format_rows(known_grid(PUZZLE).solution, (3, 3)).splitlines())


def test_one_line_for_each_input_in_order_whatever_goes_wrong(tmp_path, photo, wall):
    (tmp_path / "empty.jpg").touch()
    (tmp_path / "cut.jpg").write_bytes(photo.read_bytes()[:5000])
    (tmp_path / "bare").mkdir()
    paths = [*(tmp_path / name for name in ("gone.jpg", "empty.jpg", "cut.jpg", "bare", "x" * 300)), wall, photo]
    ran = invoke("scan", "--json", *paths)
    assert [line["source"] for line in ran.lines] == [str(path) for path in paths]
    assert [line["status"] for line in ran.lines] == ["error"] * 5 + ["no_grid", "solved"]
    assert [line["reason_code"] for line in ran.lines[:5]] == ["missing", "empty", "damaged", "empty", "cannot_open"]
    assert (ran.code, invoke("scan", wall, photo).code) == (2, 1)


def test_a_photo_on_which_the_reader_fails_does_not_stop_the_rest(photo, wall, monkeypatch):
    real = photos.scan_photo
    monkeypatch.setattr(photos, "scan_photo", lambda opened: 1 / 0 if opened.width == 400 else real(opened))
    ran = invoke("scan", "--json", wall, photo)
    assert [(line["status"], line["reason_code"]) for line in ran.lines] == [
        ("error", "internal_error"),
        ("solved", None),
    ]
    assert ran.code == 2 and "ZeroDivisionError" in ran.err


def test_a_folder_gives_its_photos_in_natural_order_with_progress(tmp_path, monkeypatch):
    monkeypatch.setattr(terminal, "_LOG_EVERY_S", -1)
    for name in ("10.jpg", "2.JPG", "more/no extension", ".hidden.jpg", "out/old.jpg", os.fsdecode(b"z\xff.jpg")):
        save_photo(tmp_path / name, PUZZLE)
    (tmp_path / "notes.txt").write_text("BMW")
    ran = invoke("scan", tmp_path, "--json", "--out", tmp_path / "out")
    names = [line["source"].removeprefix(f"{tmp_path}/") for line in ran.lines]
    assert (ran.code, names) == (0, ["2.JPG", "10.jpg", "more/no extension", "z\ufffd.jpg"])
    assert "3/4 photos" in ran.err
    assert "as not a picture: notes.txt\n" in ran.err and "as hidden: .hidden.jpg\n" in ran.err


def test_out_replaces_nothing(tmp_path, photo):
    original, namesake = photo.read_bytes(), save_photo(tmp_path / "other" / "photo.jpg", PUZZLE)
    assert invoke("scan", photo, namesake, "--out", photo.parent).code == 0
    assert sorted(path.name for path in photo.parent.iterdir()) == ["photo-2.jpg", "photo-3.jpg", "photo.jpg"]
    assert photo.read_bytes() == original
    assert cv2.imread(str(photo.with_name("photo-2.jpg"))).shape == (960, 1280, 3)


def test_out_gathers_failures_with_their_reasons(tmp_path, photo, wall):
    ran = invoke("scan", photo, wall, tmp_path / "gone.jpg", "--json", "--out", tmp_path / "out")
    failed = tmp_path / "out" / "failed"
    assert sorted(path.name for path in failed.iterdir()) == ["gone.reason.txt", "wall.png", "wall.reason.txt"]
    assert (failed / "wall.png").read_bytes() == wall.read_bytes()
    assert ran.lines[1]["reason"] in (failed / "wall.reason.txt").read_text()


def test_a_folder_that_cannot_be_written_is_reported(tmp_path, photo, wall):
    assert "cannot make this folder" in invoke("scan", photo, "--out", wall).err
    (tmp_path / "failed").touch()
    ran = invoke("scan", wall, photo, "--json", "--out", tmp_path)
    assert (ran.code, len(ran.lines), "cannot save" in ran.err) == (2, 2, True)


def test_stages_of_several_photos_are_kept_apart(tmp_path, photo):
    invoke("scan", photo, "--stages", tmp_path / "one")
    invoke("scan", photo, photo, "--stages", tmp_path / "two")
    folders = ("one", "two/photo", "two/photo-2")
    alone, first, second = (sorted(path.name for path in (tmp_path / name).iterdir()) for name in folders)
    assert len(alone) >= 7
    assert alone == first == second


def test_a_misprint_can_be_corrected(tmp_path):
    cell = PUZZLE.givens.index(0)
    misprinted = with_digits(PUZZLE.givens, [(cell, max(PUZZLE.givens[:9]))])
    photo = save_photo(tmp_path / "misprint.jpg", PUZZLE, misprinted)
    ran = invoke("scan", photo)
    assert (ran.code, "Clash:" in ran.out) == (1, True)
    ran = invoke("scan", photo, "--json", "--correct", f"1,{cell + 1},0")
    assert (ran.code, ran.lines[0]["puzzles"][0]["solution"]) == (0, packed(PUZZLE.solution))


def test_the_kind_can_be_overruled(photo, wall):
    assert invoke("scan", photo, "--json", "--kind", "diagonal").lines[0]["status"] == "invalid"
    ran = invoke("scan", wall, "--json", "--kind", "diagonal")
    assert (ran.code, ran.lines[0]["status"]) == (1, "no_grid")


@pytest.mark.parametrize("text", ["0,1,1", "1,1", "1,1,100", "22,1,1", "a,b,c", "12=", "12=r0c1"])
def test_a_bad_correction_is_a_usage_error(photo, text):
    ran = invoke("scan", photo, "--correct", text)
    assert (ran.code, ran.out, "is not ROW,COL,DIGIT" in ran.err) == (2, "", True)


def test_cells_are_saved(tmp_path, photo):
    longest = tmp_path / f"{'n' * 251}.jpg"
    longest.write_bytes(photo.read_bytes())
    ran = invoke("scan", longest, "--save-cells", tmp_path / "cells")
    assert "81 cells saved" in ran.err
    assert any((tmp_path / "cells").iterdir())


def saved_labels(folder, picture, *corrections):
    words = [word for text in corrections for word in ("--correct", text)]
    invoke("scan", picture, "--save-cells", folder, *words)
    return json.loads((folder / "labels.jsonl").read_text())


def test_corrected_handwriting_is_saved_as_handwriting(tmp_path):
    entries = played(PUZZLE, filled=8)
    picture = tmp_path / "started.png"
    cv2.imwrite(str(picture), draw_page(PUZZLE.givens, PUZZLE.rules, entries))
    written = next(place for place, entry in enumerate(entries) if entry)
    blank = next(place for place in range(81) if not entries[place] + PUZZLE.givens[place])
    texts = [f"{place // 9 + 1},{place % 9 + 1},{PUZZLE.solution[place]}" for place in (written, blank)]
    labels = saved_labels(tmp_path / "plain", picture, *texts)
    assert (labels["givens"], labels["skip"]) == (packed(PUZZLE.givens), [blank])
    assert labels["digits"][written] == str(entries[written])
    labels = saved_labels(tmp_path / "stated", picture, f"{texts[0]},given", f"{texts[1]},entry")
    assert (labels["givens"][written], labels["givens"][blank]) == (str(entries[written]), "0")
    assert (labels["digits"][blank], labels["skip"]) == (str(PUZZLE.solution[blank]), [])


def test_other_networks_are_used_or_refused(tmp_path, photo):
    refused = invoke("scan", photo, "--model", tmp_path)
    assert (refused.code, refused.out, "is not a folder of networks" in refused.err) == (2, "", True)
    folder = shutil.copytree(model.FOLDER, tmp_path / "networks")
    try:
        assert invoke("scan", photo, "--model", folder).code == 0
        assert model._folder == folder
    finally:
        model.use_folder(None)


def test_every_page_of_a_tiff_is_scanned_and_an_animation_says_what_was_left(tmp_path):
    puzzles = [generated(seed=seed) for seed in range(2)]
    first, second = (PIL.Image.fromarray(draw_page(puzzle.givens, puzzle.rules)) for puzzle in puzzles)
    for name in ("pages.tif", "film.gif"):
        first.save(tmp_path / name, save_all=True, append_images=[second])
    pages = [
        (line["page"], line["grids"][0]["solution"]) for line in invoke("scan", tmp_path / "pages.tif", "--json").lines
    ]
    assert pages == [(page, known_grid(puzzle).solution) for page, puzzle in enumerate(puzzles, 1)]
    assert [result.page for result in edge.scan_pages(tmp_path / "pages.tif")] == [1, 2]
    assert "several frames, and only one is read" in invoke("scan", tmp_path / "film.gif").err


def test_a_pdf_gives_a_line_and_a_picture_for_each_page(tmp_path, booklet, monkeypatch):
    monkeypatch.setattr(terminal, "_LOG_EVERY_S", -1)
    ran = invoke("scan", booklet, "--json", "--out", tmp_path / "out")
    assert [(line["page"], len(line["grids"])) for line in ran.lines] == [(1, 2), (2, 0), (3, 1)]
    solutions = [grid["solution"] for line in ran.lines for grid in line["grids"]]
    assert solutions == [known_grid(generated(seed=seed)).solution for seed in range(3)]
    assert (ran.code, "2/3 photos" in ran.err) == (1, True)
    saved = sorted(path.name for path in (tmp_path / "out").rglob("book*"))
    assert saved == [f"book-page-{end}" for end in ("1.jpg", "2.jpg", "2.png", "2.reason.txt", "3.jpg")]


def test_the_library_and_hint_take_a_pdf(booklet):
    with booklet.open("rb") as file:
        result = edge.scan(file, page=3)
    assert (result.page, result.puzzles[0].solution) == (3, packed(generated(seed=2).solution))
    assert edge.hint(io.BytesIO(booklet.read_bytes())).steps
    statuses = [line["status"] for line in invoke("hint", booklet, "--json").lines]
    assert statuses == ["solved", "solved", "no_grid", "solved"]


def test_a_folder_s_heic_and_unended_jpeg_are_read_and_its_links_are_named(tmp_path, photo):
    photo.with_name("phone.heic").write_bytes(encoded(PIL.Image.open(photo), "HEIF"))
    photo.write_bytes(photo.read_bytes()[:-2])
    photo.with_name("elsewhere").symlink_to(tmp_path)
    ran = invoke("scan", photo.parent, "--json")
    assert [line["puzzles"][0]["solution"] for line in ran.lines] == [packed(PUZZLE.solution)] * 2
    assert "as a link to a folder: elsewhere" in ran.err


def test_a_folder_that_cannot_be_looked_into_is_an_error(photo, monkeypatch):
    locked = photo.with_name("locked")
    locked.mkdir()
    real = os.scandir

    def scandir(path):
        if Path(path) == locked:
            raise PermissionError(13, "Permission denied", path)
        return real(path)

    monkeypatch.setattr(os, "scandir", scandir)
    ran = invoke("scan", photo.parent, "--json")
    assert (ran.code, [line["reason_code"] for line in ran.lines]) == (2, ["cannot_open", None])


@pytest.mark.parametrize(("kind", "size"), [("killer", 9), ("samurai", 9), ("classic", 6), ("classic", 16)])
def test_any_kind_is_printed_and_sets_the_exit_code(tmp_path, wall, reads_as, kind, size):
    grid = known_grid(generated(kind, size=size))
    reads_as(grid)
    ran = invoke("scan", wall, "--out", tmp_path / "out")
    assert ran.code == 0 and not (tmp_path / "out/failed").exists()
    assert all(line.strip() in ran.out for line in format_rows(grid.solution, grid.box).splitlines())
    assert all(format_cage(cage) in ran.out for cage in grid.cages)


def test_a_cage_and_a_sum_can_be_corrected(wall, reads_as):
    right = known_grid(generated("killer"))
    first, second, third, *rest = sorted(right.cages, key=lambda cage: -len(cage.cells))
    joined = GridCage(first.sum, first.cells + second.cells)
    misread = [joined, GridCage(third.sum + 1, third.cells), *rest]
    reads_as(replace(right, cages=misread, status="unreadable", solution=None))
    assert invoke("scan", wall).code == 1
    sum_alone = format_cage(GridCage(third.sum, third.cells[:1])).replace(" ", "")
    ran = invoke("scan", wall, "--json", "--correct", format_cage(second), "--correct", sum_alone)
    assert (ran.code, ran.lines[0]["grids"][0]["solution"]) == (0, right.solution)


def test_a_chosen_grid_is_corrected_in_its_own_symbols(wall, reads_as):
    large = generated(size=16)
    cell = large.givens.index(0)
    reads_as(known_grid(PUZZLE), known_grid(large))
    given = f"{cell // 16 + 1},{cell % 16 + 1},{large.solution[cell]}"
    grid = invoke("scan", wall, "--json", "--grid", 2, "--correct", given).lines[0]["grids"][1]
    assert " ".join(grid["givens"]).split()[cell] == str(large.solution[cell])
    for words, cause in ((["--grid", 3], "no puzzle 3"), (["--grid", 1], "'10' is not one of 1 to 9")):
        ran = invoke("scan", wall, *words, "--correct", "1,1,10")
        assert (ran.code, cause in ran.err) == (2, True)


def test_csv_has_a_row_for_each_grid(tmp_path, wall, reads_as):
    small = generated(size=6)
    entries = tuple(0 if given else digit for given, digit in zip(small.givens, small.solution, strict=True))
    cell = small.givens.index(0)
    spoiled = with_digits(entries, [(cell, entries[cell] % 6 + 1)])
    unreadable = known_grid(generated("killer"), status="unreadable", solution=None)
    reads_as(known_grid(small, entries=entries), known_grid(small, entries=spoiled), known_grid(PUZZLE), unreadable)
    blanks = small.givens.count(0)
    assert invoke("scan", "--csv", wall, tmp_path / "gone.jpg").out.splitlines() == [
        "file,page,kind,status,filled,mistakes,finished",
        f"{wall},,classic,solved,{blanks},0,true",
        f"{wall},,classic,solved,{blanks},1,false",
        f"{wall},,classic,solved,0,0,false",
        f"{wall},,killer,unreadable,0,,",
        f"{tmp_path}/gone.jpg,,,error,,,",
    ]


def test_in_csv_a_doubtful_cell_counts_neither_for_nor_against_the_player(wall, reads_as):
    entries = tuple(0 if given else digit for given, digit in zip(PUZZLE.givens, PUZZLE.solution, strict=True))
    unclear, empty = [cell for cell, digit in enumerate(entries) if digit][:2]
    changes = [[], [(unclear, 0)], [(unclear, 0), (empty, 0)]]
    doubtful = [Cell.at(unclear)]
    reads_as(*(known_grid(PUZZLE, entries=with_digits(entries, each), doubtful=doubtful) for each in changes))
    table = csv.DictReader(io.StringIO(invoke("scan", "--csv", wall).out))
    assert [row["finished"] for row in table] == ["", "", "false"]


@pytest.mark.parametrize(
    "name", ["=1+1.png", "+1.png", "-1.png", "@A1.png", " =1.png", 'a, "b".png', "a;=1.png", "3-4"]
)
def test_a_name_in_csv_stays_text_and_names_its_file(tmp_path, wall, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    wall.rename(name)
    text = invoke("scan", "--csv", ".").out
    (row,) = csv.DictReader(io.StringIO(text))
    assert Path(row["file"]).samefile(name)
    for delimiter in ",;":
        cells = [cell for line in csv.reader(io.StringIO(text), delimiter=delimiter) for cell in line]
        assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)


def test_any_name_under_an_ascii_locale(tmp_path):
    name = "Zoë 数独"
    folder = tmp_path / "in"
    save_photo(folder / f"{name}.jpg", PUZZLE)
    (folder / f"{name}.txt").write_text(packed(PUZZLE.givens))
    ascii_locale = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}

    def output(*words):
        return subprocess.check_output([sys.executable, "-m", "edge", *words], env=ascii_locale).decode()

    assert name in output("scan", folder, "--out", tmp_path / "out", "--stages", tmp_path / name)
    assert (tmp_path / "out" / f"{name}.jpg").exists() and any((tmp_path / name).iterdir())
    assert json.loads(output("scan", folder, "--json"))["source"] == f"{folder}/{name}.jpg"
    table = output("scan", folder, "--csv")
    assert table.startswith("\ufefffile,") and name in table
    assert f"{name}.jpg: match" in output("check", folder)
