"""One sheet of paper that is remembered: its puzzle, its last picture, and what the player has written on it."""

import math
from typing import NamedTuple

import cv2
import numpy as np
from msgspec.structs import replace

from edge.contract.grid import BLANK, GAP, Cell, Grid, join_rows, split_rows
from edge.daemon.core.look import CellLook
from edge.daemon.live.cells import WrittenCell
from edge.daemon.live.matching import Sighting, same_answer
from edge.games.journal import Handwriting
from edge.puzzle.grids import rules_of
from edge.puzzle.layout import with_digits
from edge.puzzle.solver import solve
from edge.vision.cells.labels import Ink
from edge.vision.ink.change import LEAST_PX, CellChange, cell_change, strokes
from edge.vision.ink.handwriting import sample_of
from edge.vision.ink.memory import InkMemory
from edge.vision.ink.picture import INSIDE, InkPicture, smoothed
from edge.vision.ink.read import InkReader
from edge.vision.types import Image

STEADY_S = 0.35  # New ink is read once it has stayed as it is for this long. That outlasts a passing shadow.
READ_AGAIN_S = 0.35  # An unsure cell is read again this often, for as long as there are looks.
MOST_READINGS = 12  # Of the same ink.
LONGEST_BLUR_S = 1.5
OUT_OF_SIGHT_SHARE = 2 / 3  # What hides more of the cells may be another page, on its way to lie on this one.
SAME_GIVEN_CHANCE = 0.8
PLAIN_CHANCE = 0.98  # A symbol that is so plain shows that its cell is in view, even if its lines are not.
LOST_SHARE = 0.2  # A written symbol that lacks this share of its strokes is not the one that was there.
FEWEST_LOST = 3  # With so many gone at once, and fewer left, it is another copy of the puzzle.
FEWEST_FOUND = 5  # So many symbols that were there from the first tell the sheet as well as one that was seen to come.
MOST_GUESSES = 200  # To prove that the givens in view are enough.
PRINT_CHANCE = 0.8
PRINT_LIKENESS = 0.94  # Two printed copies of a symbol correlate at least this well.


class _NewInk(NamedTuple):
    since: float
    picture: Image


class Sheet:
    """A sheet whose reading failed is kept too, since a correction may yet make it a puzzle."""

    def __init__(self, number: int, sighting: Sighting, picture: InkPicture, is_dark: bool) -> None:
        self.number = number
        self.sighting = sighting  # As it was read.
        self.is_dark = is_dark
        self.is_announced = False  # Whether its puzzle has been published, so that a game may hear of it.
        self.written_at = -math.inf
        self.hidden = sighting.covered.union(cell.index_in(sighting.grid.columns) for cell in sighting.grid.unseen)
        self.is_another = False  # Whether the last look showed another copy of the puzzle.
        self.cells: dict[int, WrittenCell] = {}
        self._covered: frozenset[int] = frozenset()
        self._veiled = self.hidden
        self._memory = InkMemory(picture, self.hidden)
        self._new_ink: dict[int, _NewInk] = {}
        self._changed: set[int] = set()  # Open places whose ink had changed at the last look.
        self._put_off: set[int] = set()  # Those of them that wait until the sheet is vouched for.
        self._read_at: dict[int, list[float]] = {}
        self._other_print: set[int] = set()  # Places whose print is not the puzzle's.
        self._suspected: set[int] = set()  # The same, seen only once and at the edge of a hand.
        self._like_print: set[int] = set()  # Open places with a new symbol that looks printed.
        self._unseen_print: set[int] = set()  # Print that was not seen since the sheet may have been swapped.
        self._blurred_since = math.inf
        self._looked_at = -math.inf
        self.take_puzzle(sighting.grid)

    def take_puzzle(self, grid: Grid) -> None:
        """As it was read, or as a person has corrected it."""
        self.grid = grid
        self._as_seen: tuple[tuple[CellLook, ...], Grid] | None = None
        givens = split_rows(grid.givens)
        self._givens = {place: symbol for place, symbol in enumerate(givens) if symbol not in (BLANK, GAP)}
        self._sums = {cage.cells[0].index_in(grid.columns) for cage in grid.cages}
        self._first = {place: self._memory.known.cell(place) for place in self._sums - self._memory.never_seen}
        depths = [smoothed(self._memory.known.cell(place))[INSIDE].max() for place in self._givens.keys() | self._sums]
        self._reader = InkReader(grid.symbols, float(np.median(depths or [128])) / 255)
        answers = enumerate(split_rows(grid.solution or []))
        earlier = self.cells
        self.cells = {
            place: WrittenCell(CellLook("unseen"), grid.symbols, answer)
            for place, answer in answers
            if givens[place] == BLANK
        }
        self._take_entries(Sighting(grid, frozenset(self._memory.never_seen)))
        self.cells |= {place: cell for place, cell in earlier.items() if place in self.cells and not cell.is_as_proved}
        for place, cell in self.cells.items():
            cell.answer = split_rows(grid.solution or [])[place]

    @property
    def is_solved(self) -> bool:
        return self.grid.status == "solved"

    @property
    def is_written_on(self) -> bool:
        """Since it was proved."""
        return self.written_at > -math.inf

    @property
    def entries(self) -> int:
        return sum(cell.has_writing for cell in self.cells.values())

    @property
    def is_under_something(self) -> bool:
        """Something that was not there when it was proved."""
        return bool(self._covered)

    @property
    def unchecked(self) -> frozenset[int]:
        """The places that are hidden, or whose new ink has not been read yet."""
        return self.hidden.union(self._new_ink, self._put_off)

    @property
    def is_blurred(self) -> bool:
        return self._looked_at - self._blurred_since > LONGEST_BLUR_S

    @property
    def is_in_passing_blur(self) -> bool:
        return self._blurred_since < math.inf and not self.is_blurred

    @property
    def shows_other_print(self) -> bool:
        return bool(self._other_print) or self.is_another

    @property
    def is_vouched_for(self) -> bool:
        """Whether all that was seen says that this very puzzle is in view."""
        return self.is_solved and not (self.shows_other_print or self._unseen_print or self.is_blurred)

    @property
    def wants_reading(self) -> bool:
        """Whether there is a doubt that only a full reading can settle."""
        return self.is_solved and (not self.is_vouched_for or bool(self._like_print))

    @property
    def is_waiting(self) -> bool:
        """Whether another look is wanted even if the picture does not change."""
        return bool(self._new_ink or (self._put_off and self.is_vouched_for)) or self.is_in_passing_blur

    @property
    def as_seen(self) -> Grid:
        """The puzzle with the player's entries."""
        looks = self.looks()
        if self._as_seen is None or self._as_seen[0] != looks:
            self._as_seen = looks, self.marked(self.grid) if self.is_solved else self.grid
        return self._as_seen[1]

    def looks(self) -> tuple[CellLook, ...]:
        looks = [CellLook("blank")] * (self.grid.rows * self.grid.columns)
        for place, cell in self.cells.items():
            is_held = place in self._like_print and cell.look.state == "symbol"
            looks[place] = cell.look._replace(state="unsure") if is_held else cell.look
        return tuple(looks)

    def handwriting(self) -> Handwriting:
        places = (place for place, cell in self.cells.items() if cell.look.state == "symbol")
        return {place: sample for place in places if (sample := sample_of(self._memory.known.cell(place)))}

    def may_have_been_swapped(self) -> None:
        """It has moved or was out of sight, so it must show its handwriting, or else all of its print."""
        self._unseen_print = self._givens.keys() | self._sums

    def look(self, picture: InkPicture, now: float) -> None:
        self._looked_at = now
        # A twin's 6 differs from this sheet's 8 by too few pixels, so without handwriting to go by, print is read.
        doubted = (self._unseen_print | self._suspected | self._other_print) & self._givens.keys()
        seen = self._memory.compare(picture, () if self.is_written_on else doubted)
        self._blurred_since = min(self._blurred_since, now) if seen.is_blurred else math.inf
        if seen.is_blurred:
            self._new_ink = {}
            return
        self._covered = seen.hidden
        self._veiled = seen.veiled
        in_view = {place: change for place, change in seen.changes.items() if place not in seen.veiled}
        self.hidden = seen.hidden | seen.veiled | self._check_print(picture, in_view, seen.hidden | seen.veiled)
        if len(seen.hidden) > OUT_OF_SIGHT_SHARE * (len(self.cells) + len(self._givens)):
            self.may_have_been_swapped()
        written = {place: change for place, change in seen.changes.items() if place in self.cells}
        self._changed = set(written)
        self._check_handwriting(written)
        if not self.is_another:
            as_when_proved = seen.veiled - seen.hidden - seen.changes.keys()
            self._unseen_print &= self.hidden - as_when_proved
            if self._unseen_print and not self.entries and self._is_settled_by_seen_print():
                self._unseen_print = set()
        self._put_off = set() if self.is_vouched_for else set(written)
        if self.is_vouched_for:
            self._read_new_ink(picture, written, now)
        else:
            self._new_ink = {}

    def is_contradicted_by(self, sighting: Sighting) -> bool:
        """Whether a full reading at this sheet's place shows another puzzle.

        Once the sheet is written on, its pictures know better what is print. A reading then only settles their doubts.
        """
        known = self.sighting
        if len(sighting.symbols) != len(known.symbols):
            return sighting.is_solved or (sighting.is_clear and self.shows_other_print)
        doubted = self._other_print | self._like_print
        if sighting.is_solved and not same_answer(sighting.grid, known.grid) and (doubted or not self.hidden):
            return not same_answer(sighting.grid, self.grid)
        if sighting.grid.status == "unreadable":
            return False
        untouched = set() if self.is_written_on else known.sure.keys() - self._changed - self.hidden
        return any(
            sighting.sure[place] != known.symbols[place] and {sighting.givens[place], known.givens[place]} != {BLANK}
            for place in (doubted | untouched) & sighting.sure.keys()
        )

    def is_unconfirmed_by(self, sighting: Sighting) -> bool:
        """Whether a reading and the last look, together, fail to show that this sheet is back."""
        is_proved = sighting.is_solved and same_answer(sighting.grid, self.sighting.grid)
        is_sharp = self._blurred_since == math.inf
        if is_proved and is_sharp and not self.entries and not self.shows_other_print:
            self._unseen_print = set()
        return not (is_sharp and self.is_vouched_for) or (sighting.is_solved and not is_proved)

    def take_reading(self, sighting: Sighting, picture: InkPicture) -> None:
        """A full reading has proved the same puzzle again."""
        self._unseen_print = set()
        for place in self._other_print & sighting.sure.keys():
            self._memory.remember(place, picture)
            if place in self._sums:
                self._first[place] = picture.cell(place)
        self._other_print -= sighting.sure.keys()
        self._like_print -= {place for place in self._like_print if sighting.givens[place] == BLANK}
        if not self.shows_other_print:
            self._take_entries(sighting, skipped=self._changed | self.hidden)

    def marked(self, grid: Grid, only_crossed_out: bool = False) -> Grid:
        """A reading of this puzzle, with the entries as the sheet knows them."""
        entries, givens = split_rows(grid.entries), split_rows(grid.givens)
        doubtful = {cell.index_in(grid.columns) for cell in grid.doubtful}
        for place, look in enumerate(self.looks()):
            cell = self.cells.get(place)
            if cell and givens[place] == BLANK and (cell.is_crossed_out or not only_crossed_out):
                entries[place] = look.symbol
                doubtful = doubtful | {place} if look.state in ("unsure", "unseen") else doubtful - {place}
        answers = enumerate(split_rows(grid.solution or []))
        wrong = {place for place, answer in answers if entries[place] not in (BLANK, answer)} - doubtful
        doubts, mistakes = ([Cell.at(place, grid.columns) for place in sorted(each)] for each in (doubtful, wrong))
        unseen = [cell for cell in grid.unseen if cell in doubts]
        return replace(
            grid, entries=join_rows(entries, grid.columns), doubtful=doubts, mistakes=mistakes, unseen=unseen
        )

    def _is_settled_by_seen_print(self) -> bool:
        """If the givens that were seen have one solution, no twin that differs only under a pen can have another."""
        rules = rules_of(self.grid)
        if not self.is_solved or self.shows_other_print or rules.constraints or rules.box is None:
            return False
        unseen = [(place, 0) for place in self._unseen_print | self._suspected]
        seen = with_digits(rules.layout.from_rows(self.grid.givens), unseen)
        return solve(seen, rules, MOST_GUESSES).status == "solved"

    def _take_entries(self, sighting: Sighting, skipped: frozenset[int] | set[int] = frozenset()) -> None:
        """What was there from the first is as a full reading says, which can compare all of the page's marks."""
        grid = sighting.grid
        doubtful = {cell.index_in(grid.columns) for cell in grid.doubtful}
        for place, cell in self.cells.items():
            if not cell.is_as_proved or place in skipped | sighting.covered | self._memory.never_seen:
                continue
            symbol = sighting.symbols[place]
            if place not in doubtful and (cell.look.state in ("unseen", "unsure") or not self.is_written_on):
                cell.look = CellLook("blank") if symbol == BLANK else CellLook("symbol", symbol)
            elif cell.look.state == "unseen":
                # The reading's own guess has had the solution's help.
                own = self._reader.in_place(self._memory.known.cell(place), self._memory.faintest[place])
                cell.look = CellLook("unsure", grid.symbols[own.likeliest] if own.filled > 1 / 2 else BLANK)

    def _check_print(self, picture: InkPicture, changes: dict[int, CellChange], hidden: frozenset[int]) -> set[int]:
        """Notes the places whose print has changed, and returns those that turn out to be partly hidden."""
        suspected, self._suspected = self._suspected | self._other_print, set()
        self._other_print &= hidden
        partly_hidden = set()
        for place, change in changes.items():
            if (
                place in self._first
                and cell_change(self._first[place], change.now, change.faintest).removed_px >= LEAST_PX
            ):
                is_other, is_plain = True, False
            elif place in self._givens:
                reading = self._reader.in_place(change.now, change.faintest)
                is_plain = reading.chance >= SAME_GIVEN_CHANCE
                is_same = self.grid.symbols[reading.likeliest] == self._givens[place]
                is_other = (
                    not is_same if is_plain else change.removed_px >= LEAST_PX or place in self._memory.never_seen
                )
                if is_plain and is_same:
                    self._memory.remember(place, picture)
            else:
                continue
            if is_other and _is_beside(place, hidden, self.grid.columns) and not (is_plain and place in suspected):
                partly_hidden.add(place)
                self._suspected |= {place} if is_plain else set()
            elif is_other:
                self._other_print.add(place)
        return partly_hidden

    def _check_handwriting(self, changes: dict[int, CellChange]) -> None:
        """No two sheets have the same handwriting in the same places."""
        in_view = {place for place, cell in self.cells.items() if cell.has_writing} - self.hidden
        lost = {place for place in in_view & changes.keys() if _is_lost(changes[place])}
        found = {place for place in in_view if place not in changes or changes[place].removed_px < LEAST_PX}
        self.is_another = len(lost) > len(in_view - lost) and (len(lost) >= FEWEST_LOST or bool(self._unseen_print))
        is_told = len(found) >= FEWEST_FOUND or any(not self.cells[place].is_as_proved for place in found)
        if is_told and not self.shows_other_print:
            self._unseen_print = set()

    def _read_new_ink(self, picture: InkPicture, changes: dict[int, CellChange], now: float) -> None:
        earlier, self._new_ink = self._new_ink, {}
        for place in changes.keys() - (self.hidden - self._veiled):
            change = changes[place]
            first = earlier.get(place)
            if first is None or cell_change(first.picture, change.now, change.faintest).is_real:
                self._new_ink[place] = _NewInk(now, change.now)
            elif now - first.since < STEADY_S:
                self._new_ink[place] = first
            elif place not in self._veiled or self._is_plain(change):
                self._take_change(place, change, now)
                self._memory.remember(place, picture)
        for place, times in list(self._read_at.items()):
            cell = self.cells.get(place)
            if not cell or cell.look.state != "unsure" or len(times) >= MOST_READINGS:
                del self._read_at[place]
            elif now - times[-1] >= READ_AGAIN_S and place not in self.hidden and place not in changes:
                times.append(now)
                cell.read(picture.cell(place), picture.faintest[place], self._reader)

    def _take_change(self, place: int, change: CellChange, now: float) -> None:
        cell = self.cells[place]
        before = cell.look
        if before.state == "unseen":
            cell.read(change.now, change.faintest, self._reader)
        else:
            cell.take(change, self._reader, now)
        if cell.look != before:
            self._read_at[place] = [now]
            self._like_print.discard(place)
            if cell.has_writing and self._looks_printed(change, cell.look.symbol):
                self._like_print.add(place)
            elif before.state != "unseen" and cell.look.ink > before.ink:
                self.written_at = now

    def _is_plain(self, change: CellChange) -> bool:
        return self._reader.in_place(change.now, change.faintest).chance >= PLAIN_CHANCE

    def _looks_printed(self, change: CellChange, symbol: str) -> bool:
        """Neat handwriting can pass for print, but it is never a copy of the page's own."""
        if self._reader.in_place(change.now, change.faintest).inks[Ink.PRINT] < PRINT_CHANCE:
            return False
        copies = [self._memory.known.cell(place) for place, given in self._givens.items() if given == symbol]
        matches = (
            cv2.matchTemplate(smoothed(copy), smoothed(change.now)[INSIDE], cv2.TM_CCOEFF_NORMED) for copy in copies
        )
        return any(match.max() >= PRINT_LIKENESS for match in matches) if copies else not self.grid.cages


def _is_lost(change: CellChange) -> bool:
    return change.removed_px > LOST_SHARE * cv2.countNonZero(strokes(change.before, change.faintest))


def _is_beside(place: int, others: frozenset[int], columns: int) -> bool:
    row, column = divmod(place, columns)
    return any(abs(other // columns - row) <= 1 and abs(other % columns - column) <= 1 for other in others)
