"""What the screen, the LED and the live scanner need to know of the daemon's state.

Any thread may read it. A *sheet* is the live scanner's number for one grid, for as long as it follows that grid.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from edge.contract.grid import Grid
from edge.contract.hint import Slide
from edge.contract.reveal import Reveal
from edge.daemon.core.questions import Question
from edge.games.game import Game


@dataclass(frozen=True)
class ButtonState:
    """In words for the screen. Times are the machine's."""

    press: str = "Scan"  # What a press would do now.
    hold: str = ""  # What a hold would do.
    holding: tuple[float, float] | None = None  # While the button is down: from when, and when the hold takes effect.
    notice: str = ""  # What it last did.
    notice_at: float = -math.inf
    code_asked_at: float | None = None  # When a press last asked for a sign-in code.


@dataclass(frozen=True)
class Display:
    reveal: Reveal = "check"
    auto: bool = True
    is_broker_up: bool = False
    failed_at: float | None = None  # It is set if the camera's latest result was not solved.
    games: Mapping[int, Game] = field(default_factory=dict)  # By sheet.
    unsolved: Mapping[int, Grid] = field(default_factory=dict)  # By sheet, as they were published.
    corrected: Mapping[int, Grid] = field(default_factory=dict)  # By sheet: the solved grid that a correction made.
    sheet: int | None = None  # The one in play. The button acts on it, and all that follows is about it.
    slides: tuple[Slide, ...] = ()  # Of a hint. If there are several, the screen shows them in turn.
    offer: Question | None = None  # A press would open it.
    question: Question | None = None
    button: ButtonState = ButtonState()

    def game_of(self, sheet: int | None) -> Game | None:
        return None if sheet is None else self.games.get(sheet)
