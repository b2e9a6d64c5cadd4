import io
import struct
import sys
import zlib

import cv2
import numpy as np
import PIL.Image
import pytest
from PIL import ImageOps

from edge.vision.loading import MAX_BYTES, MAX_SIDE, ImageError, from_array, is_picture, load

BLOCKS = np.array([[(200, 30, 30), (30, 200, 30), (30, 30, 200)], [(0, 0, 0), (128, 128, 128), (255, 255, 255)]])
PICTURE = PIL.Image.fromarray(BLOCKS.astype(np.uint8)).resize((192, 128), PIL.Image.Resampling.NEAREST)


def encoded(picture, form, **options):
    file = io.BytesIO()
    picture.save(file, form, **options)
    return file.getvalue()


def assert_shows(photo, picture):
    expected = np.asarray(picture.convert("RGB"))[..., ::-1]
    assert (photo.width, photo.height) == picture.size
    assert photo.pixels.dtype == np.uint8
    assert np.abs(photo.pixels.astype(int) - cv2.resize(expected, photo.pixels.shape[1::-1])).mean() < 4


def refusal(source, **options):
    with pytest.raises(ImageError) as caught:
        load(source, **options)
    return caught.value


@pytest.mark.parametrize(
    ("mode", "form", "options"),
    [
        *[(mode, "JPEG", {}) for mode in ("RGB", "L", "CMYK")],
        ("RGB", "JPEG", {"progressive": True}),
        *[(mode, "PNG", {}) for mode in ("RGB", "RGBA", "L", "LA", "P", "1")],
        *[("RGB", form, {}) for form in ("WEBP", "GIF", "BMP", "TIFF")],
        ("CMYK", "TIFF", {"compression": "tiff_lzw"}),
    ],
)
def test_opens_each_format_under_any_name(tmp_path, mode, form, options):
    picture, path = PICTURE.convert(mode), tmp_path / "fotografía 1.dat"
    path.write_bytes(encoded(picture, form, **options))
    assert is_picture(path)
    assert_shows(load(path), picture)


@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_is_turned_upright(form, orientation):
    picture = PICTURE.copy()
    picture.getexif()[0x0112] = orientation
    assert_shows(load(encoded(picture, form, exif=picture.getexif())), ImageOps.exif_transpose(picture))


@pytest.mark.parametrize("brightest", [4095, 65535])
def test_deep_grey_keeps_its_contrast(brightest):
    grey = PICTURE.convert("L")
    _, data = cv2.imencode(".png", (np.asarray(grey) / 255 * brightest).astype(np.uint16))
    assert_shows(load(data.tobytes()), grey)


@pytest.mark.parametrize("ink", [0, 255])
def test_ink_on_a_transparent_ground_stays_visible(ink):
    pixels = np.full((20, 20, 4), (ink, ink, ink, 0), np.uint8)
    pixels[5:8, :, 3] = 255
    shown = load(encoded(PIL.Image.fromarray(pixels), "PNG")).pixels
    assert (shown[6, 6, 0], shown[15, 15, 0]) == (ink, 255 - ink)


@pytest.mark.parametrize(("mode", "form"), [("RGB", "JPEG"), ("CMYK", "JPEG"), ("RGB", "BMP")])
def test_a_large_picture_is_reduced_but_keeps_its_size(mode, form):
    picture = PICTURE.convert(mode).resize((6001, 601), PIL.Image.Resampling.NEAREST)
    photo = load(encoded(picture, form))
    assert MAX_SIDE / 2 <= photo.pixels.shape[1] <= MAX_SIDE
    assert_shows(photo, picture)


@pytest.mark.parametrize("form", ["JPEG", "PNG", "GIF", "BMP", "TIFF", "WEBP"])
@pytest.mark.parametrize("share", [0.02, 0.6])
def test_a_truncated_file_is_called_that(form, share):
    data = encoded(PIL.Image.fromarray(np.random.default_rng(0).integers(0, 255, (64, 64, 3), np.uint8)), form)
    assert "truncated" in refusal(data[: int(len(data) * share)]).message


@pytest.mark.parametrize("side", [9000, 12000, 60000])
def test_too_many_pixels_are_refused_from_the_header(side):
    data = encoded(PICTURE, "PNG")
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    error = refusal(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])
    assert (error.code, "80 megapixels" in error.message) == ("too_large", True)


def test_a_tighter_limit_spares_baseline_jpeg():
    assert load(encoded(PICTURE, "JPEG"), max_whole_pixels=1000).width == 192
    assert refusal(encoded(PICTURE, "JPEG", progressive=True), max_whole_pixels=1000).code == "too_large"
    assert refusal(encoded(PICTURE, "PNG"), max_whole_pixels=1000).code == "too_large"


def test_bad_files_are_told_apart(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    assert refusal(tmp_path / "huge").code == "too_large"
    assert refusal(tmp_path / "gone.jpg").code == "missing"
    assert refusal(tmp_path).code == "not_an_image"
    assert refusal(b"").code == "empty"
    assert refusal(b"Dear diary").code == "not_an_image"
    assert "PDF" in refusal(b"%PDF-1.4").message


def test_heic_says_what_to_do(monkeypatch):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    assert "save it as a JPEG" in refusal(b"\0\0\0\x18ftypheic" + bytes(100)).message


def test_arrays_of_any_depth():
    bgr = np.asarray(PICTURE)[..., ::-1]
    for array in (bgr, bgr / 255, bgr.astype(int), bgr.astype(np.uint16) * 257, cv2.cvtColor(bgr, cv2.COLOR_BGR2BGRA)):
        assert_shows(from_array(array), PICTURE)
    assert_shows(from_array(np.asarray(PICTURE.convert("L"))), PICTURE.convert("L"))


@pytest.mark.parametrize("array", [None, np.zeros(9), np.zeros((0, 9)), np.zeros((9, 9, 2)), np.array([["a"]])])
def test_other_arrays_are_refused(array):
    with pytest.raises(ImageError, match="Expected an array"):
        from_array(array)
