"""Photographs a flat page badly: perspective, a bent sheet, uneven light, glare, blur, noise and JPEG."""

import cv2
import numpy as np

from edge.vision.flatten import cell_size, project
from edge.vision.types import Floats, Image
from models.training.chance import one_of, weighted
from models.training.pages import Page


def _field(rng: np.random.Generator, knots: int, shape: tuple[int, ...]) -> Floats:
    """Smooth noise of about unit size."""
    coarse = cv2.resize(rng.normal(0, 1, (knots, knots)).astype(np.float32), (48, 48), interpolation=cv2.INTER_CUBIC)
    return cv2.resize(coarse, shape[1::-1])


def _bend(rng: np.random.Generator, page: Image, crossings: Floats) -> tuple[Image, Floats]:
    height, width = page.shape[:2]
    depth = rng.uniform(0, 0.13) * cell_size(crossings)
    across = np.arange(width, dtype=np.float32)
    down = np.arange(height, dtype=np.float32)[:, None]
    dx, dy = (_field(rng, 3, page.shape) * depth for _ in range(2))
    dy += np.abs(across - rng.uniform(0, width)) * one_of(rng, (0, 0, 0.05, -0.05))  # This is a crease.
    moved = crossings
    for _ in range(3):  # The maps say where a pixel comes from; this finds where a crossing goes.
        x, y = moved.round().astype(int).clip(0, (width - 1, height - 1)).transpose(2, 0, 1)
        moved = crossings - np.dstack([dx[y, x], dy[y, x]])
    return cv2.remap(page, dx + across, dy + down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE), moved


def _scaled(page: Page, scale: float) -> tuple[Image, Floats]:
    method = cv2.INTER_AREA if scale < 0.7 else cv2.INTER_LINEAR
    image = cv2.resize(page.image, None, fx=scale, fy=scale, interpolation=method)
    return image, ((page.crossings + 0.5) * scale - 0.5).astype(np.float32)


def pose(rng: np.random.Generator, page: Page, cell_px: float, angle: float, room: float) -> tuple[Image, Floats]:
    """The page on a desk and its crossings, with cells of about `cell_px`, in a picture `room` times the grid."""
    image, crossings = page.image, page.crossings.astype(np.float32)
    if cell_size(crossings) > 1.45 * cell_px:
        image, crossings = _scaled(page, 0.5)
    if page.medium != "screen" and rng.random() < 0.45:
        image, crossings = _bend(rng, image, crossings)
    square = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]], np.float32)
    half = np.array(image.shape[1::-1], np.float32) / 2
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    skewed = square + rng.uniform(-1, 1, (4, 2)) * one_of(rng, (0.02, 0.1, 0.25))
    quad = (skewed * half) @ turn * cell_px / cell_size(crossings)
    homography = cv2.getPerspectiveTransform((square + 1) * half, quad.astype(np.float32))
    crossings = project(crossings, homography)
    span = np.ptp(crossings, axis=(0, 1))
    move = span * (room - 1) * rng.uniform(0.3, 0.7, 2) - crossings.min(axis=(0, 1))
    homography = np.array([[1, 0, move[0]], [0, 1, move[1]], [0, 0, 1]]) @ homography
    desk = rng.uniform(20, 230) + rng.normal(0, 12, 3)
    size = (span * room).astype(int).tolist()
    return cv2.warpPerspective(image, homography, size, borderValue=desk.tolist()), crossings + move


def photograph(
    rng: np.random.Generator, page: Page, cell_px: float, harm: float, angle: float = 0, room: float = 1.08
) -> tuple[Image, Floats]:
    """The picture and the crossings in it. `degrade` says what `harm` is."""
    image, crossings = pose(rng, page, cell_px, angle, room)
    return degrade(rng, image, crossings, harm, min(page.type_size, 0.62)), crossings


def screenshot(rng: np.random.Generator, page: Page, cell_px: float) -> tuple[Image, Floats]:
    """The page with no camera: scaled, smoothed as one system or another does it, and perhaps saved as a JPEG."""
    image, crossings = _scaled(page, cell_px / cell_size(page.crossings))
    finish = weighted(rng, {"plain": 70, "sharpened": 12, "subpixels": 10, "gradient": 8})
    if finish == "sharpened":
        image = _sharpened(image, rng.uniform(0.3, 1.2), rng.uniform(0.6, 1))
    elif finish == "subpixels":
        blue, green, red = cv2.split(image)
        leftwards = np.array([[1, 2, 0]]) / 3
        image = cv2.merge([cv2.filter2D(blue, -1, np.fliplr(leftwards)), green, cv2.filter2D(red, -1, leftwards)])
    elif finish == "gradient":
        tints = cv2.resize(rng.normal(0, 12, (2, 2, 3)).astype(np.float32), image.shape[1::-1])
        image = cv2.add(image, tints, dtype=cv2.CV_8U)
    return degrade(rng, image, crossings, 0) if rng.random() < 0.4 else image, crossings


def _sharpened(image: Image, amount: float, radius_px: float) -> Image:
    return cv2.addWeighted(image, 1 + amount, cv2.GaussianBlur(image, (0, 0), radius_px), -amount, 0)


def _light(rng: np.random.Generator, image: Image, harm: float) -> Image:
    gain = np.exp(_field(rng, 3, image.shape) * np.float32(0.15 * harm)) * rng.uniform(1 - 0.7 * harm, 1)
    if rng.random() < 0.3:  # a shadow with an edge
        edge = (_field(rng, 3, image.shape) * rng.uniform(2, 30)).clip(0, 1)
        gain *= 1 - edge * rng.uniform(0.2, 0.65) * one_of(rng, (harm, 1))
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
            image = _sharpened(image, rng.uniform(0.3, 1.2), rng.uniform(1, 2))
    quality = int(rng.uniform(max(25, 80 - 55 * harm), 96))
    return cv2.imdecode(cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1], cv2.IMREAD_COLOR)
