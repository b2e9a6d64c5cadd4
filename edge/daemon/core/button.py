"""The one button. What a press or a hold does depends on what the screen shows, and the screen says so beforehand.

On the screen       A press                                  A hold
a question          moves to the next choice                 picks that choice
no puzzle           scans, and shows a sign-in code          steps the reveal mode
a hint, hint mode   scans, and shows the hint's next step    steps the reveal mode
a very long hint    as above                                 skips to the digit
something to ask    scans, and opens the question            steps the reveal mode
anything else       scans                                    steps the reveal mode
"""

import logging
from collections.abc import Callable
from dataclasses import replace
from typing import Literal, NamedTuple

import msgspec

from edge.config.settings import Config
from edge.contract.grid import BLANK, Cell, Correction, Grid, GridConstraint
from edge.contract.messages import CorrectCommand, Refusal
from edge.contract.result import Result
from edge.contract.reveal import Reveal, next_reveal
from edge.daemon.addresses import is_on_the_network
from edge.daemon.core import questions
from edge.daemon.core.display import ButtonState
from edge.daemon.core.effects import Capture, Effects
from edge.daemon.core.games import Games
from edge.daemon.core.modes import Modes
from edge.daemon.core.questions import Answer, Dialogue
from edge.daemon.core.slides import Slides
from edge.games.game import Game
from edge.hardware.gpio import HOLD_LONG_PRESSES, Gesture
from edge.mqtt.commands import Command

log = logging.getLogger(__name__)

BUTTON = Command("capture")
SCANNING = "Scanning..."
LOOKING = "Looking for a hint..."
MODE_NOTICES: dict[Reveal, str] = {
    "solution": "Solution mode: the answer is shown",
    "check": "Check mode: only mistakes are marked",
    "hint": "Hint mode: press for a hint",
}
OFFERS: dict[questions.Topic, str] = {
    "unclear": "Check unclear cell",
    "wrong": "Was it misread?",
    "empty": "Was a digit missed?",
    "given": "Check unclear cell",
    "rule": "Try another rule",
}

Action = Literal["scan", "sign_in", "hint", "ask"]


class Unsolved(NamedTuple):
    """A grid that a correction could mend."""

    result: Result
    grid_index: int

    @property
    def grid(self) -> Grid:
        return self.result.grids[self.grid_index]


class InPlay(NamedTuple):
    """The grid that the button acts on. `sheet` is None if the live scanner does not follow it."""

    sheet: int | None
    state: Game | Unsolved


class Services(NamedTuple):
    """The other parts of the machine, as far as the button uses them."""

    modes: Modes
    games: Games
    slides: Slides
    correct: Callable[[Command, float], Effects]
    set_reveal: Callable[[str], Effects]


class Button:
    """Call `follow` whenever the grid in play may have changed."""

    def __init__(self, config: Config, services: Services) -> None:
        self.dialogue = Dialogue()
        self._services = services
        self._has_screen = bool(config.display.device)
        self._is_locked = config.reveal.locked
        # At a kiosk anyone can press the button, and the dashboard has the run of every device.
        self._can_sign_in = self._has_screen and is_on_the_network(config.dashboard) and not self._is_locked
        self._long_press_s = config.button.long_press_s
        self._in_play: InPlay | None = None
        self._state = ButtonState()
        self._is_answering = False  # Whether a question was open when the button went down.
        self._long_press_did: Literal["mode", "skip"] | None = None  # Since the button went down.
        self._promised: Action = "scan"  # What the screen said of a press when the button went down.
        self._unread_presses = 0
        self._waiting_taps: list[Action] = []

    @property
    def state(self) -> ButtonState:
        if question := self.dialogue.question:
            return replace(self._state, press="Next choice", hold=f"Answer: {question.choices[question.chosen]}")
        return replace(self._state, press=self._press_label(), hold=self._hold_label())

    @property
    def offer(self) -> questions.Question | None:
        return self.dialogue.offer if self._action() == "ask" else None

    def follow(self, in_play: InPlay | None, now: float) -> None:
        self._in_play = in_play
        waiting = []
        if self._has_screen and in_play and in_play.sheet is not None:
            if isinstance(in_play.state, Unsolved):
                waiting = questions.about_unsolved(in_play.sheet, in_play.state.grid)
            else:
                waiting = questions.about_game(in_play.sheet, in_play.state)
        asked = self.dialogue.question
        self.dialogue.update(waiting, now)
        if (
            asked
            and in_play
            and in_play.sheet == asked.sheet
            and asked.subject not in [each.subject for each in waiting]
        ):
            self._tell("That needs no answer any more", now)
        if self._state.notice == LOOKING and (game := self._game) and self._services.slides.current(game):
            self._tell("", now)

    def use(self, gesture: Gesture, now: float) -> Effects:
        try:
            if gesture == "press":
                yield from self._go_down(now)
                return
            self._state = replace(self._state, holding=None)
            if self._is_answering:
                yield from self._answer(gesture, now)
            elif gesture == "tap":
                yield from self._tap(now)
            elif gesture == "long_press" and (game := self._long_hinted_game()):
                self._long_press_did = "skip"
                self._tell("Skipped to the digit", now)
                yield from self._services.slides.turn(game, by_stage=True, now=now)
            elif gesture == "long_press" or (gesture == "hold" and self._long_press_did != "skip"):
                yield from self._step_mode(gesture, now)
        except Refusal as refusal:
            self._tell("The mode is locked" if refusal.code == "locked" else str(refusal), now)

    def scanned(self, result: Result, now: float) -> Effects:
        """A press has got its result."""
        self._unread_presses = max(0, self._unread_presses - 1)
        if self._state.notice == SCANNING:
            self._tell("Scanned" if self._game else _outcome(result), now)
        yield from self._act_on_taps(now)

    def refused(self) -> None:
        log.warning("A press was ignored: too many captures are waiting")
        self._unread_presses = max(0, self._unread_presses - 1)
        self._state = replace(self._state, notice="Still busy with earlier presses")

    @property
    def _game(self) -> Game | None:
        return self._in_play.state if self._in_play and isinstance(self._in_play.state, Game) else None

    def _long_hinted_game(self) -> Game | None:
        game = self._game
        return game if game and self._has_screen and self._services.slides.is_long(game) else None

    def _action(self) -> Action:
        """What a press does besides scanning."""
        if self._in_play is None:
            return "sign_in" if self._can_sign_in else "scan"
        game, slides = self._game, self._services.slides
        has_offer = self.dialogue.offer is not None
        if game and self._has_screen and slides.has_more_in_stage(game):
            return "hint"
        if game and not game.finished and self._services.modes.reveal == "hint":
            has_nothing_to_hint = slides.is_at_the_end(game) or (game.unsure and game.left == len(game.unsure))
            return "ask" if has_offer and has_nothing_to_hint else "hint"
        return "ask" if has_offer else "scan"

    def _press_label(self) -> str:
        game, slides = self._game, self._services.slides
        if offer := self.offer:
            return OFFERS[offer.topic]
        if game and self._action() == "hint" and not slides.is_at_the_end(game):
            return "Next step" if slides.current(game) else "Hint"
        return "Sign a phone in" if self._action() == "sign_in" else "Scan"

    def _hold_label(self) -> str:
        if self._long_hinted_game():
            return "Skip to the digit"
        if self._is_locked:
            return "Mode is locked"
        if self._state.holding and self._long_press_did == "mode":
            return "Longer: solution"
        return f"{next_reveal(self._services.modes.reveal).capitalize()} mode"

    def _go_down(self, now: float) -> Effects:
        self._state = replace(self._state, holding=(now, now + self._long_press_s))
        self._long_press_did = None
        self._is_answering = self.dialogue.question is not None
        if self._is_answering:
            self.dialogue.keep_open(now)
        else:
            self._promised = self._action()
            self._unread_presses += 1
            self._tell(SCANNING, now)
            yield Capture(BUTTON, "button")

    def _tap(self, now: float) -> Effects:
        """A game's question opens at once, and a hint on the screen goes on. All else waits for the fresh reading."""
        self._waiting_taps.append(self._promised)
        game, action = self._game, self._action()
        is_reading_hint = game and action == "hint" and self._has_screen and self._services.slides.current(game)
        yield from self._act_on_taps(now, at_once=bool(is_reading_hint or (game and action == "ask" == self._promised)))

    def _act_on_taps(self, now: float, at_once: bool = False) -> Effects:
        while self._waiting_taps and (at_once or not self._unread_presses):
            promised = self._waiting_taps.pop(0)
            action = self._action()
            if action == "hint" and (game := self._game):
                yield from self._hint(game, now)
            elif action == "sign_in":
                self._state = replace(self._state, code_asked_at=now)
            elif action == "ask" == promised and not self._state.holding:
                self._tell("", now)
                self.dialogue.open(now)

    def _hint(self, game: Game, now: float) -> Effects:
        slides = self._services.slides
        if slides.is_at_the_end(game):
            self._tell("That is the whole hint", now)
        else:
            self._tell("" if slides.current(game) else LOOKING, now)
        try:
            yield from slides.turn(game, by_stage=not self._has_screen, now=now)
        except Refusal as refusal:
            self._tell(str(refusal), now)
        if self._in_play:
            self._in_play = self._in_play._replace(state=self._services.games.named(game.id))

    def _step_mode(self, gesture: Gesture, now: float) -> Effects:
        reveal = "solution" if gesture == "hold" else next_reveal(self._services.modes.reveal)
        yield from self._services.set_reveal(reveal)
        self._tell(MODE_NOTICES[reveal], now)
        if gesture == "long_press":
            self._long_press_did = "mode"
            self._state = replace(self._state, holding=(now, now + (HOLD_LONG_PRESSES - 1) * self._long_press_s))

    def _answer(self, gesture: Gesture, now: float) -> Effects:
        """Holding on after an answer does nothing more, and so never uncovers the solution."""
        if gesture == "tap":
            self.dialogue.next_choice(now)
        elif gesture == "long_press" and self.dialogue.question is None:
            self._tell("The page has changed, so that was no answer", now)
        elif gesture == "long_press":
            answer = self.dialogue.choose(now)
            if answer and self._in_play:
                yield from self._apply(answer, self._in_play.state, now)
            elif self.dialogue.question is None:
                self._tell("Left as it is", now)

    def _apply(self, answer: Answer, state: Game | Unsolved, now: float) -> Effects:
        place = answer.question.place
        if isinstance(state, Unsolved):
            asked = _correction(answer, state)
            yield from self._services.correct(Command("correct", None, msgspec.json.encode(asked)), now)
        elif place is not None:
            yield from self._services.games.confirm(state.id, place, answer.value, now)
        what = "empty" if answer.value == BLANK else answer.value
        self._tell("Trying that rule" if place is None else f"Taken as {what}", now)

    def _tell(self, notice: str, now: float) -> None:
        self._state = replace(self._state, notice=notice, notice_at=now)


def _outcome(result: Result) -> str:
    if result.grids:
        return "Scanned" if result.status == "solved" else "Scanned, but not solved"
    return (result.reason or "No puzzle in view").partition(":")[0]  # What follows the colon is advice.


def _correction(answer: Answer, unsolved: Unsolved) -> CorrectCommand:
    asked = CorrectCommand(id=unsolved.result.id or "", grid=unsolved.grid_index)
    grid, place = unsolved.grid, answer.question.place
    if place is not None:
        cell = Cell.at(place, grid.columns)
        return msgspec.structs.replace(asked, cells=[Correction(cell.row, cell.col, symbol=answer.value)])
    if answer.value == grid.offered_kind:
        return msgspec.structs.replace(asked, kind=answer.value)
    return msgspec.structs.replace(asked, constraints=[GridConstraint(rule=answer.value)])
