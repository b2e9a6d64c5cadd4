"""Hints that start from what the player sees: mistakes first, and no reliance on an entry that was hard to read."""

import msgspec
from msgspec.structs import replace

from edge.contract.grid import Grid
from edge.contract.hint import Coaching, Hint, Slide, Step, title_of
from edge.puzzle.grids import rules_id, rules_of, wire_cells
from edge.puzzle.hints.notes import Notes, candidate_lists
from edge.puzzle.hints.path import HINT_SECONDS, Reveal, to_next_digit, to_the_end
from edge.puzzle.hints.stages import staged, wire_step
from edge.puzzle.layout import Digits, merged, with_digits
from edge.puzzle.techniques.position import Position
from edge.puzzle.techniques.tables import tables_for, union
from edge.puzzle.techniques.words import Words


class _Sheet:
    """A solved grid as the coach takes it. A doubtful entry counts as a blank, whether it is right or wrong."""

    def __init__(self, grid: Grid, notes: Notes | None = None) -> None:
        if grid.solution is None:
            raise ValueError("a hint needs a solved grid, with its solution")
        self.rules = rules_of(grid)
        layout = self.rules.layout
        givens = layout.from_rows(grid.givens)
        self.solution = layout.from_rows(grid.solution)
        doubtful = sorted(cell.index_in(layout.columns) for cell in grid.doubtful)
        self.doubtful = [cell for cell in doubtful if not givens[cell]]
        self.digits = _without(merged(givens, layout.from_rows(grid.entries)), self.doubtful)
        self.wrong = sorted(cell.index_in(layout.columns) for cell in grid.misfits)
        self.wrong += [cell for cell in layout.cells if self.digits[cell] not in (0, self.solution[cell])]
        self.lists = candidate_lists(notes or {}, self.digits, self.solution, self.rules)
        self.wrongly_noted = [cell for cell, kept in self.lists.items() if self.solution[cell] not in kept]

    def position(self) -> Position:
        """Without the candidates that the player has struck from their notes."""
        position = Position.of(_without(self.digits, self.wrong), self.rules, self.solution)
        tables = position.tables
        struck = [(cell, digit) for cell, kept in self.lists.items() for digit in tables.digits if digit not in kept]
        return position.after(union(1 << tables.candidate(cell, digit) for cell, digit in struck))

    def mistake(self, cell: int) -> Step:
        """It names a clash only with a digit that is right, and never the digit that belongs."""
        words = self._words()
        if not self.digits[cell]:
            return self._step("mistake", f"This puzzle has no such symbol as the one in {words.cell(cell)}.", cell)
        symbol = words.digit(self.digits[cell])
        text = f"The {symbol} in {words.cell(cell)} is wrong"
        for peer in sorted(self.rules.peers[cell]):
            if self.digits[peer] == self.solution[peer] == self.digits[cell]:
                return self._step("mistake", f"{text}: it clashes with the {symbol} in {words.cell(peer)}.", cell, peer)
        others_right = _without(self.digits, [other for other in self.wrong if other != cell])
        for part in self.rules.parts:
            if cell in part.cells and part.broken_by(others_right, self.rules):
                rule = title_of(part.rule.replace("-", "_"))
                return self._step("mistake", f"{text}: it breaks a rule ({rule}).", *dict.fromkeys((cell, *part.cells)))
        return self._step("mistake", f"{text}: rub it out before you go on.", cell)

    def wrong_note(self, cell: int) -> Step:
        text = f"Your notes in {self._words().cell(cell)} have lost the digit that belongs there. Work them out again."
        return self._step("wrong_note", text, cell)

    def question(self, cell: int) -> Step:
        """It does not say what was read, since that may have been read in the light of the solution."""
        text = f"What is in {self._words().cell(cell)}? It could not be read for sure: write it again."
        return self._step("doubtful", text, cell)

    def _words(self) -> Words:
        return Words(tables_for(self.rules))

    def _step(self, technique: str, text: str, *cells: int) -> Step:
        return Step(
            technique=technique, title=title_of(technique), text=text, cells=wire_cells(cells, self.rules.layout)
        )


def hint_key(grid: Grid, notes: Notes | None = None) -> bytes:
    """All that `next_hint` depends on, for a cache."""
    noted = sorted((cell, sorted(symbols)) for cell, symbols in (notes or {}).items() if symbols)
    return msgspec.json.encode((rules_id(grid), grid.givens, grid.entries, grid.doubtful, grid.misfits, noted))


def next_hint(grid: Grid, notes: Notes | None = None, seconds: float = HINT_SECONDS) -> Hint | None:
    """The whole hint for a solved grid, or None if it is finished. Show it through `at_stage` or `at_slide`.

    It takes about `seconds` of processor time at most, and then reveals a digit. Raises ValueError without a solution.
    """
    sheet = _Sheet(grid, notes)
    if sheet.wrong:
        return _at_once(sheet.mistake(sheet.wrong[0]))
    if sheet.wrongly_noted:
        return _at_once(sheet.wrong_note(sheet.wrongly_noted[0]))
    position = sheet.position()
    if not position.open:
        return None
    tables = position.tables
    deductions = to_next_digit(position, seconds, avoided=tables.in_cells(sheet.doubtful))
    (cell,) = tables.cells(deductions[-1].places)
    if cell in sheet.doubtful:
        return _at_once(sheet.question(cell))
    postscript = f" {sheet.question(sheet.doubtful[0]).text}" if sheet.doubtful else ""
    return staged(deductions, position, postscript)


def coaching(grid: Grid, to_end: bool = False) -> Coaching:
    """The answer of the `hint` command, for a grid with any verdict."""
    if grid.status != "solved":
        return Coaching(status=grid.status, reason_code=grid.reason_code, reason=grid.reason)
    solved = Coaching(status=grid.status, unchecked_marks=grid.unchecked_marks)
    if not to_end:
        hint = next_hint(grid)
        return replace(solved, steps=hint.steps if hint else [])
    steps = all_steps(grid)
    is_reasoned = all(step.technique != Reveal.name for step in steps)
    ratings = [step.rating for step in steps if step.rating and is_reasoned]
    return replace(solved, steps=steps, rating=max(ratings, default=None))


def all_steps(grid: Grid, seconds: float = HINT_SECONDS) -> list[Step]:
    """Every mistake and doubt, and then the way to the end with those cells blank. `seconds` is for each digit."""
    sheet = _Sheet(grid)
    position = sheet.position()
    steps = [sheet.mistake(cell) for cell in sheet.wrong] + [sheet.question(cell) for cell in sheet.doubtful]
    return steps + [wire_step(deduction, Words(position.tables)) for deduction in to_the_end(position, seconds)]


def _at_once(step: Step) -> Hint:
    slide = Slide(title=step.title, text=step.text, cells=step.cells[:1], ringed=step.cells[1:])
    hint = Hint(technique=step.technique, title=step.title, text=step.text, cells=step.cells, stage=1, stages=1)
    return replace(hint, steps=[step], slides=[slide])


def _without(digits: Digits, cells: list[int]) -> Digits:
    return with_digits(digits, ((cell, 0) for cell in cells))
