"""One cell that a player may write in: what its ink has gone through, and what it says now.

The solution only ever adds caution. A digit counts if the ink alone says so, and accuses if the ink is surer still.
"""

import copy
import math
from collections import deque

import cv2
import numpy as np

from edge.contract.grid import BLANK
from edge.daemon.core.look import CellLook
from edge.vision.cells.labels import Ink
from edge.vision.ink import crossing_out
from edge.vision.ink.change import SLACK, CellChange, cell_change, inside, strokes, without
from edge.vision.ink.picture import SIDE, smoothed
from edge.vision.ink.read import InkReader, InkReading
from edge.vision.types import Floats, Image

COUNTING_CHANCE = 0.8  # From this chance a symbol counts.
ACCUSING_CHANCE = 0.9  # A wrong one needs this, and the right one must have less than EXCUSING_CHANCE.
EXCUSING_CHANCE = 0.01
SMALL_ACCUSING_CHANCE = 0.995  # The same, for the small digit beside a crossing-out.
COMPLETING_CHANCE = 0.95
OVERWRITING_CHANCE = 0.995  # And for a symbol that was made out of another, such as an 8 of a 3.
BLANK_CHANCE = 0.75
LEAST_RUBBED_PX = 4
RUBBED_SHARE = 0.04  # A symbol that has lost this share of its strokes was rubbed out.
TRACE_SHARE = 0.55  # Where less than this share of a stroke's ink is left, that is the trace of a rubbing-out.
LEAST_STROKE_PX = 22  # Less new ink than this, away from the old, is no new stroke.
STILL_WRITING_S = 2.5  # A stroke that follows another within this time may belong to the same symbol.
TALLEST_NOTE_PX = SIDE / 3
READINGS_AVERAGED = 3


class WrittenCell:
    def __init__(self, look: CellLook, symbols: list[str], answer: str) -> None:
        self.look = look
        self.is_crossed_out = False
        self._symbols = symbols
        self.answer = answer
        self._ignored: Image = np.zeros((SIDE, SIDE), np.uint8)  # Notes, traces, and what was struck out.
        self._overwritten: str | None = None  # What it read before new strokes made something unclear of it.
        self._changed_at = -math.inf
        self._earlier: tuple[Image, WrittenCell] | None = None  # Its picture and itself, before the last change.
        self._readings: deque[InkReading] = deque(maxlen=READINGS_AVERAGED)

    @property
    def has_writing(self) -> bool:
        return self.look.state == "symbol" or (self.look.state == "unsure" and self.look.symbol != BLANK)

    @property
    def is_as_proved(self) -> bool:
        """Whether its ink is still that of the picture from which the puzzle was proved."""
        return self.look.ink == 0

    def take(self, change: CellChange, reader: InkReader, now: float) -> None:
        """Work out what was done to the cell, and read it."""
        if self._earlier and not cell_change(self._earlier[0], change.now, change.faintest).is_real:
            self._go_back(self._earlier[1])
            return
        earlier = copy.copy(self)
        earlier._earlier = None
        self._ignored = cv2.min(change.moved(self._ignored), cv2.dilate(change.now, SLACK))
        old = strokes(without(change.before, self._ignored), change.faintest)
        new = change.new_strokes
        is_rubbed = change.faded(old) > max(LEAST_RUBBED_PX, RUBBED_SHARE * cv2.countNonZero(old))
        has_new_stroke = cv2.countNonZero(new) >= LEAST_STROKE_PX
        is_fresh = now - self._changed_at < STILL_WRITING_S
        had_only_notes = not self.is_crossed_out and cv2.boundingRect(old)[3] < TALLEST_NOTE_PX
        before = self.look
        if is_rubbed:
            self._forget_rubbed(change)
        elif has_new_stroke and (before.state == "blank" or (before.state == "unsure" and had_only_notes)):
            if not is_fresh or had_only_notes:
                self._ignore(change.before, strokes(change.before, change.faintest))
        elif has_new_stroke:
            self._write_over(change, old, new, is_fresh, reader)
        elif not self._may_read_otherwise(change, reader):
            return
        self._readings = deque(maxlen=READINGS_AVERAGED)
        self.read(change.now, change.faintest, reader)
        if self.look.state == "blank" and before.state == "symbol" and not is_rubbed:
            self._cross_out(change.before)  # A symbol that is still there, and is no longer one.
            self.read(change.now, change.faintest, reader)
        if is_rubbed or has_new_stroke or self.look != before:
            self._changed_at = now
            self._earlier = change.before, earlier
            self.look = self.look._replace(ink=before.ink + 1)

    def read(self, ink: Image, faintest: float, reader: InkReader) -> None:
        """Readings of the same ink are averaged, so that one lucky frame settles nothing."""
        if not self.is_crossed_out:
            reading = reader.in_place(ink, faintest, self._ignored)
        elif (middle := self._replacement_in(ink, faintest, reader)) is not None:
            reading = reader.replacement(ink, self._ignored, middle)
        else:
            self.look = CellLook("unsure", BLANK, self.look.ink)
            return
        self._readings.append(reading)
        mean = InkReading(*(np.mean(part, axis=0) for part in zip(*self._readings, strict=True)))
        self.look = self._verdict(mean)._replace(ink=self.look.ink)

    def _replacement_in(self, ink: Image, faintest: float, reader: InkReader) -> Floats | None:
        """If the strikes were seen first, the new ink is the replacement and nothing else."""
        middle = reader.find_replacement(ink, self._ignored, faintest)
        new = strokes(without(ink, self._ignored), faintest)
        return crossing_out.lone_small_digit(new) if middle is None else middle

    def _verdict(self, reading: InkReading) -> CellLook:
        symbol = self._symbols[reading.likeliest]
        if reading.inks[Ink.BLANK] + reading.inks[Ink.NOTES] >= BLANK_CHANCE:
            return CellLook("blank")
        if symbol == self.answer:
            needed = COUNTING_CHANCE
        elif reading.symbols[self._symbols.index(self.answer)] < EXCUSING_CHANCE:
            needed = SMALL_ACCUSING_CHANCE if self.is_crossed_out else ACCUSING_CHANCE
        else:
            needed = math.inf
        if self._overwritten is not None:
            needed = math.inf if symbol == self._overwritten else max(needed, OVERWRITING_CHANCE)
        if reading.chance >= needed:
            return CellLook("symbol", symbol)
        return CellLook("unsure", symbol if reading.filled > 1 / 2 else BLANK)

    def _go_back(self, earlier: "WrittenCell") -> None:
        """The last change is undone, so it may have been a crumb, or the shadow of a pen."""
        ink, answer = self.look.ink, self.answer
        vars(self).update(vars(earlier))
        self.look, self.answer = self.look._replace(ink=ink + 1), answer

    def _may_read_otherwise(self, change: CellChange, reader: InkReader) -> bool:
        """A slight change is mostly one of light or focus. But a short stroke can make an 8 of a 6."""
        if self.is_crossed_out or (self.look.state == "unsure" and self.is_as_proved):
            return False
        if self.look.state != "symbol":
            return True
        reading = reader.in_place(change.now, change.faintest, self._ignored)
        return reading.chance > 1 / 2 and self._symbols[reading.likeliest] != self.look.symbol

    def _ignore(self, ink: Image, mask: Image) -> None:
        self._ignored = cv2.max(self._ignored, ink & cv2.dilate(mask, SLACK))

    def _forget_rubbed(self, change: CellChange) -> None:
        """What is much fainter than the old symbol, and no part of a new one, is its trace."""
        depth = float(inside(smoothed(change.before)).max())
        is_rewritten = inside(smoothed(change.now)).max() > TRACE_SHARE * depth
        new = cv2.dilate(strokes(change.now, change.faintest), SLACK, iterations=2) * is_rewritten
        if self.is_crossed_out:
            self._ignored = np.zeros_like(self._ignored)
        is_trace = smoothed(change.now) < TRACE_SHARE * cv2.dilate(smoothed(change.before), SLACK)
        self._ignore((change.now & ~new) * is_trace, cv2.dilate(strokes(change.before, change.faintest), SLACK))
        self.is_crossed_out = False
        self._overwritten = None

    def _write_over(self, change: CellChange, old: Image, new: Image, is_fresh: bool, reader: InkReader) -> None:
        """New strokes where a symbol stands: they cross it out, replace it, complete it, or stray in from next door."""
        if self.is_crossed_out:
            self._cross_out(change.before)
            return
        small_at = reader.find_replacement(change.now, change.before, change.faintest)
        if small_at is None:
            if is_fresh and not crossing_out.runs_through(old, new) and self._has_become_another(change, reader):
                return  # A 4 or a 5 may be seen between its two strokes.
            is_struck = crossing_out.is_struck(old, new)
        else:
            is_struck = self.look.state == "unsure" or _touches(old, crossing_out.away_from(new, small_at))
        if is_struck:
            self._cross_out(change.before)
        elif small_at is not None or _touches(old, new) or crossing_out.is_digit_sized(new):
            self._overwritten = self.look.symbol
        else:
            self._ignore(change.now, new)

    def _has_become_another(self, change: CellChange, reader: InkReader) -> bool:
        whole = reader.in_place(change.now, change.faintest)
        is_other = self.look.state == "unsure" or self._symbols[whole.likeliest] != self.look.symbol
        return is_other and whole.chance >= COMPLETING_CHANCE

    def _cross_out(self, ink: Image) -> None:
        self.is_crossed_out = True
        self._overwritten = None
        self._ignored = ink


def _touches(one: Image, other: Image) -> bool:
    return bool(cv2.bitwise_and(cv2.dilate(one, SLACK, iterations=2), other).any())
