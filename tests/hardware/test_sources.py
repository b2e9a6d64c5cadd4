"""What every source promises, then what is each one's own."""

import os
import subprocess
import sys
from contextlib import closing
from operator import attrgetter

import cv2
import numpy as np
import pytest
from msgspec.structs import replace

from edge.config.hardware import CameraSettings
from edge.hardware.frames import CameraError, Frame, SourceError, YuvFrame
from edge.hardware.mjpeg import JpegFrame
from edge.hardware.sources import open_source
from edge.hardware.video import Video
from tests.hardware.conftest import NOISE, SCENE_BGR, as_row, plain
from tests.support.cameras import CameraServer, as_jpeg
from tests.support.live import write_clip


@pytest.fixture(params=["picamera", "usb", "usb mjpeg", "photo", "folder", "video", "rtsp", "mjpeg", "still"])
def name(request, tmp_path):
    kind = request.param
    large = plain(SCENE_BGR, (1600, 1200))
    if kind == "picamera":
        request.getfixturevalue("pi_camera")
        return "picamera"
    if kind.startswith("usb"):
        capture = request.getfixturevalue("usb_camera")
        if kind == "usb mjpeg":
            capture.retrieve.return_value = as_row(as_jpeg(large))
        return "/dev/null"  # Any character device will do.
    if kind == "video":
        return str(write_clip(tmp_path / "clip.mp4", [plain(SCENE_BGR)] * 600, fps=1))
    if kind in ("rtsp", "mjpeg", "still"):
        server = CameraServer(kind, tmp_path, plain(SCENE_BGR, (1408, 160) if kind == "rtsp" else (1600, 1200)))
        request.addfinalizer(server.stop)
        return server.url()
    cv2.imwrite(str(tmp_path / "photo.png"), large)
    return str(tmp_path / "photo.png" if kind == "photo" else tmp_path)


def first_frame(name, **settings):
    with closing(open_source(CameraSettings(name, **settings))) as source:
        source.open()
        return source.read(sharp=True, fresh=True)


def test_every_source_gives_the_same_view_in_every_form(name):
    frame = first_frame(name)
    height, width = frame.grey.shape
    assert frame.colour.shape == (height, width, 3)
    assert max(frame.small.shape) <= 800 and width <= 1280 and frame.sharp.grey.shape[1] >= width
    for form in (frame.small, frame.sharp.colour):
        assert form.shape[1] / form.shape[0] == pytest.approx(width / height, rel=0.01)
    for colour in (frame.colour, frame.sharp.colour):
        assert np.abs(colour.astype(int) - SCENE_BGR).max() <= 8


def test_every_source_crops_every_form_of_its_picture(name):
    whole = first_frame(name)
    part = first_frame(name, crop=(0.25, 0, 0.75, 0.5))
    for form in ("pixels", "small", "grey", "colour", "sharp.grey", "sharp.colour"):
        (height, width), kept = attrgetter(form)(whole).shape[:2], attrgetter(form)(part).shape[:2]
        assert kept[0] <= height and kept[1] / kept[0] == pytest.approx(width / height, rel=0.03), form
        assert form == "small" or kept == pytest.approx((height / 2, width / 2), abs=1), form


@pytest.mark.parametrize("flip", [False, True])
@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_the_crop_is_of_the_picture_as_it_is_seen(rotation, flip):
    room = cv2.resize(NOISE, (200, 160))
    seen = CameraSettings(rotation=rotation, flip=flip)
    for make in (
        lambda settings: Frame(room, settings),
        lambda settings: JpegFrame(as_jpeg(room), settings),
        lambda settings: YuvFrame(cv2.cvtColor(room, cv2.COLOR_BGR2YUV_I420), 160, settings),
    ):
        whole, part = make(seen), make(replace(seen, crop=(0.1, 0.25, 0.5, 0.95)))
        for form in ("small", "grey", "colour"):
            height, width = getattr(whole, form).shape[:2]
            wanted = getattr(whole, form)[height // 4 : height * 19 // 20, width // 10 : width // 2]
            assert np.array_equal(getattr(part, form), wanted)


def test_every_source_turns_its_picture(name):
    frame = first_frame(name, rotation=90)
    assert all(form.shape[0] > form.shape[1] for form in (frame.grey, frame.small, frame.colour, frame.sharp.colour))


def test_every_source_can_be_closed_twice_and_opened_again(name):
    source = open_source(CameraSettings(name))
    source.open()
    source.close()
    source.close()
    with pytest.raises(CameraError):
        source.read()
    source.open()
    assert source.read().colour.any() and source.period_s > 0
    source.close()


@pytest.mark.parametrize(
    ("settings", "corner"),
    [({}, (0, 0)), ({"rotation": 90}, (0, -1)), ({"rotation": 180}, (-1, -1)), ({"flip": True}, (0, -1))],
)
def test_where_the_top_left_pixel_goes(settings, corner):
    pixels = plain(0)
    pixels[0, 0] = 255
    assert Frame(pixels, CameraSettings(**settings)).grey[corner] == 255


def test_a_video_keeps_its_own_time_and_then_shows_nothing(tmp_path):
    now = [0.0]
    clip = write_clip(tmp_path / "clip.mp4", [plain(20 * step + 20) for step in range(10)], fps=10)
    video = Video(clip, CameraSettings(), lambda: now[0])
    video.open()
    levels = [video.read().grey.mean() for now[0] in (0, 0.01, 0.1, 0.7, 1.5, 99)]
    assert levels == pytest.approx([20, 20, 40, 160, 0, 0], abs=6)


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("gone.jpg", None, "No such source"),
        ("empty.jpg", b"", "empty"),
        ("notes.txt", b"not a picture" * 99, "Cannot play"),
        ("clip.mp4", b"not a video" * 99, "damaged or not a video"),
    ],
)
def test_a_bad_file_is_refused_at_once_by_name(tmp_path, capfd, file, content, message):
    if content is not None:
        (tmp_path / file).write_bytes(content)
    with pytest.raises(SourceError, match=message) as refusal:
        open_source(CameraSettings(str(tmp_path / file)))
    assert file in str(refusal.value) and "VIDEOIO" not in capfd.readouterr().err


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    cv2.imwrite(str(tmp_path / "photo.png"), plain(70))
    assert first_frame("~/photo.png").grey.max() == 70


def test_a_video_s_name_need_not_be_ascii_where_the_locale_is(tmp_path):
    clip = write_clip(tmp_path / "vidéo.mp4", [plain(70)])
    code = "import sys; from edge.hardware import sources as s; s.open_source(s.CameraSettings(sys.argv[1])).open()"
    ascii_locale = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert subprocess.call([sys.executable, "-c", code, clip], env=ascii_locale) == 0
