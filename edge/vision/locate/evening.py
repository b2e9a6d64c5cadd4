"""Gives even cells to digits that stand unevenly. In a terminal, the rule between two boxes takes a character."""

import cv2
import numpy as np

from edge.vision.flatten import cell_size, corners_of, flat_crossings, project
from edge.vision.locate.numbering import Numbering
from edge.vision.locate.parameters import UNEVEN_CELLS
from edge.vision.types import Floats, Image


def uneven_middles(numbering: Numbering, middles: Floats) -> Floats | None:
    """The sites at which the cells with these middles really stand, if their columns or rows are unevenly spaced."""
    side = len(middles)
    places = numbering.block_places + numbering.misses - middles[0, 0, :, None]
    cells = np.rint(places)
    near_middles = numbering.weights * (abs(places - cells) < 0.3)
    shifts = [
        np.bincount(own, misses * weights, side) / (np.bincount(own, weights, side) + 0.05)
        for own, misses, weights in zip(
            cells.astype(np.intp).clip(0, side - 1), numbering.misses, near_middles, strict=True
        )
    ]
    if abs(np.array(shifts)).max() < UNEVEN_CELLS:
        return None
    return numbering.sites_at(middles - np.stack(np.meshgrid(*shifts), axis=-1).astype(np.float32))


def evenly_round(centres: Floats) -> Floats:
    """The crossings of even cells, of which those in the corners have these centres."""
    last = len(centres) - 1
    square = np.array([[0, 0], [last, 0], [last, last], [0, last]], np.float32) + 0.5
    return project(flat_crossings(last + 1, last + 1), cv2.getPerspectiveTransform(square, corners_of(centres)))


def evened(image: Image, crossings: Floats, centres: Floats) -> Image:
    """A copy in which each glyph is moved to the middle of its cell, and what lies between the boxes is left out."""
    side = len(centres)
    to_picture = cv2.getPerspectiveTransform(corners_of(flat_crossings(side, side)), corners_of(crossings))
    to_flat = np.linalg.inv(to_picture)
    middles = project(centres, to_flat)
    room = np.array([np.diff(middles[0, :, 0]).min(), np.diff(middles[:, 0, 1]).min()], np.float32) / 2
    left, top = np.maximum(crossings.min(axis=(0, 1)) - cell_size(crossings) / 2, 0).astype(int)
    right, bottom = (crossings.max(axis=(0, 1)) + cell_size(crossings) / 2).astype(int)
    copy = image.copy()
    area = copy[top:bottom, left:right]
    places = project(np.indices(area.shape[:2])[::-1].transpose(1, 2, 0) + np.array([left, top]), to_flat)
    cells = places.astype(int).clip(0, side - 1)
    sources = middles[cells[..., 1], cells[..., 0]] + (places - cells - 0.5).clip(-room, room)
    area[:] = cv2.remap(image, project(sources, to_picture), np.empty(0), cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    return copy
