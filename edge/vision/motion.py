"""Whether a frame differs from the last one that mattered."""

import cv2

from edge.vision.types import Image

THUMBNAIL_SIDE_PX = 160  # a pencil stroke still darkens its pixels here, and sensor noise is averaged down
CHANGE_LEVELS = 9  # grey levels; about half of what a faint stroke does to a thumbnail pixel
NOISE_FACTOR = 6.0  # times the mean difference: noise alone very seldom reaches it
WHOLE_SCENE_LEVELS = 5.0  # a mean difference above this is no noise: the light or the whole view changed
CHANGED_PIXELS = 2  # one alone may be a hot pixel


class ChangeDetector:
    """Compares with the frame that last counted as changed, so that a slow drift adds up and is noticed too."""

    def __init__(self) -> None:
        self._reference: Image | None = None

    def changed(self, picture: Image) -> bool:
        thumbnail = _thumbnail(picture)
        if self._reference is not None and _alike(thumbnail, self._reference):
            return False
        self._reference = thumbnail
        return True


def _thumbnail(picture: Image) -> Image:
    """Each pixel is the mean green of two rows of its block. Whole factors keep OpenCV on its fast paths."""
    step = max(1, round(max(picture.shape) / THUMBNAIL_SIDE_PX / 2))
    rows = cv2.extractChannel(picture[::step], 1) if picture.ndim == 3 else picture[::step]
    width, height = max(1, rows.shape[1] // (2 * step)), max(1, len(rows) // 2)
    half = cv2.resize(rows[: 2 * height, : 2 * step * width], (step * width, height), interpolation=cv2.INTER_AREA)
    return cv2.resize(half, (width, height), interpolation=cv2.INTER_AREA)


def _alike(one: Image, other: Image) -> bool:
    if one.shape != other.shape:
        return False
    difference = cv2.absdiff(one, other)
    noise = cv2.mean(difference)[0]
    _, changed = cv2.threshold(difference, max(CHANGE_LEVELS, NOISE_FACTOR * noise), 1, cv2.THRESH_BINARY)
    return noise <= WHOLE_SCENE_LEVELS and cv2.countNonZero(changed) < CHANGED_PIXELS
