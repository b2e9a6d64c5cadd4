"""Gives even cells to digits that stand unevenly. In a terminal, the rule between two boxes takes a character."""

import cv2
import numpy as np

from edge.contract.grid import USUAL_SIZE
from edge.vision.flatten import cell_size, corners_of, flat_crossings, project
from edge.vision.locate.parameters import BOX_GAPS
from edge.vision.locate.views import Output, View
from edge.vision.types import Floats, Image

_SLACK = np.arange(-3, 3.1, 0.3)  # In sites: how far a grid may end from where the network has it.


def typed_middles(view: View) -> tuple[Floats, float]:
    """The sites of the cells' middles, if an upright view shows a typed 9 x 9; and how well they agree, up to 1."""
    inside = view.core | ((view.outputs[Output.INSIDE] > 0) & view.seen)
    cos, sin = (view.outputs[first::2] * inside for first in (Output.ACROSS_COS, Output.ACROSS_SIN))
    arrows = cos + 1j * sin
    (across, one), (down, other) = (_comb(arrows[axis].sum(axis), inside.sum(axis)) for axis in (0, 1))
    return np.stack(np.meshgrid(across, down), axis=-1).astype(np.float32), min(one, other)


def _comb(arrows: Floats, counts: Floats) -> tuple[Floats, float]:
    """Of all the runs of nine cells with gaps between their boxes, the one whose places suit the arrows best."""
    first, last = np.flatnonzero(counts > counts.max() / 2)[[0, -1]]
    starts, ends, gaps = (each.reshape(-1, 1) for each in np.meshgrid(first + _SLACK, last + _SLACK, BOX_GAPS))
    pitches = np.maximum(ends - starts, 1) / (USUAL_SIZE + 2 * gaps)
    cells = (np.arange(len(arrows)) - starts) / pitches
    in_box = cells % (3 + gaps)
    expected = np.exp(2j * np.pi * np.minimum(in_box, 3)) * ((cells > 0) & (cells < USUAL_SIZE + 2 * gaps))
    scores = (expected.conj() @ arrows).real
    best = scores.argmax()
    middles = np.arange(USUAL_SIZE) + 0.5 + np.arange(USUAL_SIZE) // 3 * gaps[best]
    return starts[best] + pitches[best] * middles, float(scores[best] / (abs(arrows).sum() + 1e-6))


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
