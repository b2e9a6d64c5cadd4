"""The result of a scan: one declaration for the library, `scan --json` and MQTT."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from edge.contract.grid import Cell, Grid, GridStatus, Point, Repair
from edge.contract.ranking import main_first

Status = Literal["solved", "ambiguous", "invalid", "unreadable", "no_grid", "error"]
Trigger = Literal["auto", "button", "command", "upload", "correction"]
PuzzleKind = Literal["classic", "jigsaw", "diagonal"]
Packed = Annotated[str, Meta(pattern="^[0-9]{81}$", description="81 digits, row by row, 0 for blank")]


class Puzzle(Struct, frozen=True, kw_only=True):
    """A classic, jigsaw or diagonal 9 x 9 grid in its short form. `edge.contract.puzzles` derives it from a Grid."""

    kind: PuzzleKind
    status: GridStatus
    reason_code: str | None = None
    reason: str | None = None
    givens: Packed
    entries: Packed
    regions: Packed
    solution: Packed | None = None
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

    top: Packed
    left: Packed
    right: Packed


class Result(Struct, frozen=True, kw_only=True):
    """Everything that one picture showed. Points are pixels in an upright image of `width` x `height`."""

    schema: int = 1
    status: Annotated[Status, Meta(description="with `reason_code` and `reason`, that of the main grid")]
    reason_code: str | None = None
    reason: str | None = None
    grids: Annotated[list[Grid], Meta(description="every puzzle, in the order in which a person reads the page")] = []
    more_grids: Annotated[bool, Meta(description="the picture has more grids than one result holds")] = False
    main: Annotated[int | None, Meta(description="the place in `grids` of the main one")] = None
    in_play: Annotated[int | None, Meta(description="the place in `grids` of the one that is being written in")] = None
    puzzles: Annotated[list[Puzzle], Meta(description="the classic, jigsaw and diagonal 9 x 9s, main one first")] = []
    cube: Cube | None = None
    cube_grids: Annotated[tuple[int, int, int] | None, Meta(description="its faces' places in `grids`")] = None
    width: int = 0
    height: int = 0
    timing_ms: dict[str, float] = {}
    source: str | None = None
    page: Annotated[int | None, Meta(description="of a PDF, counted from 1")] = None
    id: str | None = None
    seq: int | None = None
    device: str | None = None
    time: str | None = None
    trigger: Trigger | None = None
    request: str | None = None
    corrects: str | None = None
    undo_to: Annotated[str | None, Meta(description="the result that `cmd/undo` with this id brings back")] = None
    redo_to: Annotated[str | None, Meta(description="the result that `cmd/redo` with this id brings back")] = None

    @property
    def main_index(self) -> int | None:
        """The place in `grids` of the main one, by which the status and all that people are shown go."""
        return main_first(self.grids, self.in_play)[0] if self.grids else None

    @property
    def main_grid(self) -> Grid | None:
        index = self.main_index
        return None if index is None else self.grids[index]

    def to_json(self) -> str:
        return msgspec.json.encode(self).decode()
