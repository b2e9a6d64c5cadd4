"""Parity lines: odd and even digits take turns. The product lacks this rule, and a test adds this file to it."""

from edge.puzzle import shapes
from edge.puzzle.constraints.base import Constraint


class ParityLine(Constraint):
    rule = "parity-line"
    title = "parity line"
    statement = "Odd and even digits take turns along an orange line."

    def holds(self, digits, rules):
        return len({(digit + place) % 2 for place, digit in enumerate(digits)}) == 1

    def shapes(self, rules):
        return [shapes.line(shapes.middles(self.cells, rules.layout), 0.2, "#ff8000")]
