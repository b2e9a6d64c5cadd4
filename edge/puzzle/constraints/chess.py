"""Chess rules: cells that are a knight's or a king's move apart differ."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, ClassVar

from edge.puzzle.constraints.base import Constraint

if TYPE_CHECKING:
    from edge.puzzle.rules import Rules


class _Chess(Constraint):
    """It only makes more cells peers, so it has no parts."""

    placing = "nowhere"
    moves: ClassVar[tuple[tuple[int, int], ...]]
    """In rows and columns. Those that go up are the same pairs from the other end."""

    def groups(self, rules: Rules) -> Iterator[tuple[int, ...]]:
        layout = rules.layout
        for cell in layout.cells:
            row, column = layout.place(cell)
            for down, right in self.moves:
                if layout.has(row + down, column + right):
                    yield cell, cell + down * layout.columns + right

    def parts(self, rules: Rules) -> Iterable[Constraint]:
        return ()


class AntiKnight(_Chess):
    rule = "anti-knight"
    title = "anti-knight rule"
    statement = "Cells that are a knight's move apart never hold the same digit."
    moves = ((1, -2), (1, 2), (2, -1), (2, 1))


class AntiKing(_Chess):
    rule = "anti-king"
    title = "anti-king rule"
    statement = "Cells that touch at a corner never hold the same digit."
    moves = ((1, -1), (1, 1))
