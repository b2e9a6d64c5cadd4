"""Files in each format, for the tests of loading."""

import io

import cv2
import numpy as np
import PIL.Image
import pillow_heif
import pytest

from edge.render.pdf import write_pdf
from edge.vision.loading import ImageError, load

BLOCKS = np.array([[(200, 30, 30), (30, 200, 30), (30, 30, 200)], [(0, 0, 0), (128, 128, 128), (255, 255, 255)]])
PICTURE = PIL.Image.fromarray(BLOCKS.astype(np.uint8)).resize((192, 128), PIL.Image.Resampling.NEAREST)


def encoded(picture, form, **options):
    file = io.BytesIO()
    if form == "HEIF":
        pillow_heif.register_heif_opener()
        options["enc_params"] = {"preset": "ultrafast"}
    picture.save(file, form, **options)
    return file.getvalue()


def written_pdf(content, size=(595, 842), resources=b"", stream_keys=b"", more=(), trailer=b""):
    """One page with the given drawing commands. `more` are further objects, numbered from 5."""
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 %d %d]/Contents 4 0 R/Resources<<%s>>>>" % (*size, resources),
        pdf_stream(content, stream_keys),
        *more,
    ]
    file = b"%PDF-1.4\n"
    table = b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    ending = b"trailer<</Size %d/Root 1 0 R%s>>\nstartxref\n%d\n%%%%EOF" % (len(objects) + 1, trailer, len(file))
    return file + table + ending


def pdf_stream(data, keys=b""):
    return b"<</Length %d%s>>stream\n%s\nendstream" % (len(data), keys, data)


def assert_shows(photo, picture):
    assert (photo.width, photo.height) == picture.size
    assert_looks_like(photo.pixels, picture)


def assert_looks_like(pixels, picture):
    expected = np.asarray(picture.convert("RGB"))[..., ::-1]
    expected = cv2.resize(expected, pixels.shape[1::-1])
    assert pixels.dtype == np.uint8
    assert cv2.absdiff(pixels, expected).mean() < 4


def refusal(source, **options):
    with pytest.raises(ImageError) as caught:
        load(source, **options)
    return caught.value


def as_pdf(sheets):
    file = io.BytesIO()
    write_pdf(sheets, file)
    return file.getvalue()
