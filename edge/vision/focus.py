"""How sharp a picture is: a number to watch while turning the lens, and a verdict on a flat grid."""

import cv2
import numpy as np

from edge.vision.types import Floats, Image

SHARP_ENOUGH = 0.4  # about 1.7 pixels of blur, which print of any readable size survives
WINDOW_PX = 256  # the side of the part that is measured
FINE_PX = 1.0  # This much smoothing keeps sensor noise from passing for detail.
COARSE_PX = 3.0
EDGE_SHARE = 0.01  # of the window's pixels: the strongest edges stand for the rest
FAINTEST_SLOPE = 0.6  # grey levels a pixel, after coarse smoothing; below it there is nothing to focus on
CRISP_RATIO = 3.6  # what thin black lines in perfect focus give
BLURRED_SHARE = 0.62  # A picture that keeps this share of its slopes under more blur was blurred already.


def focus_score(grey: Image, centre: tuple[float, float] = (0.5, 0.5)) -> float | None:
    """From 0, all blur, to 1, crisp, around `centre` (shares of width and height). None for a featureless view.

    Smoothing flattens a sharp edge much and a blurred one little, so the ratio of the slopes after a fine and a
    coarse smoothing measures the blur, whatever the contrast.
    """
    window = _window(grey, centre).astype(np.float32)
    fine = _steepest(window, FINE_PX)
    coarse = _steepest(window, COARSE_PX)
    if coarse < FAINTEST_SLOPE:
        return None
    return float(np.clip((fine / coarse - 1) / (CRISP_RATIO - 1), 0, 1))


def is_blurred(flat: Image) -> bool:
    fine, coarse = (cv2.GaussianBlur(flat.astype(np.float32), (0, 0), sigma) for sigma in (0.7, 1.6))
    return bool(np.std(np.diff(coarse)) > BLURRED_SHARE * np.std(np.diff(fine)))


def _window(grey: Image, centre: tuple[float, float]) -> Image:
    left, top = (
        max(0, min(side - WINDOW_PX, round(share * side - WINDOW_PX / 2)))
        for share, side in zip(centre, grey.shape[::-1], strict=True)
    )
    return grey[top : top + WINDOW_PX, left : left + WINDOW_PX]


def _steepest(window: Floats, smoothing_px: float) -> float:
    smooth = cv2.GaussianBlur(window, (0, 0), smoothing_px)
    slopes = cv2.magnitude(cv2.Sobel(smooth, -1, 1, 0, scale=1 / 8), cv2.Sobel(smooth, -1, 0, 1, scale=1 / 8)).ravel()
    weaker = int(len(slopes) * (1 - EDGE_SHARE))
    return float(np.partition(slopes, weaker)[weaker:].mean())
