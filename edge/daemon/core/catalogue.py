"""What the device knows how to check and to make, so that a page needs no name of a rule or a kind in its script."""

from functools import cache

from edge.contract.games import KindInfo, RulesMessage
from edge.puzzle.constraints import catalogue
from edge.puzzle.difficulty import DIFFICULTIES
from edge.puzzle.generator import KINDS
from edge.puzzle.variants import VARIANTS

SIZES_WITH_BOXES = (4, 6, 8, 9, 10, 12, 16)
SIZES_WITH_MARKS = [4, 6, 9]  # Of the kinds that are a classic with one more rule.


@cache
def rules_message() -> RulesMessage:
    kinds = [KindInfo(kind, title, _sizes_of(kind)) for kind, title in KINDS.items()]
    return RulesMessage(rules=catalogue(), kinds=kinds, difficulties=list(DIFFICULTIES))


def _sizes_of(kind: str) -> list[int]:
    return [size for size in SIZES_WITH_BOXES if size in VARIANTS[kind].sizes] if kind in VARIANTS else SIZES_WITH_MARKS
