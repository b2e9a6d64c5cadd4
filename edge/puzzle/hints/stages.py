"""Puts deductions on the wire, and tells them in stages: where to look, which technique, why, and the digit."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import count

from msgspec import UNSET
from msgspec.structs import replace

from edge.contract.grid import Cell
from edge.contract.hint import LONGEST_SLIDE, Hint, Placement, Slide, Step, title_of
from edge.puzzle.grids import wire_cells
from edge.puzzle.hints.slides import slides_of
from edge.puzzle.techniques.base import Deduction
from edge.puzzle.techniques.position import Position
from edge.puzzle.techniques.tables import Candidates, Tables, members, union
from edge.puzzle.techniques.words import Words

MOST_CELLS_NAMED = 4
_WHERE = "Where to look"


def at_stage(hint: Hint, stage: int) -> Hint:
    """As much of a hint from `next_hint` as this stage shows. They count from 1; any past the last is the last."""
    if hint.earlier is UNSET or stage >= hint.stages:
        return replace(hint, earlier=UNSET)
    return hint.earlier[max(stage, 1) - 1]


def at_slide(hint: Hint, number: int) -> Hint:
    """A hint from `next_hint` as the button shows it, one slide for each press. They count as stages do."""
    stages = [*(hint.earlier or []), hint]
    slides = [(stage, slide) for stage in stages for slide in stage.slides]
    stage, slide = slides[min(max(number, 1), len(slides)) - 1]
    return replace(stage, text=slide.text, slides=[slide], earlier=UNSET)


def staged(deductions: Sequence[Deduction], board: Position, postscript: str = "") -> Hint:
    """The whole hint, with its earlier stages. It is named after its hardest elimination, if it has any."""
    tables = board.tables
    last = deductions[-1]
    key = max(deductions[:-1] or deductions, key=lambda deduction: deduction.rating)
    (place,) = _placements(last.places, tables)
    where = _where(key, tables)
    area = _area(key, tables)
    cells = area if last is key else _cells(union(deduction.pattern for deduction in deductions), tables)
    named = Hint(technique=key.name, title=title_of(key.name), text="", cells=cells)
    advice = key.advice(tables.rules)
    ideas = [replace(where, title=title_of(key.name), text=text) for text in textwrap.wrap(advice, LONGEST_SLIDE)]
    which = f"{where.text} {advice}" + (" It takes other steps too." if len(deductions) > 2 else "")
    veil = Words(tables, hidden=place.digit)
    veiled = [wire_step(deduction, veil) for deduction in deductions]
    opening = f"Call the digit {veil.unknown}."
    why = f"{opening} {_joined(veiled)}"
    steps = [wire_step(deduction, Words(tables)) for deduction in deductions]
    stages = [
        Hint(technique=None, text=where.text, cells=area, slides=[where], stage=1),
        replace(named, text=which, cells=area, slides=ideas, stage=2),
        replace(named, text=why, steps=veiled, slides=_reasoning(deductions, veil, board, opening), stage=3),
        replace(named, text=_joined(steps), steps=steps, slides=[_answer(last, place, tables)], place=place),
    ]
    *earlier, whole = (replace(stage, text=stage.text + postscript) for stage in _numbered(stages))
    return replace(whole, earlier=earlier)


def _reasoning(deductions: Sequence[Deduction], words: Words, board: Position, opening: str) -> list[Slide]:
    """The hidden digit is given its letter by the first step that has it."""
    hidden = words.tables.of_digit(words.hidden)
    slides: list[Slide] = []
    gone = 0
    for deduction in deductions:
        is_first = (deduction.pattern | deduction.removes) & hidden or words.unknown in deduction.text(words)
        slides += slides_of(deduction, words, board, gone, opening if is_first else "")
        opening = "" if is_first else opening
        gone |= deduction.removes
    return slides


def _answer(last: Deduction, place: Placement, tables: Tables) -> Slide:
    words = Words(tables)
    text = f"Write {words.digit(place.digit)} in {words.cells(last.places)}."
    return Slide(title="The digit", text=text, cells=_cells(last.places, tables), place=place)


def _numbered(stages: list[Hint]) -> Iterator[Hint]:
    total = sum(len(stage.slides) for stage in stages)
    numbers = count(1)
    for stage in stages:
        yield replace(stage, slides=[replace(slide, number=next(numbers), count=total) for slide in stage.slides])


def wire_step(deduction: Deduction, words: Words) -> Step:
    """With no candidate of the digit that `words` hides."""
    tables = words.tables
    shown = ~tables.of_digit(words.hidden) if words.hidden else tables.everything
    in_house = deduction.house and deduction.places
    return Step(
        technique=deduction.name,
        title=title_of(deduction.name),
        text=deduction.text(words),
        cells=_area(deduction, tables) if in_house else _cells(deduction.pattern, tables),
        place=next(iter(_placements(deduction.places & shown, tables)), None),
        removes=[] if deduction.places else _placements(deduction.removes & shown, tables),
        pattern=_placements(deduction.pattern & shown, tables),
        rating=deduction.rating or None,
    )


def _where(deduction: Deduction, tables: Tables) -> Slide:
    words = Words(tables)
    area = _area(deduction, tables)
    if deduction.house:
        return Slide(title=_WHERE, text=f"Look at {words.house(deduction.house)}.", houses=[area])
    text = f"Look at {words.cells(deduction.pattern)}."
    if len(area) > MOST_CELLS_NAMED or len(text) > LONGEST_SLIDE:
        text = f"Look at the marked cells, such as {Words(tables).cell_of(members(deduction.pattern)[0])}."
    return Slide(title=_WHERE, text=text, cells=area)


def _area(deduction: Deduction, tables: Tables) -> list[Cell]:
    if deduction.house:
        return wire_cells(sorted(deduction.house.cells), tables.rules.layout)
    return _cells(deduction.pattern, tables)


def _joined(steps: list[Step]) -> str:
    return " ".join(" ".join(step.text for step in steps).split())


def _cells(candidates: Candidates, tables: Tables) -> list[Cell]:
    return wire_cells(tables.cells(candidates), tables.rules.layout)


def _placements(candidates: Candidates, tables: Tables) -> list[Placement]:
    columns = tables.rules.layout.columns
    cells = {candidate: Cell.at(tables.cell(candidate), columns) for candidate in members(candidates)}
    return [Placement(cell.row, cell.col, tables.digit(candidate)) for candidate, cell in cells.items()]
