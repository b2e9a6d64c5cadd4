import io

import numpy as np
import pytest
from PIL import Image

from edge.contract.result import Result
from edge.contract.reveal import redact
from edge.daemon import pictures
from edge.reading.typed import typed_results
from edge.render.palette import GREEN
from tests.support.puzzles import generated, packed


@pytest.mark.parametrize(
    ("shape", "photo", "thumbnail"),
    [((3000, 4000, 3), (1280, 960), (200, 150)), ((100, 50), (50, 100), (50, 100)), ((1, 9000), (1280, 1), (200, 1))],
)
def test_kept_pictures_are_bounded(shape, photo, thumbnail):
    kept = pictures.keep(np.zeros(shape, np.uint8))
    assert [Image.open(io.BytesIO(data)).size for data in kept] == [photo, thumbnail]


@pytest.mark.parametrize("photo", [pictures.keep(None).photo, b"", b"damaged"], ids=["blank", "none", "damaged"])
def test_a_snapshot_carries_the_id_even_without_a_photo(photo):
    snapshot = Image.open(io.BytesIO(pictures.snapshot(photo, Result(status="error", reason="No camera", id="abc"))))
    snapshot.load()
    assert snapshot.info["comment"] == b"abc"


def green_pixels(data):
    return (np.abs(np.asarray(Image.open(io.BytesIO(data)), int)[:840, :, ::-1] - GREEN) < 40).all(axis=2).sum()


def test_a_typed_puzzle_is_drawn_and_its_answer_only_as_the_mode_allows():
    (result,) = typed_results(packed(generated().givens).encode())
    kept = pictures.keep_typed(result)
    assert np.asarray(Image.open(io.BytesIO(kept.thumbnail))).mean() > 128
    assert green_pixels(kept.photo) == green_pixels(pictures.snapshot(kept.photo, redact(result, "check"))) == 0
    assert green_pixels(pictures.snapshot(kept.photo, result)) > 2000
