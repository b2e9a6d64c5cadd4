"""What the screen says of a puzzle. It calls nothing right that was not checked, and counts what was not."""

from edge.contract.grid import BLANK, USUAL_SIZE, Grid, split_rows
from edge.contract.hint import Slide
from edge.contract.reveal import Reveal
from edge.render.screen.sight import Board, Caption, Tally, Tone

_MOST_RULES_NAMED = 2


def mode_name(reveal: Reveal) -> str:
    return f"{reveal.capitalize()} mode"


def clock_time(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"


def title_of(grid: Grid) -> str:
    """Such as "Killer, hard", "Classic 4 x 4, easy" or "Arrow and anti-knight"."""
    size = len(grid.symbols)
    rules = list(dict.fromkeys(constraint.rule for constraint in grid.constraints))
    kind = " and ".join(rules) if 0 < len(rules) <= _MOST_RULES_NAMED else grid.kind
    name = kind.capitalize().replace("Xv", "XV") + ("" if size == USUAL_SIZE else f" {size} x {size}")
    return f"{name}, {grid.difficulty}" if grid.difficulty else name


def tally_of(board: Board) -> Tally:
    """Each cell counts once. What was last seen of a wrong or unclear cell stands while it is hidden."""
    grid = board.grid
    wrong = {cell.index_in(grid.columns) for cell in grid.mistakes}
    unclear = {cell.index_in(grid.columns) for cell in grid.doubtful}
    written = {place for place, entry in enumerate(split_rows(grid.entries)) if entry in grid.symbols}
    unseen = board.unseen - wrong - unclear
    return Tally(len(written - wrong - unclear - unseen), len(wrong), len(unclear), len(unseen))


def progress(board: Board) -> Caption:
    """How a solved puzzle that is not finished stands. A passing hand changes the heading, and never the text."""
    grid = board.grid
    tally = tally_of(board)
    unchecked = tally.unclear + tally.unseen
    sentences = []
    tone: Tone
    if tally.wrong:
        heading, tone = counted(tally.wrong, "mistake"), "bad"
        sentences.append(f"The ringed {'digit is' if tally.wrong == 1 else 'digits are'} wrong")
        if unchecked:
            heading += f", and {counted(unchecked, 'cell')} not checked"
    elif unchecked:
        heading, tone = f"{counted(unchecked, 'cell')} not checked", "unsure" if tally.unclear else "plain"
    elif tally.right:
        heading, tone = "No mistakes so far", "good"
    else:
        heading, tone = ("Solved", "good") if grid.solution else ("Ready to play", "plain")
    if grid.solution and not tally.wrong:
        sentences.append("The answer is in green")
    if tally.unclear:
        sentences.append(f"The amber {'cell' if tally.unclear == 1 else 'cells'} could not be read for sure")
    if empty := _empty_cells(grid):
        sentences.append(f"{counted(empty, 'cell')} to go")
    if not sentences:
        sentences.append("The grid is full")
    return Caption(heading, _joined([*sentences, *_caveats(grid)]), tone)


def finished(board: Board, elapsed_s: float, hints_used: int) -> Caption:
    verdict = "Every digit was right when last seen" if board.unseen else "Every digit is right"
    how = f"You took {clock_time(elapsed_s)}, with {counted(hints_used, 'hint')}"
    return Caption("Finished", _joined([verdict, how, *(_caveats(board.grid) or ["Well done"])]), "good")


def unsolved(grid: Grid) -> Caption:
    return Caption("Not solved", _joined([grid.reason or grid.status.capitalize()]), "unsure")


def hinted(slide: Slide) -> Caption:
    step = f", step {slide.number} of {slide.count}" if slide.count > 1 else ""
    return Caption(f"Hint{step}: {slide.title}" if slide.title else f"Hint{step}", slide.text, "hint")


def counted(count: int, noun: str) -> str:
    """Such as "no hints", "1 hint" and "2 hints"."""
    return f"{count or 'no'} {noun}{'' if count == 1 else 's'}"


def _caveats(grid: Grid) -> list[str]:
    repairs = len(grid.repairs) + len(grid.sum_repairs)
    caveats = [f"Not checked: {', '.join(grid.unchecked_marks)}"] if grid.unchecked_marks else []
    return caveats + ([f"The rules overruled {counted(repairs, 'framed clue')}"] if repairs else [])


def _empty_cells(grid: Grid) -> int:
    cells = enumerate(zip(split_rows(grid.givens), split_rows(grid.entries), strict=True))
    empty = {place for place, (given, entry) in cells if given == entry == BLANK}
    return len(empty - {cell.index_in(grid.columns) for cell in grid.doubtful})


def _joined(sentences: list[str]) -> str:
    return " ".join(f"{sentence.rstrip('.')}." for sentence in sentences)
