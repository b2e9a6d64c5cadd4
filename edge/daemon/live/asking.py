"""A question, in words."""

from edge.contract.grid import Cell, Grid
from edge.daemon.core.questions import Question
from edge.render.screen.sight import Caption

_WHY = {
    "unclear": "could not be read for sure",
    "given": "could not be read for sure",
    "wrong": "is marked as a mistake",
    "empty": "looks empty",
}


def asked(question: Question, grid: Grid) -> Caption:
    if question.place is None:
        heading = "It has exactly one solution with another rule"
        text = f"Does the page say that this is {_a(question.guess or '')} Sudoku?"
    else:
        # A samurai's rows and columns are numbered within each of its grids.
        is_plain = grid.columns == len(grid.symbols)
        name = Cell.at(question.place, grid.columns).name.capitalize() if is_plain else "The framed cell"
        heading = f"{name} {_WHY[question.topic]}"
        done = "printed" if question.topic == "given" else "written"
        text = f"Is that {_a(question.guess)}?" if question.guess else f"What is {done} there?"
    return Caption(heading, text, "unsure", question.choices, question.chosen)


def _a(word: str) -> str:
    """Such as "a 7", "an 8", "an F" and "an anti-knight"."""
    starts_with_vowel = word in ("8", "11", *"AEFHILMNORSX") or word[:1] in tuple("aeiou")
    return f"{'an' if starts_with_vowel else 'a'} {word}"
