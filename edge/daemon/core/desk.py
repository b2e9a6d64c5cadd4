"""The page in front of the camera, and the person at it who has only the screen and the button."""

import logging
from dataclasses import dataclass

import msgspec

from edge.contract.grid import Grid
from edge.contract.hint import STAGES
from edge.contract.messages import HintCommand
from edge.contract.result import Result
from edge.daemon.core.display import Display, Published
from edge.daemon.core.effects import Capture, Effects, Show
from edge.daemon.core.games import Games
from edge.daemon.core.hints import Hints
from edge.daemon.core.modes import Modes
from edge.daemon.core.sheets import Sheets
from edge.mqtt.commands import Command

log = logging.getLogger(__name__)

BUTTON = Command("capture")
UNASKED_STAGE = STAGES - 1  # With no button to ask with, the screen tells all but the digit.


@dataclass
class _Press:
    """In hint mode, a press gives a hint once it has proved to be short and the page has been read afresh."""

    is_short: bool = False
    result: Result | None = None


class Desk:
    def __init__(self, modes: Modes, games: Games, sheets: Sheets, hints: Hints, has_button: bool) -> None:
        self._modes = modes
        self._games = games
        self._sheets = sheets
        self._hints = hints
        self._has_button = has_button
        self._read = Result(status="no_grid")
        self._corrected = self._read
        # These name the camera's latest result and its corrections.
        self._ids: set[str | None] = set()
        self._failed_at: float | None = None
        self._presses: list[_Press] = []
        self._shown: Display | None = None

    def press(self) -> Effects:
        self._presses.append(_Press())
        yield Capture(BUTTON, "button")

    def press_refused(self) -> None:
        log.warning("A press was ignored: too many captures are waiting")
        self._presses = self._presses[:-1]

    def tap(self, now: float) -> Effects:
        if self._presses:
            self._presses[-1].is_short = True
            yield from self._answer_presses(now)

    def saved(self, result: Result, now: float) -> Effects:
        if result.trigger == "correction" and result.corrects in self._ids:
            self._ids.add(result.id)
            self._corrected = result
        elif result.trigger not in ("upload", "correction"):
            self._ids = {result.id}
            self._read = self._corrected = result
        else:
            return
        self._failed_at = None if result.status == "solved" else now
        if result.trigger == "button" and (unread := [press for press in self._presses if press.result is None]):
            unread[0].result = result
            yield from self._answer_presses(now)

    def show(self) -> Effects:
        """Tell the screen and the LED, if anything has changed for them."""
        grids = zip(self._read.grids, self._corrected.grids, strict=True)
        puzzles = tuple(self._published(index, *pair) for index, pair in enumerate(grids))
        main_index = self._corrected.main_index
        if self._hints_unasked and main_index is not None and (game := puzzles[main_index].game):
            yield from self._hints.prepare(game)
        display = Display(self._modes.reveal, self._modes.auto, puzzles, self._failed_at)
        if display != self._shown:
            self._shown = display
            yield Show(display)

    @property
    def _hints_unasked(self) -> bool:
        return self._modes.reveal == "hint" and not self._has_button

    def _published(self, index: int, read: Grid, corrected: Grid) -> Published:
        game = self._games.of_result(self._corrected.id, index)
        unasked_stage = UNASKED_STAGE if self._hints_unasked else 0
        hint = self._hints.at_stage(game, max(game.hint_stage, unasked_stage)) if game else None
        return Published(read, None if corrected == read else corrected, game, hint)

    def _answer_presses(self, now: float) -> Effects:
        answered = [press.result for press in self._presses if press.result and press.is_short]
        # Only the latest press can still prove to be short.
        unread = [press for press in self._presses[:-1] if press.result is None]
        self._presses = unread + [press for press in self._presses[-1:] if not (press.result and press.is_short)]
        for result in answered:
            game = self._games.of_result(result.id, result.main_index or 0)
            if game and not game.finished and self._modes.reveal == "hint":
                asked = HintCommand(game=game.id, stage="next")
                yield from self._hints.ask(Command("hint", None, msgspec.json.encode(asked)), now)
