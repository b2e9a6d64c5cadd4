"""What a journal adds up to, cell by cell.

A cell has two layers. The ink is what pictures showed, and only a picture changes it. The word is what the player
tapped, confirmed or corrected, and it covers the ink until the ink itself changes. Undo and redo move only words,
notes and the puzzle, so the paper is never forgotten. For example:

    the ink reads 6           6
    the player taps 5         5    the word covers the ink
    glare, and then 6 again   5    the ink has not changed
    the ink reads 8           8    it has, so the word gives way
    undo                      5    and no picture destroys anything
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import msgspec

from edge.contract.grid import BLANK, Cell, Grid, join_rows, split_rows
from edge.games.journal import Reading, Step


class Ink(NamedTuple):
    sure: str = BLANK  # What was last read for sure.
    doubt: Reading | None = None  # What was read since, if that was unsure.


class Word(NamedTuple):
    symbol: str
    answers: str | None = None  # The unsure reading that it was given in answer to.


class Change(NamedTuple):
    """New contents for some cells. The undo and redo stacks hold these."""

    words: Mapping[int, Word | None]
    notes: Mapping[int, list[str]] = {}
    puzzle: Grid | None = None
    results: tuple[str, str] | None = None  # As its step has them.


NO_INK = Ink()


@dataclass(frozen=True)
class Board:
    puzzle: Grid
    ink: Mapping[int, Ink] = field(default_factory=dict)
    words: Mapping[int, Word] = field(default_factory=dict)
    notes: Mapping[int, list[str]] = field(default_factory=dict)
    undos: tuple[Change, ...] = ()  # The next one is last.
    redos: tuple[Change, ...] = ()

    @cached_property
    def givens(self) -> list[str]:
        return split_rows(self.puzzle.givens)

    @cached_property
    def solution(self) -> list[str]:
        return split_rows(self.puzzle.solution or [])

    @cached_property
    def open_places(self) -> list[int]:
        return [place for place, given in enumerate(self.givens) if given == BLANK]

    def ink_at(self, place: int) -> Ink:
        return self.ink.get(place, NO_INK)

    def symbol(self, place: int) -> str:
        if self.givens[place] != BLANK:
            return BLANK
        ink = self.ink_at(place)
        if word := self.words.get(place):
            return word.symbol
        return ink.doubt.symbol if ink.doubt else ink.sure

    def shown(self, place: int) -> str:
        """The symbol as it goes on the wire, which has only the puzzle's own."""
        symbol = self.symbol(place)
        return symbol if symbol in self.puzzle.symbols else BLANK

    def is_doubtful(self, place: int) -> bool:
        ink = self.ink_at(place)
        if ink.doubt is None or self.givens[place] != BLANK:
            return False
        word = self.words.get(place)
        # Ink that was plain when the word was given, and now looks like a third digit, may have been written over.
        return word is None or (word.answers is None and ink.doubt.symbol not in (BLANK, word.symbol, ink.sure))

    def is_mistake(self, place: int) -> bool:
        return self.symbol(place) not in (BLANK, self.solution[place]) and not self.is_doubtful(place)

    @cached_property
    def doubtful(self) -> frozenset[int]:
        return frozenset(filter(self.is_doubtful, self.ink))

    @cached_property
    def entries(self) -> dict[int, str]:
        """Those that are not in doubt."""
        symbols = {place: self.symbol(place) for place in (self.ink.keys() | self.words.keys()) - self.doubtful}
        return {place: symbol for place, symbol in symbols.items() if symbol != BLANK}

    @cached_property
    def mistakes(self) -> frozenset[int]:
        return frozenset(place for place, symbol in self.entries.items() if symbol != self.solution[place])

    @property
    def left(self) -> int:
        return len(self.open_places) - len(self.entries)

    @property
    def is_finished(self) -> bool:
        return self.left == 0 and not self.mistakes

    @cached_property
    def grid(self) -> Grid:
        columns = self.puzzle.columns
        entries = split_rows(self.puzzle.entries)
        for place in self.open_places:
            entries[place] = self.shown(place)
        mistakes = sorted(self.mistakes)
        return msgspec.structs.replace(
            self.puzzle,
            entries=join_rows(entries, columns),
            doubtful=[Cell.at(place, columns) for place in sorted(self.doubtful)],
            mistakes=[Cell.at(place, columns) for place in mistakes],
            misfits=[Cell.at(place, columns) for place in mistakes if entries[place] == BLANK],
        )

    def after(self, step: Step) -> "Board":
        if step.source == "ink":
            return self._with_ink(step)
        if step.source == "undo":
            board, redo = self._with(self.undos[-1])
            return replace(board, undos=self.undos[:-1], redos=(*self.redos, redo))
        if step.source == "redo":
            board, undo = self._with(self.redos[-1])
            return replace(board, undos=(*self.undos, undo), redos=self.redos[:-1])
        if not (step.entries or step.notes or step.puzzle):
            return self
        words = {place: self._word(place, symbol) if symbol else None for place, symbol in step.entries.items()}
        board, undo = self._with(Change(words, step.notes, step.puzzle, step.results))
        return board if step.source == "upgrade" else replace(board, undos=(*self.undos, undo), redos=())

    def _word(self, place: int, symbol: str) -> Word:
        doubt = self.ink_at(place).doubt
        return Word(symbol, doubt.symbol if doubt else None)

    def _with(self, change: Change) -> tuple["Board", Change]:
        """The changed board, and the change that brings this one back."""
        back = Change(
            {place: self.words.get(place) for place in change.words},
            {place: self.notes.get(place, []) for place in change.notes},
            self.puzzle if change.puzzle else None,
            change.results,
        )
        words = {place: word for place, word in {**self.words, **change.words}.items() if word}
        notes = {place: symbols for place, symbols in {**self.notes, **change.notes}.items() if symbols}
        return replace(self, puzzle=change.puzzle or self.puzzle, words=words, notes=notes), back

    def _with_ink(self, step: Step) -> "Board":
        ink = {
            place: Ink(self.ink_at(place).sure, reading) if reading.is_unsure else Ink(reading.symbol)
            for place, reading in step.ink.items()
        }
        board = replace(self, puzzle=step.puzzle or self.puzzle, ink={**self.ink, **ink})
        outranked = [place for place, reading in step.ink.items() if self.is_outranked(place, reading)]
        if not outranked:
            return board
        undo = Change({place: board._word(place, self.words[place].symbol) for place in outranked})
        words = {place: word for place, word in self.words.items() if place not in outranked}
        return replace(board, words=words, undos=(*self.undos, undo))

    def may_be_same_ink(self, place: int, reading: Reading) -> bool:
        """Whether the reading only settles a doubt about the cell's ink, or raises one."""
        ink = self.ink_at(place)
        return not reading.is_rewritten and (ink.doubt is not None or (reading.is_unsure and ink.sure != BLANK))

    def is_outranked(self, place: int, reading: Reading) -> bool:
        """Whether the cell has a word, and this reading shows that the ink under it has become something else."""
        word = self.words.get(place)
        if word is None or (reading.symbol == word.symbol and not reading.is_unsure):
            return False
        if reading.is_rewritten or reading.is_unsure:
            return reading.is_rewritten
        ink = self.ink_at(place)
        return reading.symbol != ink.sure and not (ink.doubt and reading.symbol == word.answers)
