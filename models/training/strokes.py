"""Handwritten digits drawn as pen strokes, in the forms that MNIST lacks too: European 1s, crossed 7s, tailed 9s."""

import cv2
import numpy as np

from edge.vision.types import Floats, Image

# A form is smooth strokes split by "|"; a stroke is points "xy", with x and y from 0 to 9 and y downwards.
FORMS = {
    1: ["22 41 60|60 69", "32 60|60 69", "21 50|50 59",
        "50 59", "50 59", "60 49", "23 60|60 69", "05 33 70|70 69", "32 50|50 59|29 89", "22 50|50 59|19 99",
        "17 44 70|70 79", "41 50|50 59", "14 60|60 59|29 89"],
    2: ["12 30 60 82 55 19|19 99", "12 40 72 66 38 19 07 36 68 99", "11 50 71 45 19|19 48 99",
        "23 21 50 82 56 19|19 58 98", "10 70 73 18|18 49 98"],
    3: ["11 40 71 63 34|34 75 87 59 18", "10 80|80 34|34 75 87 59 18", "21 50 82 44|44 86 68 39 08",
        "20 60 62 34|34 75 77 29", "12 40 81 73 44|44 85 97 69 29 17"],
    4: ["60 06|06 96|60 69", "20 15|15 85|70 79", "40 06|06 96|63 69", "10 13 25 55 74|70 79",
        "50 23 16 46 96|64 59", "70 05|05 95|70 69", "20 04|04 84|80 69"],
    5: ["20 80|20 14|14 43 75 77 49 18", "30 90|30 24|24 64 86 68 39 18", "80 30 22 34 65 77 49 18",
        "21 90|20 24|24 54 76 58 19", "20 80|20 13|13 53 85 87 59 29 07"],
    6: ["70 31 15 18 49 77 75 45 17", "60 33 16 29 69 87 65 36 28", "81 60 22 16 39 78 86 54 16",
        "50 24 17 39 78 76 46 38"],
    7: ["10 90|90 39", "10 80|80 49|25 85", "12 10|10 80|80 49", "10 41 80|80 54 39|15 94", "00 80|80 64 59|35 95",
        "11 80|80 55 49", "12 10|10 80|80 39|25 85"],
    8: ["71 40 21 33 66 78 49 18 26 53 71", "40 21 23 44 73 71 40|44 16 18 49 78 76 44",
        "80 40 12 44 77 59 28 36 63 81", "61 30 12 44 76 69 29 17 44 81"],
    9: ["71 40 11 13 44 72|70 79", "71 40 11 13 45 73|70 75 68 39 18", "81 50 12 24 54 81|81 49",
        "72 50 21 13 35 64 81|81 85 78 49 28", "70 30 12 24 53 71|71 75 69"],
}  # fmt: skip
CANVAS = 64  # px


def _smooth(points: Floats) -> Floats:
    """Four-point subdivision: a curve through the points."""
    for _ in range(2):
        padded = np.vstack([2 * points[0] - points[1], points, 2 * points[-1] - points[-2]])
        finer = np.empty((2 * len(points) - 1, 2))
        finer[::2] = points
        finer[1::2] = (9 * (padded[1:-2] + padded[2:-1]) - padded[:-3] - padded[3:]) / 16
        points = finer
    return points


def draw(rng: np.random.Generator, digit: int, weight: float) -> Image:
    """`weight` is the pen's width as a part of the digit's height."""
    canvas = np.zeros((CANVAS, CANVAS), np.uint8)
    wobble = rng.normal(0, rng.uniform(0.05, 0.45), (10, 10, 2))  # by place, so that strokes that meet still meet
    bend, size = rng.normal(0, 0.035, 2), np.array([rng.uniform(2.4, 4.2), 4.8])
    for stroke in FORMS[digit][rng.integers(len(FORMS[digit]))].split("|"):
        knots = np.array([[int(x), int(y)] for x, y in map(tuple, stroke.split())])
        points = knots + wobble[knots[:, 0], knots[:, 1]] + rng.normal(0, 0.12, knots.shape) - 4.5
        points = _smooth(points)
        points += bend * np.square(points[:, ::-1])
        line = ((points * size + CANVAS / 2) * 16).astype(np.int32)
        cv2.polylines(canvas, [line], False, (int(rng.uniform(190, 255)),), max(1, round(weight * 43)), cv2.LINE_AA, 4)
    return canvas
