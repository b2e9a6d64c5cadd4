"""Everything on the screen at one moment, as values. Each pane has one, and is drawn again only when that changes."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from edge.contract.grid import Grid
from edge.contract.hint import Slide
from edge.contract.reveal import Reveal
from edge.render.placed import Placed
from edge.vision.types import Image

Tone = Literal["plain", "good", "bad", "unsure", "hint"]


class Board(NamedTuple):
    """A puzzle as the reveal mode allows it to be seen. Places count its cells row by row from 0."""

    grid: Grid
    notes: Mapping[int, Sequence[str]] = {}
    unseen: frozenset[int] = frozenset()
    slide: Slide | None = None
    asked: int | None = None  # The place that a question is about.


class Welcome(NamedTuple):
    """What stands in the board's place while there is no puzzle."""

    addresses: tuple[str, ...] = ()  # The dashboard's, by name and by number.
    is_network_up: bool = False
    is_broker_up: bool = False


class SignInCode(NamedTuple):
    """A QR code, which stands in the board's place."""

    link: str

    def __repr__(self) -> str:
        return "SignInCode(...)"  # The link is a secret, and a traceback may quote this.


class Header(NamedTuple):
    title: str = "Sudoku camera"
    reveal: Reveal | None = None
    clock_s: float | None = None  # The game's time.

    @property
    def to_the_second(self) -> "Header":
        return self if self.clock_s is None else self._replace(clock_s=int(self.clock_s))


class Tally(NamedTuple):
    """How many of the player's cells are in each state. It is also the key to the board's marks."""

    right: int = 0
    wrong: int = 0
    unclear: int = 0
    unseen: int = 0


class Caption(NamedTuple):
    """A heading and up to two lines. A question has one line, and its choices in place of the second."""

    heading: str
    text: str = ""
    tone: Tone = "plain"
    choices: tuple[str, ...] = ()
    chosen: int = 0


class ButtonHelp(NamedTuple):
    """What a press and a hold would do now."""

    press: str
    hold: str
    held: float | None = None  # While the button is down: how far the hold has got, from 0 to 1.


class Sight(NamedTuple):
    caption: Caption
    header: Header = Header()
    main: Board | Welcome | SignInCode | None = None
    picture: Image | None = None
    placed: Sequence[Placed] = ()
    tally: Tally | None = None
    button: ButtonHelp | None = None
    notice: str = ""  # What the last press or hold did. It lies over the camera's view.
