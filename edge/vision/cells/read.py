"""From a located grid's pixels to what each of its cells holds, and who put it there."""

import numpy as np

from edge.vision.cells import model, roles
from edge.vision.cells.evidence import describe
from edge.vision.cells.grid import SMALL_SYMBOL_CELLS, CutGrid, cut_grid, in_blocks
from edge.vision.cells.labels import GLYPH, INK, OUTPUTS, POSE, STYLE, STYLE_UNITS, USUAL_STYLE, Ink, Style, Trait
from edge.vision.cells.mends import read_replacements
from edge.vision.cells.model import softmax
from edge.vision.cells.observation import CellReading
from edge.vision.cells.tiles import GAIN, MIDDLE, PITCH
from edge.vision.types import Floats, Image

LEAST_INKED_ODDS = -4.5  # With lower log odds of ink, a tile is not worth reading.
DEEP_INK = 0.9 * GAIN  # Unless it has such ink: a digit that strays onto a line may seem to be its neighbour's.
BARE_ODDS = 14  # The log odds that a tile with no mark is blank.
POSE_PRIOR = np.array([0, -5, -5, -5, -8, -12, -12, -12])  # Log odds. It takes several symbols to turn a grid.
STRAY_VOTE = 0.01  # The chance that a symbol's pose is misjudged, however sure the model is.
SURE_PRINT = 0.97  # A cell that is read with less certainty gets a second look.
SURE_HAND = 0.995  # It is higher for handwriting, where a misreading accuses the player.
NOTE_CHANCE = 0.05
MOST_CENTRED = 60
MOST_CLOSE_UPS = 40
CLOSE_UP_SHARE = 0.6  # Of the reading of a small glyph.
_SYMBOL_INKS = INK.start + np.array([Ink.PRINT, Ink.HAND])
_NUDGES_PX = (-1, 1)  # Along the diagonal.
_READING = slice(GLYPH.start, INK.stop)


def read_cells(
    image: Image, crossings: Floats, light_lines: bool = False, gaps: frozenset[int] = frozenset()
) -> CellReading:
    """`crossings` is (rows + 1, columns + 1, 2), and `gaps` are the places in it that hold no cell."""
    grid = cut_grid(image, crossings, light_lines, gaps)
    voices, inked, outputs = _first_look(grid)
    mirrored, turns = divmod(_pose(outputs[inked]), 4)
    if turns or mirrored:
        grid = grid.upright(turns, bool(mirrored))
        voices, inked, outputs = _first_look(grid)
    _look_again(grid, outputs)
    colours = grid.colours(inked)
    told = describe(outputs, grid.tiles, colours, grid.dark)
    traits = roles.judge(voices, told, model.shipped("roles"))
    casting_chances, setter_odds = roles.likely_castings(traits, told)
    outputs[inked[:, None], _SYMBOL_INKS] += traits[inked, Trait.SYMBOL, None]
    mended = read_replacements(grid, outputs)
    return CellReading(
        turns=turns,
        mirrored=bool(mirrored),
        crossings=grid.crossings,
        dark=grid.dark,
        flat=grid.grey,
        tiles=grid.tiles,
        paper=grid.paper + 1,
        strokes=colours[:, 1],
        ink_logits=outputs[:, INK],
        glyph_logits=outputs[:, GLYPH],
        traits=traits[:, : len(Trait)],
        casting_chances=casting_chances,
        setter_odds=setter_odds,
        mended=mended,
    )


def bare_outputs(places: int) -> Floats:
    outputs = np.zeros((places, OUTPUTS), np.float32)
    outputs[:, INK.start + Ink.BLANK] = BARE_ODDS
    return outputs


def _first_look(grid: CutGrid) -> tuple[Floats, Floats, Floats]:
    """The page network's voices, the places in which it sees ink, and the tile network's outputs."""
    voices = model.shipped("page").logits(in_blocks(grid.page_view()[None]))[0]
    odds = roles.ODDS_GAIN * voices[..., Trait.INKED].ravel()
    has_deep_ink = grid.tiles[:, MIDDLE, MIDDLE].max(axis=(1, 2)) > DEEP_INK
    inked = np.flatnonzero(((odds > LEAST_INKED_ODDS) | has_deep_ink) & grid.exists.ravel())
    outputs = bare_outputs(grid.exists.size)
    outputs[inked] = model.shipped().logits(grid.tiles[inked])
    return voices, inked, outputs


def _filled(outputs: Floats) -> Floats:
    inks = softmax(outputs[:, INK])
    chance: Floats = inks[:, Ink.PRINT] + inks[:, Ink.HAND]
    return chance


def _pose(outputs: Floats) -> int:
    votes = np.square(_filled(outputs)) @ np.log(softmax(outputs[:, POSE]) + STRAY_VOTE)
    return int((votes + POSE_PRIOR).argmax())


def _look_again(grid: CutGrid, outputs: Floats) -> None:
    """Averages each doubtful reading with those of tiles that have the mark in their middle, and of a close-up.

    A note is told by its place, so what may be one is not centred. Small print always may.
    """
    filled = _filled(outputs)
    shape = softmax(outputs[:, GLYPH]).max(axis=1)
    certainty = np.maximum(1 - filled, filled * shape)
    doubtful = certainty < np.where(outputs[:, INK].argmax(axis=1) == Ink.HAND, SURE_HAND, SURE_PRINT)
    if not doubtful.any():
        return
    styles = USUAL_STYLE + STYLE_UNITS * outputs[:, STYLE]
    is_small = doubtful & (styles[:, Style.HEIGHT] < SMALL_SYMBOL_CELLS)
    inks = softmax(outputs[:, INK])
    may_be_note = (inks[:, Ink.NOTES] > NOTE_CHANCE) | (is_small & (inks[:, Ink.PRINT] > inks[:, Ink.HAND]))
    order = np.argsort(certainty)
    small = order[is_small[order]][:MOST_CLOSE_UPS]
    centred = order[(doubtful & ~may_be_note)[order]][:MOST_CENTRED]
    offsets_px = PITCH * styles[centred][:, [Style.ACROSS, Style.DOWN]]
    views = [grid.moved(centred, offsets_px + nudge) for nudge in _NUDGES_PX if len(centred)]
    if len(small):
        views.append(grid.close_ups(small, styles[small]))
    if not views:
        return
    before, after, close = np.split(model.shipped().logits(np.concatenate(views)), [len(centred), 2 * len(centred)])
    outputs[centred, _READING] = (outputs[centred] + before + after)[:, _READING] / 3
    outputs[small, GLYPH] += CLOSE_UP_SHARE * (close - outputs[small])[:, GLYPH]
