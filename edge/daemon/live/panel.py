"""What the screen and the LED show, made from what is in view and the daemon's state."""

import math
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from msgspec.structs import replace

from edge.config.settings import Config
from edge.contract.grid import BLANK, Grid, split_rows
from edge.contract.reveal import redact_grid
from edge.daemon.addresses import Addresses
from edge.daemon.core.display import ButtonState, Display
from edge.daemon.core.events import CameraState
from edge.daemon.live.asking import asked
from edge.daemon.live.view import Scene
from edge.games.game import Game
from edge.hardware.frames import Frame
from edge.hardware.gpio import Mood
from edge.render.placed import Placed
from edge.render.screen import words
from edge.render.screen.sight import Board, ButtonHelp, Caption, Header, Sight, SignInCode, Welcome
from edge.vision.types import Image

LINGER_S = 8.0  # A game's board stays this long after its page is lost, so that a passing arm does not clear it.
NOTICE_S = 2.5
SLIDE_S = 7.0  # With no button to turn them, a hint's slides follow one another at this pace.
FAILED_S = 3.0  # The LED tells of a capture that found nothing for this long.
OUTCOME_S = 5.0  # The screen tells for this long that a sign-in code was used, or could not be had.


class CameraView(NamedTuple):
    scene: Scene
    state: CameraState = "ok"
    advice: str | None = None
    is_capturing: bool = False


@dataclass(frozen=True)
class Invitation:
    """A code that signs one phone in to the dashboard, and what has become of it."""

    state: Literal["open", "used", "failed"] | None = None
    since: float = -math.inf
    code: str = field(default="", repr=False)
    seconds: float = OUTCOME_S


class Panel:
    """The daemon's loop sets `display`, and the sign-in thread `invitation`.

    The screen's thread calls `sight`, and the LED's calls `mood`.
    """

    def __init__(self, config: Config) -> None:
        self.display = Display()
        self.invitation = Invitation()
        self._has_button = config.button.enabled
        self._addresses = Addresses(config.dashboard)
        self._last_game: Game | None = None
        self._last_game_seen_at = -math.inf
        self._last_picture: tuple[Frame, Image] | None = None

    def sight(self, camera: CameraView, now: float) -> Sight:
        """It holds nothing that the reveal mode hides."""
        display = self.display
        scene = camera.scene
        in_play = _in_play(scene, display)
        if in_play:
            self.invitation = Invitation()  # A code does not come back when the page goes.
        if scene.placed:
            self._last_game = display.game_of(in_play.sheet) if in_play else None
            self._last_game_seen_at = now
        sight = self._of_puzzle(in_play, display, now) if in_play else self._of_no_puzzle(camera, display, now)
        button = display.button
        return sight._replace(
            header=sight.header._replace(reveal=display.reveal),
            picture=self._picture_of(scene.frame),
            placed=[_marked(placed, display) for placed in scene.placed],
            button=_button_help(button, now) if self._has_button else None,
            notice=button.notice if now - button.notice_at < NOTICE_S else "",
        )

    def mood(self, camera: CameraView, now: float) -> Mood:
        display = self.display
        placed = camera.scene.placed
        if camera.is_capturing or camera.state == "starting":
            return "working"
        in_play = _in_play(camera.scene, display)
        if game := in_play and display.game_of(in_play.sheet):
            return "finished" if game.finished else "solved"
        if camera.scene.is_solved:
            return "solved"
        has_failed = display.failed_at is not None and (bool(placed) or now - display.failed_at < FAILED_S)
        if has_failed or camera.state == "down":
            return "failed"
        return "working" if placed else "ready"

    def _picture_of(self, frame: Frame | None) -> Image | None:
        """The same array for the same frame, which is then neither converted nor drawn again."""
        if self._last_picture is None or self._last_picture[0] is not frame:
            self._last_picture = (frame, frame.colour) if frame else None
        return self._last_picture[1] if self._last_picture else None

    def _of_puzzle(self, placed: Placed, display: Display, now: float) -> Sight:
        game = display.game_of(placed.sheet)
        grid = _unplaced(redact_grid(_known_grid(placed, display), display.reveal))
        is_buttons = placed.sheet == display.sheet
        question = display.question if is_buttons else None
        slides = display.slides if is_buttons and not question else ()
        hidden = game.unseen if game else {cell.index_in(grid.columns) for cell in grid.unseen}
        board = Board(
            grid,
            game.notes if game else {},
            _striped(grid, placed.covered | hidden),
            slides[int(now / SLIDE_S) % len(slides)] if slides else None,
            question.place if question else None,
        )
        if question:
            caption = asked(question, grid)
        elif board.slide:
            caption = words.hinted(board.slide)
        elif grid.status != "solved":
            caption = words.unsolved(grid)
        elif game and game.finished:
            caption = words.finished(board, game.elapsed_at(now), game.hints_used)
        else:
            caption = words.progress(board)
        header = Header(words.title_of(grid), clock_s=game.elapsed_at(now) if game else None)
        return Sight(caption, header, board, tally=words.tally_of(board) if grid.status == "solved" else None)

    def _of_no_puzzle(self, camera: CameraView, display: Display, now: float) -> Sight:
        addresses = self._addresses.at(now)
        invitation = self.invitation
        left_s = invitation.since + invitation.seconds - now
        state = invitation.state if left_s > 0 else None
        if state == "open" and addresses.links:
            text = "Point your phone's camera at the code. It works once, for one phone."
            heading = f"Sign in within {words.counted(math.ceil(left_s), 'second')}"
            code = SignInCode(f"{addresses.links[-1]}/#code={invitation.code}")
            return Sight(Caption(heading, text, "hint"), main=code)
        if (
            state is None
            and (game := self._last_game)
            and not game.finished
            and now - self._last_game_seen_at < LINGER_S
        ):
            return _out_of_view(game, camera, now)
        if state == "used":
            caption = Caption("Signed in", "The code has been used, and works no more.", "good")
        elif state:
            caption = Caption("No sign-in code", "The dashboard cannot be reached. Try again in a minute.", "bad")
        else:
            caption = _advice(camera, "Ready")
        return Sight(caption, main=Welcome(addresses.links, addresses.is_network_up, display.is_broker_up))


def _in_play(scene: Scene, display: Display) -> Placed | None:
    """The puzzle for the board. A reading that is neither solved nor published may be anything, and gets none."""
    known = [each for each in scene.placed if each.sheet in display.games or each.sheet in display.unsolved]
    solved = [each for each in scene.placed if each.grid.status == "solved"]
    return next(iter([each for each in known if each.sheet == display.sheet] + solved + known), None)


def _known_grid(placed: Placed, display: Display) -> Grid:
    """The game knows more than the camera: taps, answers and corrections too."""
    if game := display.game_of(placed.sheet):
        return game.grid
    grid = placed.grid if placed.sheet is None else display.unsolved.get(placed.sheet, placed.grid)
    return replace(grid, doubtful=[cell for cell in grid.doubtful if cell not in grid.unseen])


def _marked(placed: Placed, display: Display) -> Placed:
    grid = redact_grid(_known_grid(placed, display), display.reveal)
    return placed._replace(grid=replace(grid, corners=placed.grid.corners, crossings=placed.grid.crossings))


def _unplaced(grid: Grid) -> Grid:
    """Without what differs between two readings of one page, so that the board is not drawn again for those."""
    return replace(grid, corners=[], crossings=[], confidence=[], probability=None)


def _striped(grid: Grid, places: frozenset[int]) -> frozenset[int]:
    """Those that a player can write in. One that was last seen wrong or unclear keeps that look instead."""
    givens = split_rows(grid.givens)
    marked = {cell.index_in(grid.columns) for cell in grid.mistakes + grid.doubtful}
    return frozenset(place for place in places - marked if givens[place] == BLANK)


def _out_of_view(game: Game, camera: CameraView, now: float) -> Sight:
    """It shows no solution in any mode: the next page to come into view may be another."""
    grid = _unplaced(redact_grid(game.grid, "check"))
    board = Board(grid, game.notes, _striped(grid, frozenset(range(grid.rows * grid.columns))))
    caption = Caption("The page is out of view", "Your game is kept. Put the page back to go on.")
    header = Header(words.title_of(grid), clock_s=game.elapsed_at(now))
    return Sight(caption if camera.state == "ok" else _advice(camera, ""), header, board, tally=words.tally_of(board))


def _advice(camera: CameraView, heading: str) -> Caption:
    if camera.state == "down":
        return Caption("No picture from the camera", camera.advice or "", "bad")
    return Caption("Reading" if camera.scene.placed else heading, camera.advice or "Put a puzzle under the camera.")


def _button_help(button: ButtonState, now: float) -> ButtonHelp:
    """A hold whose end was never heard of, as when the button's line failed, does not stay on the screen."""
    if button.holding is None or now > button.holding[1] + NOTICE_S:
        return ButtonHelp(button.press, button.hold)
    start, end = button.holding
    return ButtonHelp(button.press, button.hold, min(1, max(0, (now - start) / (end - start))))
