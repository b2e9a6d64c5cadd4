"""Sending files from the page, in Chromium."""

import io
import re

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image
from playwright.sync_api import expect

from edge.contract.messages import MAX_UPLOAD_BYTES
from edge.contract.result import Result
from tests.dashboard.looks import blanks, cell, expect_grid, expect_in_view, upload
from tests.support.broker import Broker
from tests.support.browser import PHONE
from tests.support.dashboard import PUZZLE, PretendDevice, jpeg, made_up_result
from tests.support.puzzles import generated

MOSQUITTO_2_1_LIMIT = 2_000_000
EXIF_ORIENTATION = 0x0112
TURNED_RIGHT = 6


@pytest.fixture
def broker(tmp_path):
    limited = Broker(tmp_path / "broker")
    limited.more_config.append(f"max_packet_size {MOSQUITTO_2_1_LIMIT}")
    with limited:
        yield limited


def answer(device, request, result_id, puzzle=PUZZLE, **fields):
    device.show(replace(made_up_result(result_id, puzzle), request=request, **fields))


def test_a_phones_photo_is_shrunk_to_fit_the_broker_and_stays_upright(open_page, dashboard, device):
    photo = Image.fromarray(np.random.default_rng(0).integers(0, 256, (1500, 2400), np.uint8))
    exif = photo.getexif()
    exif[EXIF_ORIENTATION] = TURNED_RIGHT
    file = io.BytesIO()
    photo.save(file, "JPEG", quality=95, exif=exif)
    assert file.tell() > MOSQUITTO_2_1_LIMIT
    upload(open_page(dashboard.url), ("IMG_1.jpg", file.getvalue()))
    sent = Image.open(io.BytesIO(device.next_command("scan")[0].payload))
    assert sent.height >= 1500
    assert sent.width / sent.height == pytest.approx(1500 / 2400, abs=0.01)


@pytest.mark.parametrize(("size", "limit"), [(3_000_000, "2,000,000 bytes"), (MAX_UPLOAD_BYTES + 1, "16 MiB")])
def test_a_file_that_cannot_be_shrunk_is_refused_by_the_limit_that_it_met(open_page, dashboard, device, size, limit):
    page = open_page(dashboard.url)
    upload(page, ("paper.pdf", bytes(size)))
    expect(page.locator("#toast")).to_contain_text("Could not upload paper.pdf")
    expect(page.locator("#uploads")).to_contain_text(re.compile(f"{limit}.*Print a few pages at a time"))
    upload(page, ("small.heic", b"as it is"))
    assert device.next_command("scan")[0].payload == b"as it is"


def test_a_small_file_of_very_many_pixels_is_shrunk_and_a_video_or_large_heic_gets_advice(open_page, dashboard, device):
    device.report(max_upload_bytes=MOSQUITTO_2_1_LIMIT)
    file = io.BytesIO()
    Image.new("1", (3500, 4950), 1).save(file, "PNG")
    page = open_page(dashboard.url)
    upload(page, ("film.mp4", b"film"), ("IMG_2.HEIC", bytes(4_000_000)), ("scan.png", file.getvalue()))
    expect(page.locator("#uploads .poor")).to_contain_text(["upload a screenshot", "export it as JPEG"])
    assert Image.open(io.BytesIO(device.next_command("scan")[0].payload)).height == 3200


def test_an_answer_without_a_puzzle_stays_and_a_booklet_opens_at_its_first_puzzle(open_page, dashboard, device):
    page = open_page(dashboard.url, **PHONE)
    upload(page, ("book.pdf", b"%PDF"))
    _, request = device.next_command("scan")
    device.show(Result(status="no_grid", reason="Only a cover", id="cover", seq=1, request=request, page=1))
    expect(page.locator("#summary")).to_have_text("Only a cover")
    device.show(made_up_result("camera", generated("jigsaw"), seq=2))
    expect(page.locator("#offer")).to_have_text("New scan")
    expect(page.locator("#summary")).to_have_text("Only a cover")
    answer(device, request, "second", page=2, seq=3)
    answer(device, request, "third", generated("killer"), page=3, seq=4)
    expect(page.locator("#uploads button")).to_have_count(3)
    expect_grid(page, PUZZLE, PUZZLE.solution)
    expect_in_view(page, "#headline")


def test_uploads_that_overlap_are_all_answered(open_page, dashboard, device, broker):
    hall = PretendDevice(broker.record(), "the-hall")
    page = open_page(dashboard.url + "#device=pretend")
    upload(page, ("one.jpg", jpeg("1")))
    upload(page, ("two.jpg", jpeg("2")))
    page.locator(".device", has_text="the-hall").click()
    upload(page, ("three.jpg", jpeg("3")))
    answer(hall, hall.next_command("scan")[1], "three", generated("jigsaw"))
    expect(page.locator("#uploads small")).to_have_text(["Solved · Jigsaw"])
    answer(device, device.next_command("scan")[1], "one")
    answer(device, device.next_command("scan")[1], "two", generated("killer"))
    expect(page.locator("#toast")).to_have_text("pretend: two.jpg: Solved · Killer")
    page.locator(".device", has_text="pretend").click()
    expect(page.locator("#uploads small")).to_have_text(["Solved · Killer", "Solved · Classic"])
    expect(page.locator("#summary")).to_contain_text("Killer")


def test_each_page_of_a_pdf_gets_a_line(open_page, dashboard, device):
    page = open_page(dashboard.url)
    upload(page, ("book.pdf", b"%PDF"))
    _, request = device.next_command("scan")
    for number, kind in enumerate(["classic", "jigsaw", "killer"], 1):
        answer(device, request, kind, generated(kind), page=number, seq=number)
    expect(page.locator("#uploads b")).to_have_text([f"book.pdf, page {number}" for number in (1, 2, 3)])
    expect(page.locator("#summary")).to_contain_text("Classic")
    page.locator("#uploads button").last.click()
    expect(page.locator("#summary")).to_contain_text("Killer")
    device.refuse(request, "Page 4 is damaged")
    expect(page.locator("#uploads .poor")).to_have_text("book.pdfPage 4 is damaged")


def test_a_slow_upload_does_not_take_the_board_from_someone_who_went_on_playing(open_page, dashboard, device):
    device.show(made_up_result())
    page = open_page(dashboard.url)
    upload(page, ("next.jpg", jpeg("")))
    cell(page, blanks(PUZZLE)[0]).click()
    answer(device, device.next_command("scan")[1], "next", generated("jigsaw"))
    expect(page.locator("#offer")).to_have_text("New scan")
    expect_grid(page, PUZZLE, PUZZLE.solution)
