"""Cuts a deduction into slides: a line or two each, with the marks for all that it has named so far."""

import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import replace

from edge.contract.grid import Cell
from edge.contract.hint import LONGEST_SLIDE, Arrow, Placement, Slide, title_of
from edge.puzzle.grids import wire_cells
from edge.puzzle.techniques.base import Deduction
from edge.puzzle.techniques.position import Position
from edge.puzzle.techniques.tables import Candidates, Tables, members, union
from edge.puzzle.techniques.words import Sentence, Words

MOST_LINKS_TOLD = 12  # Nobody presses through a longer chain, so its middle is one slide of arrows.
_ENDING = 2  # A chain's last sentences: its conclusion, and what that rules out.


def slides_of(deduction: Deduction, words: Words, board: Position, gone: Candidates, opening: str) -> Iterator[Slide]:
    """`opening` is said first. Of the candidates that are `gone` by earlier steps, those that it needs are struck."""
    tables = words.tables
    is_chain = deduction.technique.is_chain
    passages = _passages(deduction, words, opening)
    if is_chain and len(passages) > MOST_LINKS_TOLD:
        links = passages[1:-_ENDING]
        text = "Follow it on from there, arrow by arrow: each candidate decides the next."
        middle = Sentence(text, candidates=union(link.candidates for link in links))
        middle.arrows = [arrow for link in links for arrow in link.arrows]
        passages = [passages[0], middle, *passages[-_ENDING:]]
    shown = Sentence(candidates=0 if is_chain else deduction.pattern, removes=gone & deduction.needs)
    for passage in passages:
        # Candidates and arrows pile up. So do the houses and cages of a pattern, where a chain leaves its own behind.
        earlier = replace(shown, houses=[], clues=[]) if is_chain else shown
        shown = _joined(replace(earlier, text="", shaded=set(), ringed=set()), passage)
        if not (passage.shaded or passage.ringed or is_chain):
            shown.shaded, shown.ringed = earlier.shaded, earlier.ringed
        for text in textwrap.wrap(shown.text, LONGEST_SLIDE):
            yield Slide(
                title=title_of(deduction.name),
                text=text,
                houses=_groups((house.cells for house in shown.houses), tables),
                clues=_groups(shown.clues, tables),
                cells=wire_cells(sorted(shown.shaded), tables.rules.layout),
                ringed=wire_cells(sorted(shown.ringed), tables.rules.layout),
                pattern=_marks(shown.candidates & board.open & ~shown.removes, words),
                removes=_marks(shown.removes, words),
                arrows=[Arrow(_mark(start, words), _mark(end, words), dashed) for start, end, dashed in shown.arrows],
                unknown=words.unknown,
            )


def _passages(deduction: Deduction, words: Words, opening: str) -> list[Sentence]:
    """A pattern's sentences share a slide while they fit. One that is too long points to marks, and stands alone."""
    brief = deduction.sentences(Words(words.tables, words.hidden, brief=True))
    passages = [Sentence(opening)] if opening else []
    room = LONGEST_SLIDE - len(opening) if opening else 0
    for full, short in zip(deduction.sentences(words), brief, strict=True):
        # The candidates that go are drawn, so listing them is not worth a press of its own.
        saves_a_press = full.removes and len(short.text) < room <= len(full.text)
        sentence = short if saves_a_press or len(full.text) > LONGEST_SLIDE else full
        stands_alone = sentence is short and bool(short.shaded or short.ringed)
        if len(sentence.text) < room and not stands_alone:
            passages[-1] = _joined(passages[-1], sentence)
        else:
            passages.append(sentence)
        room = 0 if stands_alone or deduction.technique.is_chain else LONGEST_SLIDE - len(passages[-1].text)
    return passages


def _joined(first: Sentence, second: Sentence) -> Sentence:
    return Sentence(
        f"{first.text} {second.text.strip()}".strip(),
        first.houses + second.houses,
        first.clues + second.clues,
        first.shaded | second.shaded,
        first.ringed | second.ringed,
        first.candidates | second.candidates,
        first.removes | second.removes,
        first.arrows + second.arrows,
    )


def _groups(groups: Iterable[tuple[int, ...]], tables: Tables) -> list[list[Cell]]:
    return [wire_cells(cells, tables.rules.layout) for cells in dict.fromkeys(groups)]


def _marks(candidates: Candidates, words: Words) -> list[Placement]:
    """They are sorted once the hidden digit is 0, or its place in the order would give it away."""
    marks = (_mark(candidate, words) for candidate in members(candidates))
    return sorted(marks, key=lambda mark: (mark.row, mark.col, mark.digit))


def _mark(candidate: int, words: Words) -> Placement:
    tables = words.tables
    cell = Cell.at(tables.cell(candidate), tables.rules.layout.columns)
    digit = tables.digit(candidate)
    return Placement(cell.row, cell.col, 0 if digit == words.hidden else digit)
