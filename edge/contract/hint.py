"""A hint, as it goes on the wire and to the renderers."""

import msgspec
from msgspec import UNSET, Struct, UnsetType

from edge.contract.grid import Cell, Digit
from edge.contract.result import Status

STAGES = 4  # Where to look, which technique, why, and the digit.
LONGEST_SLIDE = 120  # Characters: two lines that can be read from a chair.

_TITLES = {
    "all_xv": "Every X and V",
    "anti_king": "Anti-king",
    "anti_knight": "Anti-knight",
    "bug": "Bivalue universal grave",
    "cage_locked_digit": "Digit locked in a cage",
    "doubtful": "Unclear digit",
    "innies_outies": "Innies and outies",
    "non_consecutive": "Non-consecutive",
    "two_digit_arrow": "Two-digit arrow",
    "two_string_kite": "Two-string kite",
    "wrong_note": "Note without the right digit",
    "xv": "X and V",
}


def title_of(technique: str) -> str:
    """A technique's name as players write it: "Hidden single" for hidden_single, and "XY-chain" for xy_chain."""
    first, _, rest = technique.partition("_")
    if rest and set(first) <= set("vwxyz"):
        return f"{first.upper()}-{rest}"
    return _TITLES.get(technique, technique.replace("_", " ").capitalize())


class Placement(Cell, frozen=True):
    """A digit in a cell."""

    digit: Digit


class Arrow(Struct, frozen=True):
    """One candidate decides another: the end is true, or false if the arrow is dashed."""

    start: Placement
    end: Placement
    dashed: bool = False


class Slide(Struct, frozen=True, kw_only=True):
    """What one press shows: a line or two, and a mark for all that they name.

    Until the last stage, the digit that the hint leads to is `unknown` in the text and 0 in the marks.
    """

    title: str
    text: str
    number: int = 1  # Slides count from 1 through all the stages of a hint.
    count: int = 1
    houses: list[list[Cell]] = []  # To outline.
    clues: list[list[Cell]] = []  # The cells of each cage, line or other mark that it uses.
    cells: list[Cell] = []  # To shade: the text may call them "the shaded cells".
    ringed: list[Cell] = []  # "The ringed cells", where it tells two groups apart.
    pattern: list[Placement] = []
    removes: list[Placement] = []
    arrows: list[Arrow] = []
    place: Placement | None = None
    unknown: str = "X"  # Another letter where the puzzle has marks that are called X.


class Step(Struct, frozen=True, kw_only=True):
    """One deduction, which rests only on the board and the steps before it."""

    technique: str
    title: str = ""
    text: str
    cells: list[Cell]
    place: Placement | None = None
    removes: list[Placement] = []
    pattern: list[Placement] = []  # The candidates that the reasoning is about.
    rating: float | None = None


class Hint(Struct, frozen=True, kw_only=True):
    """The way to the next digit, as far as its stage shows it. Only the last stage has `place`."""

    technique: str | None
    title: str | None = None
    text: str
    cells: list[Cell]
    place: Placement | None = None
    steps: list[Step] = []
    slides: list[Slide] = []  # This stage, a press at a time.
    stage: int = STAGES
    stages: int = STAGES
    earlier: "list[Hint] | UnsetType" = UNSET  # The stages before the last. `at_stage` keeps them off the wire.


class Coaching(Struct, frozen=True, kw_only=True):
    """What `hint` says of one puzzle. It has no steps if the puzzle is finished, or is not `solved`."""

    status: Status
    reason_code: str | None = None
    reason: str | None = None
    steps: list[Step] = []
    rating: float | None = None  # Only for the way to the end, and only if every step of it has a reason.
    unchecked_marks: list[str] = []  # The steps take no account of these.

    def to_json(self) -> str:
        return msgspec.json.encode(self).decode()
