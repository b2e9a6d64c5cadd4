import threading

import cv2
import PIL.Image
import pytest

from edge.config.hardware import CameraSettings
from edge.hardware.frames import CameraError
from edge.hardware.slideshow import Slideshow
from edge.vision.loading import PictureFile
from tests.hardware.conftest import plain
from tests.support.pictures import encoded
from tests.support.waiting import DEADLINE_S, wait_until


def png(level):
    return cv2.imencode(".png", plain(level))[1].tobytes()


def played(path, patience_s=DEADLINE_S):
    """A function from some times to the grey levels that are in view then."""
    now = [0.0]
    show = Slideshow(path, CameraSettings(slide_s=5), lambda: now[0], patience_s)
    show.open()
    return lambda *times: [int(show.read().grey[9, 9]) for now[0] in times]


def test_a_folder_goes_round_in_order_and_passes_over_other_files(tmp_path, caplog):
    for level in (10, 20):
        (tmp_path / f"{level}.png").write_bytes(png(level))
    (tmp_path / "15.txt").write_text("notes")
    assert played(tmp_path)(0, 4.9, 5, 9, 10, 15, 20) == [10, 10, 20, 20, 10, 20, 10]
    assert caplog.text.count("15.txt") == 1


def test_a_new_file_is_shown_next_and_once(tmp_path):
    for level in (10, 20):
        (tmp_path / f"{level}.png").write_bytes(png(level))
    at = played(tmp_path)
    (tmp_path / "90.png").write_bytes(png(90))
    assert at(1, 2, 5, 10, 15, 20) == [10, 10, 90, 20, 10, 20]


def test_an_empty_folder_waits_until_a_file_is_whole(tmp_path):
    at = played(tmp_path)
    for second, level in enumerate((30, 40, 50), 1):  # It is still changing, though each state would open.
        (tmp_path / "scan.png").write_bytes(png(level) + bytes(second))
        assert at(second) == [0]
    assert at(4, 99) == [50, 50]


def test_a_file_whose_writing_paused_is_tried_again(tmp_path):
    at = played(tmp_path)
    (tmp_path / "scan.png").write_bytes(png(50)[:60])
    (tmp_path / "next.png.part").write_bytes(png(70))
    assert at(1, 2, 3) == [0, 0, 0]
    (tmp_path / "scan.png").write_bytes(png(50))
    assert at(4, 5) == [0, 50]


def test_a_pdf_is_shown_page_by_page(tmp_path):
    first, second = (PIL.Image.fromarray(plain(level)) for level in (60, 120))
    at = played(tmp_path)
    (tmp_path / "scan.pdf").write_bytes(encoded(first, "PDF", save_all=True, append_images=[second]))
    assert at(1, 2, 7, 12) == [0, 60, 120, 120]
    assert played(tmp_path / "scan.pdf")(0, 5, 10) == [60, 120, 60]


def test_files_may_be_taken_away_and_so_may_the_folder(tmp_path):
    for level in (10, 20):
        (tmp_path / f"{level}.png").write_bytes(png(level))
    at = played(tmp_path)
    for path in list(tmp_path.iterdir()):
        path.unlink()
    assert at(5, 10) == [10, 10]
    tmp_path.rmdir()
    with pytest.raises(CameraError, match="Cannot look into"):
        at(15)


@pytest.mark.parametrize("is_there_at_the_start", [True, False])
def test_frames_keep_coming_while_a_slow_page_is_drawn(tmp_path, monkeypatch, is_there_at_the_start):
    is_drawn = threading.Event()
    photo = PictureFile.photo
    monkeypatch.setattr(PictureFile, "photo", lambda *args: is_drawn.wait(DEADLINE_S) and photo(*args))
    pdf = encoded(PIL.Image.fromarray(plain(60)), "PDF")
    if is_there_at_the_start:
        (tmp_path / "slow.pdf").write_bytes(pdf)
    at = played(tmp_path, patience_s=0.01)
    if not is_there_at_the_start:
        (tmp_path / "slow.pdf").write_bytes(pdf)
    assert at(1, 2, 3, 40) == [0, 0, 0, 0]
    (tmp_path / "later.png").write_bytes(png(90))
    is_drawn.set()
    wait_until(lambda: at(60) == [60])
    assert at(61, 62, 64) == [60, 60, 60]
    wait_until(lambda: at(65) == [90])
