"""Reads what the player wrote, and decides what may be held against them."""

from edge.reading.sighting import Sighting
from edge.vision.labels import Ink

CLEAR = 0.9  # a digit read this surely is what the player wrote, right or wrong...
CLEAR_OF_ANSWER = 0.02  # ...unless it has more than this chance of being the right one
PLAUSIBLE = 0.005  # a doubtful digit with this chance of being the right one is taken for it: most entries are right
FAINT = 0.2  # a mark with this chance of being a digit counts, if it has the right digit's shape


def read_entries(sighting: Sighting, givens: str, solution: str | None) -> tuple[str, list[int]]:
    """The entries, and the cells among those without a given that are doubtful."""
    read = {
        cell: _entry(sighting, cell, int(solution[cell]) if solution else 0)
        for cell in range(81)
        if givens[cell] == "0"
    }
    entries = "".join(str(read[cell][0]) if cell in read else "0" for cell in range(81))
    return entries, [cell for cell, (_, sure) in read.items() if not sure]


def _entry(sighting: Sighting, cell: int, answer: int) -> tuple[int, bool]:
    filled = sighting.filled[cell]
    if filled < FAINT:
        return 0, bool(sighting.inks[cell, Ink.OTHER] < 0.5)
    shapes = sighting.shapes[cell]
    digit, right = int(shapes.argmax()) + 1, shapes[answer - 1] if answer else 0
    if digit == answer and (filled > 0.5 or right > CLEAR):
        return digit, bool(filled * right > 0.5)
    if filled * shapes.max() >= CLEAR and right <= CLEAR_OF_ANSWER:
        return digit, True
    if filled < 0.5:
        return 0, True
    return (answer if right >= PLAUSIBLE else 0) if answer else digit, False
