"""From a draft to a puzzle: its kind, its alphabet and the shape of its boxes."""

import math
from dataclasses import dataclass, replace

from edge.contract.grid import BLANK, GAP, USUAL_SIZE
from edge.puzzle.formats.draft import BLANK_MARKS, Draft
from edge.puzzle.grids import constraints_of, rules_from_wire
from edge.puzzle.layout import Digits, Layout, PuzzleError, Symbols, alphabets
from edge.puzzle.rules import Box, Cage, Constraint, Rules
from edge.puzzle.solver import solve
from edge.puzzle.variants import MIXED, VARIANTS, Plan, Variant, rules_for, stated, variant_for, with_constraints
from edge.puzzle.variants.base import Announcement, box_shapes

BOX_TRIAL_S = 2.0  # For solving under each shape of box that the text leaves open.
_SPELT_BLANKS = frozenset(BLANK_MARKS) - {"0"}


@dataclass(frozen=True)
class TypedPuzzle:
    rules: Rules
    givens: Digits
    entries: Digits
    unchecked_marks: tuple[str, ...] = ()  # What it has of rules that are not known.


@dataclass(frozen=True)
class Overrides:
    """What a person says beside the text. It overrules the text."""

    kind: str | None = None
    box: Box | None = None
    regions: str | None = None  # A label for each cell, laid out in any way.
    rules: tuple[Constraint, ...] = ()  # These are added to the text's.


def resolve(draft: Draft, overrides: Overrides) -> TypedPuzzle:
    """Raises PuzzleError."""
    side = math.isqrt(len(draft.givens))
    regions = draft.regions if overrides.regions is None else region_labels(overrides.regions, side)
    if not (draft.kind or draft.box) and (box := _box_drawn_by(draft.regions or [], side)):
        draft = replace(draft, box=box, regions=None)  # Some programs list the regions of every puzzle.
    variant = _variant(draft, overrides, side)
    size = variant.sizes[0] if variant.announced_by == "outline" else side
    marks = [mark.upper() for mark in draft.givens + (draft.entries or [])]
    layout = variant.layout(tuple(map(str.upper, draft.symbols)) if draft.symbols else _alphabet(marks, size))
    if layout.rows != side:
        raise PuzzleError(f"a {variant.name} with {layout.size} symbols has {layout.rows} rows, not {side}")
    givens = _digits(draft.givens, layout)
    written = _digits(draft.entries, layout) if draft.entries else layout.blank
    entries = tuple(0 if given else entry for given, entry in zip(givens, written, strict=True))
    cages = tuple(Cage(total, tuple(layout.cell_at(*place) for place in places)) for total, places in draft.cages)
    more = [*cages, *constraints_of(draft.constraints, layout), *overrides.rules]
    if draft.houses and (overrides.kind, overrides.box, overrides.regions) == (None, None, None):
        houses = rules_from_wire(layout, draft.houses, is_jigsaw=variant.announced_by == "borders")
        of_kind = stated(rules_for(variant.name, Plan(size))) if variant.announced_by == "shading" else []
        rules = with_constraints(houses, [*of_kind, *more])
    else:
        plan = Plan(size, overrides.box or draft.box, layout.symbols, tuple(regions) if regions else None, cages)
        rules = _with_fitting_box(variant, plan, more, givens)
    are_regions_overruled = overrides.kind and overrides.regions is None
    if regions and not are_regions_overruled and not _are_regions_of(rules, regions):
        raise PuzzleError(f"it has regions that are not its boxes, which a {variant.name} cannot have")
    return TypedPuzzle(rules, givens, entries, tuple(draft.unchecked_marks))


def region_labels(text: str, side: int) -> list[str]:
    """Labels are single characters, unless they stand apart and there are as many as there are cells."""
    words = "".join(character if character.isalnum() else " " for character in text).split()
    return words if len(words) == side * side else list("".join(words))


def _box_drawn_by(labels: list[str], side: int) -> Box | None:
    """The shape of the regions, if they are plain boxes."""
    for height, width in box_shapes(side) if len(labels) == side * side else ():
        labelled_boxes = {(cell // side // height, cell % side // width, label) for cell, label in enumerate(labels)}
        if len(labelled_boxes) == len(set(labels)) == side:
            return height, width
    return None


def _are_regions_of(rules: Rules, labels: list[str]) -> bool:
    if len(labels) != rules.layout.places:
        return False
    found = [{labels[cell] for cell in house.cells} for house in rules.houses_of_role("region")]
    return len(set().union(*found)) == len(found) and all(len(own) == 1 for own in found)


def _variant(draft: Draft, overrides: Overrides, side: int) -> Variant:
    """The kind that was named, or else the one that the draft's own parts announce."""
    shown: Announcement = "nothing"
    is_mixed = draft.constraints or draft.houses or draft.kind == MIXED  # Its kind is then only a label.
    named = (draft.kind or "").strip().lower()
    if overrides.kind:
        return variant_for(overrides.kind)
    if overrides.regions is not None:
        shown = "borders"
    elif named in VARIANTS or (named and not is_mixed):
        return variant_for(named)
    elif draft.cages and not is_mixed and not draft.regions:
        shown = "cages"
    elif draft.regions:
        shown = "borders"
    elif side in outlined_layouts():
        shown = "outline"
    return next(variant for variant in VARIANTS.values() if variant.announced_by == shown)


def outlined_layouts() -> dict[int, Layout]:
    """The layouts that are told by their outline, by their number of rows."""
    outlined = (variant for variant in VARIANTS.values() if variant.announced_by == "outline")
    layouts = (variant.layout(alphabets(variant.sizes[0])[0]) for variant in outlined)
    return {layout.rows: layout for layout in layouts}


def _alphabet(marks: list[str], size: int) -> Symbols:
    """The one that most of the marks belong to. A 0 is a blank, unless a large puzzle shows that it is a symbol."""
    used = [mark for mark in marks if mark not in _SPELT_BLANKS]
    zero_is_symbol = size > USUAL_SIZE and "0" in used and (len(used) < len(marks) or used.count("0") == size)
    ways = sorted(alphabets(size), key=lambda symbols: ("0" in symbols) != zero_is_symbol)
    distinct = set(used) - {"0"}
    return max(ways, key=lambda symbols: len(distinct.intersection(symbols)))


def _digits(marks: list[str], layout: Layout) -> Digits:
    table = dict.fromkeys(BLANK_MARKS + BLANK + GAP, 0)
    table |= {symbol: digit for digit, symbol in enumerate(layout.symbols, 1)}
    digits = [table.get(mark.upper(), -1) for mark in marks]
    if -1 in digits:
        cell = digits.index(-1)
        symbols = f"{layout.symbols[0]} to {layout.symbols[-1]}"
        raise PuzzleError(f"{layout.cell_name(cell)} has {marks[cell][:8]!r}: use {symbols}, and . for a blank")
    for gap in sorted(layout.gaps):
        if digits[gap]:
            raise PuzzleError(f"{layout.cell_name(gap)} has {marks[gap]!r}, but lies between the grids")
    return tuple(digits)


def _with_fitting_box(variant: Variant, plan: Plan, more: list[Constraint], givens: Digits) -> Rules:
    """Where the text does not show the boxes, the shape under which there is one solution is taken.

    An unusual shape is taken only if the usual one is impossible, since a puzzle that lacks a digit may fit it by luck.
    """
    usual = with_constraints(rules_for(variant.name, plan), more)
    if plan.box or not usual.box or len(box_shapes(plan.size)) == 1:
        return usual
    every = [with_constraints(rules_for(variant.name, replace(plan, box=box)), more) for box in box_shapes(plan.size)]
    outcomes = {rules: solve(givens, rules, seconds=BOX_TRIAL_S) for rules in every}
    solved = [rules for rules in every if outcomes[rules].solution]
    possible = [rules for rules in every if outcomes[rules].status != "invalid"]
    rivals = [rules for rules in possible if rules in solved or rules == usual]
    if len({outcomes[rules].solution for rules in rivals}) > 1:
        shapes = " and with ".join(f"{rules.box[0]}x{rules.box[1]}" for rules in rivals if rules.box)
        raise PuzzleError(f"it has different solutions with boxes of {shapes}: put | between the boxes, or give --box")
    return (solved or possible or every)[0]
