"""The result of a scan: one declaration for the library, `scan --json` and MQTT. Imports no image library."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from edge.puzzle.rules import Kind

PuzzleStatus = Literal["solved", "ambiguous", "invalid", "unreadable"]
Status = Literal["solved", "ambiguous", "invalid", "unreadable", "no_grid", "error"]
Trigger = Literal["auto", "button", "command", "upload", "correction"]

Grid = Annotated[str, Meta(pattern="^[0-9]{81}$", description="81 digits, row by row, 0 for blank")]
Line = Annotated[int, Meta(ge=1, le=9)]
Digit = Annotated[int, Meta(ge=0, le=9)]
Point = tuple[float, float]


class Cell(Struct, frozen=True):
    """A place in the grid, counted from 1."""

    row: Line
    col: Line

    @classmethod
    def at(cls, index: int) -> "Cell":
        return cls(index // 9 + 1, index % 9 + 1)

    @property
    def index(self) -> int:
        return (self.row - 1) * 9 + self.col - 1


class Repair(Cell, frozen=True):
    """A reading that the rules overruled."""

    read: Digit
    used: Digit


class Correction(Cell, frozen=True):
    """A person's word on one cell; digit 0 clears it."""

    digit: Digit
    role: Literal["given", "entry"] = msgspec.field(default="given", name="as")


class Puzzle(Struct, frozen=True, kw_only=True):
    """One 9 x 9 grid, as a person reads it, whichever way it lay."""

    kind: Kind
    status: PuzzleStatus
    reason_code: str | None = None
    reason: str | None = None
    givens: Grid
    entries: Grid
    regions: Grid
    solution: Grid | None = None
    difficulty: str | None = None
    confidence: list[float]
    doubtful: Annotated[list[Cell], Meta(description="cells that could not be read for sure; never mistakes")] = []
    repairs: list[Repair] = []
    conflicts: list[Cell] = []
    mistakes: list[Cell] = []
    corners: Annotated[list[Point], Meta(description="clockwise from the puzzle's own top left")]
    crossings: Annotated[list[Point], Meta(description="the 100 line crossings, row by row; they follow a bent page")]


class Cube(Struct, frozen=True):
    """Three solved faces whose shared edges match."""

    top: Grid
    left: Grid
    right: Grid


class Result(Struct, frozen=True, kw_only=True):
    """Everything that one picture showed. Points are pixels in an upright image of `width` x `height`."""

    schema: int = 1
    status: Status
    reason_code: str | None = None
    reason: str | None = None
    puzzles: list[Puzzle] = []
    cube: Cube | None = None
    width: int = 0
    height: int = 0
    timing_ms: dict[str, float] = {}
    source: str | None = None
    id: str | None = None
    seq: int | None = None
    device: str | None = None
    time: str | None = None
    trigger: Trigger | None = None
    request: str | None = None
    corrects: str | None = None

    def to_json(self) -> str:
        return msgspec.json.encode(self).decode()
