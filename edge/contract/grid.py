"""A puzzle of any size and kind, as it goes on the wire."""

from collections.abc import Sequence
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

BLANK = "."
GAP = "-"
LONGEST_SIDE = 21  # A samurai has this many rows.
MOST_SYMBOLS = 16
USUAL_SIZE = 9
MOST_CONSTRAINTS = 1000  # A 16 x 16 with a mark on every border between cells has 480.

GridStatus = Literal["solved", "ambiguous", "invalid", "unreadable"]
HouseRole = Literal["row", "column", "region", "extra"]
Rows = Annotated[list[str], Meta(description="one string a row: symbols between spaces, . for a blank, - for no cell")]
Line = Annotated[int, Meta(ge=1, le=LONGEST_SIDE)]
Digit = Annotated[int, Meta(ge=0, le=MOST_SYMBOLS, description="a symbol's place in `symbols`, from 1; 0 is a blank")]
Point = tuple[float, float]
Colour = Annotated[
    str, Meta(pattern="^(ink|paper|#[0-9a-f]{6})$", description="`ink` and `paper` are the drawer's own")
]
Placing = Literal["nowhere", "cell", "pair", "corner", "line", "area", "row_or_column", "diagonal"]


class Cell(Struct, frozen=True):
    """A place in the grid, counted from 1."""

    row: Line
    col: Line

    @classmethod
    def at(cls, index: int, columns: int = 9) -> "Cell":
        return cls(index // columns + 1, index % columns + 1)

    def index_in(self, columns: int) -> int:
        """Its place among a grid's cells, row by row from 0."""
        return (self.row - 1) * columns + self.col - 1

    @property
    def index(self) -> int:
        """Its place in the 81-character strings of `puzzles`."""
        return self.index_in(9)

    @property
    def name(self) -> str:
        return f"row {self.row}, column {self.col}"


class Repair(Cell, frozen=True):
    """A reading that the rules overruled."""

    read: Digit
    used: Digit


class SumRepair(Cell, frozen=True):
    """A cage's sum that the arithmetic overruled. The cell is the cage's first."""

    read: int
    used: int


class Correction(Cell, frozen=True):
    """A person's word on one cell, as a `digit` or as the printed `symbol`. Digit 0 and symbol "." clear it."""

    digit: Digit | None = None
    role: Literal["given", "entry"] = msgspec.field(default="given", name="as")
    symbol: str | None = None

    def __post_init__(self) -> None:
        if (self.digit is None) == (self.symbol is None):
            raise ValueError("a corrected cell needs either `digit` or `symbol`")


class GridCage(Struct, frozen=True):
    """Cells that hold no digit twice and add up to `sum`."""

    sum: int
    cells: list[Cell]


class GridHouse(Struct, frozen=True):
    """Cells that hold each symbol once, by their places among the grid's cells, row by row from 0."""

    role: HouseRole
    cells: tuple[int, ...]


class Shape(Struct, frozen=True, omit_defaults=True):
    """Something to draw, under the digits. Points are x and y in cells, from the grid's top left corner.

    So (0.5, 0.5) is the middle of the first cell, and a clue outside the grid lies up to one cell beyond its edge.

    - `line`: through the points, `size` wide, with round ends and joints. With a `fill` it is a filled polygon too.
    - `disc`: around the one point, `size` across, with a thin rim.
    - `outline`: dashed as a cage is, `size` inside the border of the cells whose middles are the points.
    - `text`: centred on the one point, with digits `size` high.
    """

    shape: Literal["line", "disc", "outline", "text"]
    points: list[Point]
    size: float
    colour: Colour
    fill: Colour | None = None
    text: str | None = None


class GridConstraint(Struct, frozen=True):
    """One use of a rule, such as one thermometer. `rule`, `cells` and `values` say it all: the rest is derived."""

    rule: str
    cells: Annotated[list[Cell], Meta(description="in order along a line; none for a rule of the whole grid")] = []
    values: Annotated[list[int], Meta(description="its numbers, such as a sandwich's sum")] = []
    words: Annotated[str, Meta(description="the rule in a sentence")] = ""
    shapes: Annotated[list[Shape], Meta(description="what to draw for it, in this order")] = []


class RuleInfo(Struct, frozen=True):
    """What an editor needs to offer a rule without knowing it."""

    rule: str
    title: str
    words: str
    placing: Annotated[Placing, Meta(description="which cells one use of it takes")]
    how: Annotated[str, Meta(description="tells a person which cells to give, and in what order")]
    fewest_values: int
    most_values: int
    values_are: Annotated[str, Meta(description="what the numbers mean, such as `its sum`")]


class Grid(Struct, frozen=True, kw_only=True):
    """One puzzle as a person reads it, whichever way it lay. A typed puzzle has no confidence and no points."""

    kind: str
    status: GridStatus
    reason_code: str | None = None
    reason: str | None = None
    box: Annotated[tuple[int, int] | None, Meta(description="rows and columns of one box; null for a jigsaw")]
    symbols: Annotated[list[str], Meta(description="the puzzle's symbols, in order")]
    givens: Rows
    entries: Rows
    solution: Rows | None = None
    regions: Annotated[Rows | None, Meta(description="each cell's region, for a jigsaw")] = None
    cages: list[GridCage] = []
    constraints: Annotated[list[GridConstraint], Meta(description="the rules beside `houses` and `cages`")] = []
    unused_regions: Annotated[Rows | None, Meta(description="kept while a correction has changed the kind")] = None
    unused_cages: Annotated[list[GridCage], Meta(description="kept while a correction has changed the kind")] = []
    houses: Annotated[list[GridHouse], Meta(description="with `cages` and `constraints`, all its rules")] = []
    difficulty: str | None = None
    probability: Annotated[float | None, Meta(description="that the answer is the page's; null if typed")] = None
    confidence: Annotated[list[float], Meta(description="from 0 to 1 for each cell, row by row")] = []
    doubtful: Annotated[list[Cell], Meta(description="cells that could not be read for sure; never mistakes")] = []
    unseen: Annotated[list[Cell], Meta(description="those of `doubtful` that are hidden")] = []
    repairs: list[Repair] = []
    sum_repairs: Annotated[list[SumRepair], Meta(description="cage sums that the arithmetic overruled")] = []
    conflicts: list[Cell] = []
    mistakes: list[Cell] = []
    misfits: Annotated[
        list[Cell], Meta(description="entries that are no symbol of the puzzle; blank, and mistakes")
    ] = []
    typeset_entries: Annotated[bool, Meta(description="the entries are in type, as on an answers page")] = False
    offered_kind: Annotated[str | None, Meta(description="a kind as which it has exactly one solution")] = None
    offered_rule: Annotated[str | None, Meta(description="a rule with which it has exactly one solution")] = None
    unchecked_marks: Annotated[list[str], Meta(description="marks of rules that were seen and not checked")] = []
    examples: Annotated[list[Rows], Meta(description="two solutions of an ambiguous typed puzzle")] = []
    differing: Annotated[list[Cell], Meta(description="the cells in which the examples differ")] = []
    corners: Annotated[list[Point], Meta(description="clockwise from the puzzle's own top left")] = []
    crossings: Annotated[list[Point], Meta(description="where the lines cross, row by row, on a bent page too")] = []

    @property
    def rows(self) -> int:
        return len(self.givens)

    @property
    def columns(self) -> int:
        return self.givens[0].count(" ") + 1

    @property
    def shapes(self) -> list[Shape]:
        """All that there is to draw for `constraints`, in order."""
        return [shape for constraint in self.constraints for shape in constraint.shapes]

    @property
    def area(self) -> float:
        """In square pixels."""
        sides = zip(self.corners, self.corners[1:] + self.corners[:1], strict=True)
        return abs(sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in sides)) / 2


def split_rows(rows: Sequence[str]) -> list[str]:
    """Each cell's symbol, row by row."""
    return " ".join(rows).split()


def join_rows(symbols: Sequence[str], columns: int) -> list[str]:
    return [" ".join(symbols[start : start + columns]) for start in range(0, len(symbols), columns)]
