"""What the screen, the LED and the live scanner need to know of the daemon's state.

Any thread may read it.
"""

from dataclasses import dataclass

from edge.contract.grid import Grid
from edge.contract.hint import Hint
from edge.contract.reveal import Reveal
from edge.games.game import Game


@dataclass(frozen=True)
class Published:
    """One puzzle of the camera's latest result, and what has become of it since."""

    read: Grid
    corrected: Grid | None = None
    game: Game | None = None
    hint: Hint | None = None


@dataclass(frozen=True)
class Display:
    reveal: Reveal = "check"
    auto: bool = True
    puzzles: tuple[Published, ...] = ()
    failed_at: float | None = None  # It is set if the camera's latest result was not solved.
