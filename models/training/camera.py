"""Photographs a flat page badly: perspective, a bent sheet, uneven light, glare, blur, noise and JPEG."""

import cv2
import numpy as np

from edge.vision.flatten import FLAT_CROSSINGS, cell_size, project
from edge.vision.types import Floats, Image
from models.training.pages import PITCH, RIM, SIDE


def _field(rng: np.random.Generator, knots: int, shape: tuple[int, ...]) -> Floats:
    """Smooth noise of about unit size."""
    return cv2.resize(rng.normal(0, 1, (knots, knots)).astype(np.float32), shape[1::-1], interpolation=cv2.INTER_CUBIC)


def _bend(rng: np.random.Generator, page: Image) -> tuple[Image, Floats]:
    crossings = FLAT_CROSSINGS * PITCH + RIM - 0.5
    if rng.random() < 0.5:
        return page, crossings
    depth, along = rng.uniform(0, 0.13) * PITCH, np.arange(SIDE, dtype=np.float32)
    dx, dy = (_field(rng, 3, page.shape) * depth for _ in range(2))
    dy += np.abs(along - rng.uniform(0, SIDE)) * rng.choice([0, 0, 0.05, -0.05])  # a crease
    moved = crossings
    for _ in range(3):  # the maps say where a pixel comes from; this finds where a crossing goes
        x, y = moved.round().astype(int).clip(0, SIDE - 1).transpose(2, 0, 1)
        moved = crossings - np.dstack([dx[y, x], dy[y, x]])
    return cv2.remap(page, dx + along, dy + along[:, None], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE), moved


def pose(rng: np.random.Generator, page: Image, cell: float, angle: float, room: float) -> tuple[Image, Floats]:
    """The page on a desk and its crossings, with cells of about `cell` px, in a picture `room` times the grid."""
    page, crossings = _bend(rng, page)
    if (shrink := min(1.0, 1.3 * cell / PITCH)) < 1:
        page = cv2.resize(page, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
        crossings = (crossings + 0.5) * shrink - 0.5
    square = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]], np.float32)
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    quad = (square + rng.uniform(-1, 1, (4, 2)) * rng.choice([0.02, 0.1, 0.25])) @ turn * cell * SIDE / PITCH / 2
    homography = cv2.getPerspectiveTransform((square + 1) * len(page) / 2, quad.astype(np.float32))
    crossings = project(crossings, homography)
    span = np.ptp(crossings, axis=(0, 1))
    move = span * (room - 1) * rng.uniform(0.3, 0.7, 2) - crossings.min(axis=(0, 1))
    homography = np.array([[1, 0, move[0]], [0, 1, move[1]], [0, 0, 1]]) @ homography
    size, desk = (span * room).astype(int).tolist(), rng.uniform(20, 230) + rng.normal(0, 12, 3)
    return cv2.warpPerspective(page, homography, size, borderValue=desk.tolist()), crossings + move


def _light(rng: np.random.Generator, image: Image, harm: float) -> Image:
    gain = np.exp(_field(rng, 3, image.shape) * np.float32(0.15 * harm)) * rng.uniform(1 - 0.7 * harm, 1)
    if rng.random() < 0.3:  # a shadow with an edge
        edge = (_field(rng, 3, image.shape) * rng.uniform(2, 30)).clip(0, 1)
        gain *= 1 - edge * rng.uniform(0.2, 0.65) * harm
    haze = rng.uniform(0, 0.6) * harm
    image = cv2.convertScaleAbs(image, alpha=1 - haze, beta=haze * float(image[::8, ::8].mean()))
    image = cv2.multiply(
        image, cv2.merge([gain * np.float32(tint) for tint in rng.normal(1, 0.04, 3)]), dtype=cv2.CV_8U
    )
    if rng.random() < 0.15:
        glare = (_field(rng, 4, image.shape) - 0.6).clip(0, 1) * np.float32(0.85 * harm)
        image = cv2.blendLinear(np.full_like(image, 255), image, glare, 1 - glare)
    return image


def _blur(rng: np.random.Generator, image: Image, radius: float) -> Image:
    """Defocus, softness or shake, each about as harmful as a Gaussian of sigma `radius` px."""
    if radius < 0.3:
        return image
    if (style := rng.random()) < 0.55:
        return cv2.GaussianBlur(image, (0, 0), radius)
    reach = int(radius * 2.2) + 1
    y, x = np.mgrid[-reach : reach + 1, -reach : reach + 1]
    if style < 0.8:
        kernel = (1.8 * radius + 0.5 - np.hypot(x, y)).clip(0, 1)
    else:
        angle = rng.uniform(0, np.pi)
        kernel = (1 - abs(x * np.sin(angle) - y * np.cos(angle))).clip(0, 1) * (np.hypot(x, y) <= reach)
    return cv2.filter2D(image, -1, (kernel / kernel.sum()).astype(np.float32))


def degrade(rng: np.random.Generator, image: Image, crossings: Floats, harm: float, stroke: float = 0.6) -> Image:
    """`harm` runs from 0, a screenshot, to 1, barely legible digits `stroke` cells tall; beyond that they are lost."""
    if harm > 0.05:
        image = _blur(rng, image, harm * rng.uniform(0.3, 1) * 0.135 * stroke * cell_size(crossings))
        image = _light(rng, image, min(harm, 1))
        noise = rng.standard_normal(image.shape[:2], np.float32) * np.float32(rng.uniform(0.5, 1 + 7 * harm))
        noise = cv2.GaussianBlur(noise, (0, 0), rng.uniform(0.3, 1))
        image = cv2.add(image, cv2.merge([noise] * 3), dtype=cv2.CV_8U)
        if rng.random() < 0.3:  # a phone's sharpening
            amount = rng.uniform(0.3, 1.2)
            image = cv2.addWeighted(image, 1 + amount, cv2.GaussianBlur(image, (0, 0), rng.uniform(1, 2)), -amount, 0)
    quality = int(rng.uniform(max(25, 80 - 55 * harm), 96))
    return cv2.imdecode(cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1], cv2.IMREAD_COLOR)
