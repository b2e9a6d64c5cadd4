"""LibreOffice Calc opens the table of `scan --csv`."""

import sys
from xml.etree import ElementTree

import pytest

from tests.support.device import photo_of
from tests.support.packaging import ROOT, run
from tests.support.puzzles import generated
from tests.system.machine import need

pytestmark = pytest.mark.system

TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
NAMES = (
    "Zoë Łuk 数独.jpg",
    "=1+1.jpg",
    "=SUM(E2,E3)",
    "+1.jpg",
    "-1.jpg",
    "@A1.jpg",
    'Doe, "Jo".jpg',
    "'tis;=1.jpg",
    "007",
    "2026-03-04",
    "TRUE",
)
# The first leaves the character set to Calc. The second also parts at semicolons, and seeks dates and formulas.
IMPORTS = {"plain": "CSV:44,34,0", "eager": "CSV:44/59,34,76,1,,1033,false,true,,,,,true"}


def opened_in_calc(table, options):
    """Each row, as the type and the text of each cell that has a value."""
    profile = f"-env:UserInstallation={(table.parent / 'profile').as_uri()}"
    run("soffice", profile, "--headless", f"--infilter={options}", "--convert-to", "fods", table, cwd=table.parent)
    sheet = ElementTree.parse(table.with_suffix(".fods"))
    assert not [cell for cell in sheet.iter(f"{TABLE}table-cell") if cell.get(f"{TABLE}formula")]
    return [
        [(cell.get(f"{OFFICE}value-type"), "".join(cell.itertext()).strip()) for cell in row if len(cell)]
        for row in sheet.iter(f"{TABLE}table-row")
    ]


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    need("libreoffice-calc-nogui")
    folder = tmp_path_factory.mktemp("pile")
    photo = photo_of(generated(size=6))
    for name in NAMES:
        (folder / name).write_bytes(photo)
    scan = [sys.executable, "-m", "edge", "scan", "--csv", "--", *NAMES]
    path = tmp_path_factory.mktemp("table") / "marks.csv"
    path.write_text(run("env", f"PYTHONPATH={ROOT}", *scan, cwd=folder).stdout)
    return path


@pytest.mark.parametrize("way", IMPORTS)
def test_names_stay_whole_text_and_counts_are_numbers(table, way):
    header, *rows = opened_in_calc(table, IMPORTS[way])
    assert [text for _, text in header] == ["file", "page", "kind", "status", "filled", "mistakes", "finished"]
    assert [(kind, text.removeprefix("./")) for (kind, text), *_ in rows] == [("string", name) for name in NAMES]
    for _, kind, status, counts, finished in rows:  # Calc stores the two equal counts as one repeated cell.
        assert (kind, status, counts) == (("string", "classic"), ("string", "solved"), ("float", "0"))
        assert finished[1].lower() == "false"
