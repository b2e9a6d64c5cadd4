"""Reads a killer's cages: the few likeliest sets of cages and sums that add up, each with its chance."""

import math
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from edge.contract.grid import Cell, SumRepair
from edge.puzzle.rules import Cage
from edge.vision.cells.model import softmax
from edge.vision.flatten import cell_size
from edge.vision.markings.cages.borders import border_odds, enclosures
from edge.vision.markings.cages.shapes import Division, SumEvidence, divisions, usual_sums
from edge.vision.markings.cages.sums import SumChoices
from edge.vision.markings.labels import Corner, Mark
from edge.vision.markings.page import Markings
from edge.vision.markings.segments import segments_of
from edge.vision.types import Floats

FEWEST_SUMS_SHARE = 0.1  # Of the cells. Fewer sums make no killer whose cages fill the grid.
FEWEST_LINES_SHARE = 0.2  # Of the segments, likewise.
MOST_LINES_SHARE = 0.73  # A grid with more, and no sums, is merely dotted.
CLEAR_LINE_ODDS = 2.0
SMALLEST_CELL_PX = 42  # In a smaller cell, a sum is too small to be sure of.
MOST_SUM_ODDS = 9.0  # No corner is surer than this.
MOST_NO_SUM_ODDS = 5.0  # A sum may be hidden altogether.
STRAY_READING_CHANCE = 2e-4  # That a sum is any number at all, however clear it looks.
USUAL_SUM_COUNT = 35  # An unread sum may be any of about this many numbers.
WAYS_TRIED = 2  # Of showing the borders.
MOST_COST_PER_CELL = 0.75  # A dearer division is not what the page shows.
MISPRINT_WEIGHT = 1e-4  # Of a page whose sums do not add up, beside one whose sums do.
MOST_READINGS = 12
LEAST_READING_CHANCE = 2e-4
LEAST_BEST_CHANCE = 0.05  # With no likelier reading, the cages are not worth solving.
MOST_PARTIAL_CHANCE = 0.95  # Where cells lie in no cage, glare may have wiped some cages out.
SURE = 0.9


@dataclass(frozen=True)
class CageReading:
    cages: tuple[Cage, ...]
    chance: float
    repairs: tuple[SumRepair, ...] = ()


@dataclass(frozen=True)
class CageFindings:
    readings: list[CageReading]  # Likeliest first; empty if the cages cannot be made out.
    has_sums: bool
    has_lines: bool  # Cages with lines of their own leave heavy borders and colours free to show something else.
    is_far: bool  # Whether the sums are too small to be sure of.
    is_divided: bool = False  # Whether the cages were found, even if their sums do not add up.
    doubtful: tuple[int, ...] = ()  # The first cells of the cages that are unsure, or whose sums are.


def read_cages(markings: Markings) -> CageFindings | None:
    """None if the page has no cages."""
    sums = _sum_evidence(markings)
    lines = markings.close_look.on_segments(Mark.CAGE_LINE)
    has_sums = bool((sums.odds > 0).mean() >= FEWEST_SUMS_SHARE)
    is_dotted = (lines > 0).mean() > MOST_LINES_SHARE and not has_sums
    has_lines = bool((lines > CLEAR_LINE_ODDS).mean() > FEWEST_LINES_SHARE and not is_dotted)
    findings = CageFindings([], has_sums, has_lines, cell_size(markings.cells.crossings) < SMALLEST_CELL_PX)
    is_plausible = has_lines or _has_long_sums(sums)
    if has_sums and (found := _best_divisions(markings, sums)):
        readings = _readings(markings.size, found, sums)
        doubtful = _doubtful(markings.size, found[0], sums, readings)
        findings = replace(findings, readings=readings, is_divided=True, doubtful=doubtful)
    if not findings.readings and (partial := _among_free_cells(markings.size, lines, sums)):
        return replace(findings, readings=[partial], has_sums=True, has_lines=True, doubtful=())
    may_have_sums = findings.is_far or (sums.odds > 0).mean() > FEWEST_SUMS_SHARE / 2
    return findings if findings.readings or (is_plausible and may_have_sums) else None


def _sum_evidence(markings: Markings) -> SumEvidence:
    look = markings.close_look
    nothing = look.corner_chances[:, Corner.NOTHING].astype(np.float64).clip(1e-9, 1 - 1e-9)
    odds = np.log((1 - nothing) / nothing).clip(-MOST_NO_SUM_ODDS, MOST_SUM_ODDS)
    unread = np.maximum(nothing, STRAY_READING_CHANCE)[:, None]
    chances = (1 - unread) * look.sum_chances + unread / USUAL_SUM_COUNT
    numbers = np.s_[:, 1 : markings.size + 1]  # The first glyphs are the numbers from 0.
    digits = np.zeros_like(chances)
    digits[numbers] = softmax(markings.cells.glyph_logits[numbers]) + STRAY_READING_CHANCE
    return SumEvidence(odds, chances, digits * markings.filled[:, None])


def _has_long_sums(sums: SumEvidence) -> bool:
    """Whether there are many clear numbers of two figures. A player's notes may be too, but theirs always rise."""
    tens, units = np.divmod(sums.chances.argmax(axis=1), 10)
    is_long = (sums.chances.max(axis=1) > SURE) & (tens > 0)
    return bool(is_long.mean() >= FEWEST_SUMS_SHARE and (is_long & (units <= tens)).sum() >= 2)


def _best_divisions(markings: Markings, sums: SumEvidence) -> list[Division]:
    """Under the way of showing borders that explains the page best."""
    size = markings.size
    ways = sorted(border_odds(markings), key=lambda odds: _rough_cost(size, odds, sums))
    is_plain = _rough_cost(size, ways[0], sums) < MOST_NO_SUM_ODDS
    tried = [divisions(size, odds, sums) for odds in ways[: 1 if is_plain else WAYS_TRIED]]
    best = min(filter(None, tried), key=lambda found: found[0].cost, default=[])
    return best if best and best[0].cost < MOST_COST_PER_CELL * size * size else []


def _rough_cost(size: int, odds: Floats, sums: SumEvidence) -> float:
    """Takes the borders as they look, and pays for each sum that is then missing or left over."""
    labels = enclosures(size, odds > 0)
    is_bare = (np.bincount(labels)[labels] == 1) & sums.digits.any(axis=1)
    counts = np.bincount(labels, (sums.odds > 0) | is_bare)
    return float(MOST_NO_SUM_ODDS * abs(counts - 1).sum() + np.logaddexp(0, -abs(odds)).sum())


def _readings(size: int, found: list[Division], sums: SumEvidence) -> list[CageReading]:
    whole = MISPRINT_WEIGHT
    weighed: list[tuple[float, Division, tuple[int, ...]]] = []
    for division in found:
        weight = math.exp(found[0].cost - division.cost)
        if weight < LEAST_READING_CHANCE * whole:
            break
        choices = SumChoices(size, division, sums)
        whole += weight * choices.chance_of_total()
        adding_up = islice(choices.adding_up(LEAST_READING_CHANCE * whole / weight), MOST_READINGS)
        weighed += [(weight * chance, division, totals) for chance, totals in adding_up]
    weighed.sort(key=lambda each: -each[0])
    if not weighed or weighed[0][0] < LEAST_BEST_CHANCE * whole:
        return []
    return [
        _reading(size, division, totals, sums, weight / whole)
        for weight, division, totals in weighed[:MOST_READINGS]
        if weight > LEAST_READING_CHANCE * whole
    ]


def _reading(size: int, division: Division, totals: tuple[int, ...], sums: SumEvidence, chance: float) -> CageReading:
    """A sum that was not seen at all counts as read as 0. A bare cell is in no cage: its digit is a given."""
    cages = []
    repairs = []
    for shape, total in zip(division.shapes, totals, strict=True):
        if shape.is_bare:
            continue
        cages.append(Cage(total, shape.cells))
        read = int(sums.chances[shape.head].argmax()) if sums.odds[shape.head] > 0 else 0
        if read != total:
            place = Cell.at(shape.cells[0], size)
            repairs.append(SumRepair(place.row, place.col, read, total))
    return CageReading(tuple(cages), chance, tuple(repairs))


def _doubtful(size: int, best: Division, sums: SumEvidence, readings: list[CageReading]) -> tuple[int, ...]:
    certainties = SumChoices(size, best, sums).certainties
    unsure = {shape.cells[0] for shape, certainty in zip(best.shapes, certainties, strict=True) if certainty < SURE}
    for rival in readings:
        if rival.chance > (1 - SURE) * readings[0].chance:
            unsure |= {cage.cells[0] for cage in set(rival.cages) ^ set(readings[0].cages)}
    return tuple(sorted(unsure))


def _among_free_cells(size: int, lines: Floats, sums: SumEvidence) -> CageReading | None:
    """Cages that leave free an area too large to be one. No total checks these, so only the plain reading is given."""
    labels = enclosures(size, lines > 0)
    areas = np.bincount(labels)
    heads = np.flatnonzero(sums.odds > 0)
    counts = np.bincount(labels[heads], minlength=len(areas))
    if areas[labels[heads]].sum() < 2 or counts.max() > 1 or areas.max() <= size or counts[areas > size].any():
        return None
    chances = sums.chances[heads] * (usual_sums(size)[areas[labels[heads]]] > 0)
    cages = tuple(
        Cage(total, tuple(np.flatnonzero(labels == labels[head]).tolist()))
        for head, total in zip(heads, chances.argmax(axis=1).tolist(), strict=True)
    )
    chance = float(chances.max(axis=1).prod()) * _chance_of_areas(size, labels, lines)
    return CageReading(cages, min(chance, MOST_PARTIAL_CHANCE)) if chance > LEAST_BEST_CHANCE else None


def _chance_of_areas(size: int, labels: Floats, lines: Floats) -> float:
    """That no cell belongs to an area beside its own. A stray line that closes nothing makes no rival."""
    segments = segments_of(size, size)
    cells = np.concatenate([segments.first, segments.second])
    beside = labels[np.concatenate([segments.second, segments.first])]
    walls = np.zeros((len(labels), labels.max() + 1))  # The log odds of the lines between a cell and an area.
    np.add.at(walls, (cells, beside), np.tile(lines, 2))
    moves = {(cell, area) for cell, area in zip(cells, beside, strict=True) if area != labels[cell]}
    odds = [walls[cell, labels[cell]] - walls[cell, area] for cell, area in moves]
    return float(np.exp(-np.logaddexp(0, odds).sum()))
