import io
import os
import struct
import zlib

import cv2
import numpy as np
import PIL.Image
import pytest
from PIL import ImageOps, TiffImagePlugin

from edge.vision.loading import ImageError, PictureFile, from_array, is_picture, load, load_pages
from edge.vision.loading.files import MAX_BYTES
from edge.vision.loading.photo import READ_SIDE_PX
from tests.support.pictures import PICTURE, assert_shows, encoded, refusal

NOISE = PIL.Image.fromarray(np.random.default_rng(0).integers(0, 255, (64, 64, 3), np.uint8))
JPEG_OPTIONS = [{}, {"optimize": True}, {"progressive": True}, {"restart_marker_rows": 1}]


@pytest.mark.parametrize(
    ("mode", "form", "options"),
    [
        *[(mode, "JPEG", {}) for mode in ("RGB", "L", "CMYK")],
        ("RGB", "JPEG", {"progressive": True}),
        *[(mode, "PNG", {}) for mode in ("RGB", "RGBA", "L", "LA", "P", "1")],
        *[("RGB", form, {}) for form in ("WEBP", "GIF", "BMP", "TIFF", "HEIF")],
        ("CMYK", "TIFF", {"compression": "tiff_lzw"}),
    ],
)
def test_opens_each_format_under_any_name(tmp_path, mode, form, options):
    picture, path = PICTURE.convert(mode), tmp_path / "fotografía 1.dat"
    path.write_bytes(encoded(picture, form, **options))
    assert is_picture(path)
    assert_shows(load(path), picture)


@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_is_turned_upright(form, orientation):
    picture = PICTURE.copy()
    picture.getexif()[0x0112] = orientation
    assert_shows(load(encoded(picture, form, exif=picture.getexif().tobytes())), ImageOps.exif_transpose(picture))


@pytest.mark.parametrize("brightest", [4095, 65535])
def test_deep_grey_keeps_its_contrast(brightest):
    grey = PICTURE.convert("L")
    _, data = cv2.imencode(".png", (np.asarray(grey) / 255 * brightest).astype(np.uint16))
    assert_shows(load(data.tobytes()), grey)


def test_a_deep_heic_of_odd_size():
    grey = PICTURE.convert("L").resize((191, 127), PIL.Image.Resampling.NEAREST)
    assert_shows(load(encoded(PIL.Image.fromarray(np.asarray(grey).astype(np.uint16) * 257), "HEIF")), grey)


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
    assert READ_SIDE_PX / 2 <= photo.pixels.shape[1] <= READ_SIDE_PX
    assert_shows(photo, picture)


@pytest.mark.parametrize("form", ["JPEG", "PNG", "GIF", "BMP", "TIFF", "WEBP", "HEIF"])
@pytest.mark.parametrize("share", [0.02, 0.6])
def test_a_truncated_file_is_called_that(form, share):
    data = encoded(NOISE, form)
    assert "truncated" in refusal(data[: int(len(data) * share)]).message


@pytest.mark.parametrize("size", [(9000, 9000), (12000, 12000), (60000, 60000), (1, 79_000_000), (79_000_000, 1)])
def test_too_many_pixels_are_refused_from_the_header(size):
    data = encoded(PICTURE, "PNG")
    header = b"IHDR" + struct.pack(">II", *size) + data[24:29]
    error = refusal(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])
    assert (error.code, "80 megapixels" in error.message) == ("too_large", True)


@pytest.mark.parametrize("options", JPEG_OPTIONS)
@pytest.mark.parametrize("padding", [b"", bytes(100)])
def test_a_jpeg_that_lacks_only_its_end_marker_is_whole(options, padding):
    data = encoded(NOISE, "JPEG", **options)
    assert np.array_equal(load(data[:-2] + padding).pixels, load(data).pixels)


@pytest.mark.parametrize("options", JPEG_OPTIONS)
@pytest.mark.parametrize("lost", [40, 300, 1000])
def test_a_jpeg_that_lacks_more_is_damaged(options, lost):
    assert refusal(encoded(NOISE, "JPEG", **options)[:-lost]).code == "damaged"


def test_a_file_object_is_read_from_where_it_stands_and_left_open():
    file = io.BytesIO(b"head" + encoded(PICTURE, "PNG"))
    file.read(4)
    assert_shows(load(file), PICTURE)
    assert not file.closed
    assert '"rb"' in refusal(io.StringIO("text")).message


def test_a_pipe_is_read():
    reading, writing = os.pipe()
    with os.fdopen(writing, "wb") as pipe:
        pipe.write(encoded(PICTURE, "PNG"))
    with os.fdopen(reading, "rb") as pipe:
        assert_shows(load(pipe), PICTURE)


def test_bad_files_are_told_apart(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    assert refusal(tmp_path / "huge").code == "too_large"
    assert refusal(tmp_path / "gone.jpg").code == "missing"
    assert refusal(tmp_path).code == "not_an_image"
    assert refusal(b"").code == "empty"
    assert refusal(b"Dear diary").code == "not_an_image"


def test_arrays_of_any_depth():
    bgr = np.asarray(PICTURE)[..., ::-1]
    for array in (bgr, bgr / 255, bgr.astype(int), bgr.astype(np.uint16) * 257, cv2.cvtColor(bgr, cv2.COLOR_BGR2BGRA)):
        assert_shows(from_array(array), PICTURE)
    assert_shows(from_array(np.asarray(PICTURE.convert("L"))), PICTURE.convert("L"))


@pytest.mark.parametrize("array", [None, np.zeros(9), np.zeros((0, 9)), np.zeros((9, 9, 2)), np.array([["a"]])])
def test_other_arrays_are_refused(array):
    with pytest.raises(ImageError, match="Expected an array"):
        from_array(array)


PAGES = [PICTURE, PICTURE.rotate(90, expand=True).convert("L"), PICTURE.rotate(180)]


def tiff_of(pages):
    return encoded(pages[0], "TIFF", save_all=True, append_images=pages[1:], compression="tiff_lzw")


def test_every_page_of_a_tiff_is_read():
    photos = list(load_pages(tiff_of(PAGES)))
    assert [photo.page for photo in photos] == [1, 2, 3]
    for photo, picture in zip(photos, PAGES, strict=True):
        assert_shows(photo, picture)
    assert load(tiff_of(PAGES[:1])).page is None


def test_a_tiff_s_thumbnail_is_no_page():
    file = io.BytesIO()
    with TiffImagePlugin.AppendingTiffWriter(file) as writer:
        for picture, subfile_type in [(PICTURE, 0), (PICTURE.resize((24, 16)), 1), (PAGES[1], 0)]:
            picture.save(writer, "TIFF", tiffinfo={254: subfile_type})
            writer.newFrame()
    assert [photo.width for photo in load_pages(file.getvalue())] == [PICTURE.width, PAGES[1].width]


def test_a_tiff_of_too_many_pages_is_refused_before_the_first():
    assert len(list(load_pages(tiff_of(PAGES), max_pages=3))) == 3
    for most in (1, 2):
        with pytest.raises(ImageError, match=f"too many pages: the limit is {most}"):
            next(load_pages(tiff_of(PAGES), max_pages=most))


def test_a_tiff_that_is_cut_short_does_not_pass_for_a_shorter_one():
    data = tiff_of([NOISE] * 3)
    pages = load_pages(data[: len(data) // 2])
    assert next(pages).page == 1
    with pytest.raises(ImageError, match="truncated"):
        next(pages)


@pytest.mark.parametrize("form", ["GIF", "WEBP", "PNG"])
def test_an_animation_says_that_it_has_more(form):
    with PictureFile(encoded(PICTURE, form, save_all=True, append_images=[PAGES[2]])) as file:
        assert (file.page_count, file.has_unread_frames) == (1, True)
        assert_shows(file.photo(), PICTURE)
    with PictureFile(encoded(PICTURE, form)) as file:
        assert not file.has_unread_frames


@pytest.mark.parametrize("text", ["BMW's puzzles", "P1 of the booklet"])
def test_text_that_begins_as_a_picture_does_is_none(tmp_path, text):
    (tmp_path / "notes").write_text(text)
    assert not is_picture(tmp_path / "notes")
    assert refusal(tmp_path / "notes").code == "not_an_image"
