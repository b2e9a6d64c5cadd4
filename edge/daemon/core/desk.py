"""The pages in front of the camera: which are in view, which is in play, and what the screen is told of them."""

from collections.abc import Iterable

from msgspec.structs import replace

from edge.config.settings import Config
from edge.contract.grid import Grid
from edge.contract.hint import Slide
from edge.contract.result import Result
from edge.daemon.core.button import Button, InPlay, Services, Unsolved
from edge.daemon.core.display import Display
from edge.daemon.core.effects import Effects, Show
from edge.daemon.core.games import SHEETS_KEPT
from edge.daemon.core.recent import put_last
from edge.daemon.core.sheets import Sheets
from edge.games.game import Game
from edge.hardware.gpio import Gesture

LOST_S = 0.5  # A sheet counts as in view for this long after the tracker had it, so that a jolt closes no question.


class Desk:
    def __init__(self, config: Config, services: Services, sheets: Sheets) -> None:
        self.is_broker_up = False
        self._button = Button(config, services)
        self._modes, self._games, self._slides = services.modes, services.games, services.slides
        self._sheets = sheets
        self._settings = config.button
        self._tracked: dict[int, float] = {}  # Each sheet that the tracker holds, and until when that counts.
        self._latest = Result(status="no_grid")  # The camera's latest result, with its corrections.
        self._latest_ids: set[str | None] = set()
        self._latest_until = 0.0  # Until then its sheets count as in view, tracked or not: a press may be under way.
        self._corrected: dict[int, Grid] = {}
        self._failed_at: float | None = None
        self._now = 0.0  # As of the tracker's last word.
        self._shown: Display | None = None

    def track(self, sheets: Iterable[int], now: float) -> None:
        """The tracker holds these sheets, and no others."""
        self._now = now
        self._tracked = {sheet: until for sheet, until in self._tracked.items() if until > now}
        self._tracked |= dict.fromkeys(sheets, now + LOST_S)

    def looked(self, sheet: int, now: float) -> None:
        self._tracked[sheet] = now + LOST_S

    def use_button(self, gesture: Gesture, now: float) -> Effects:
        yield from self._button.use(gesture, now)

    def press_refused(self) -> None:
        self._button.refused()

    def saved(self, result: Result, now: float) -> Effects:
        if result.trigger == "correction":
            self._note_correction(result)
            if result.corrects not in self._latest_ids:
                return
            self._latest_ids.add(result.id)
        elif result.trigger == "upload":
            return
        else:
            self._latest_ids = {result.id}
            self._latest_until = now + self._settings.long_press_s
        self._latest = result
        self._failed_at = None if result.status == "solved" else now
        if result.trigger == "button":
            self._button.follow(self._in_play(), now)
            yield from self._button.scanned(result, now)

    def show(self, now: float) -> Effects:
        """Tell the screen, the LED and the live scanner, if anything has changed for them."""
        in_play = self._in_play()
        self._button.follow(in_play, now)
        game = in_play.state if in_play and isinstance(in_play.state, Game) else None
        if game and self._hints_unasked:
            yield from self._slides.prepare(game)
        display = Display(
            self._modes.reveal,
            self._modes.auto,
            self.is_broker_up,
            self._failed_at,
            games=self._games.by_sheet(),
            unsolved={sheet: each.grid for sheet, each in self._unsolved().items()},
            corrected={sheet: self._as_in_game(sheet, grid) for sheet, grid in self._corrected.items()},
            sheet=in_play.sheet if in_play else None,
            slides=self._slides_of(game) if game else (),
            offer=self._button.offer,
            question=self._button.dialogue.question,
            button=self._button.state,
        )
        if display != self._shown:
            self._shown = display
            yield Show(display)

    @property
    def _hints_unasked(self) -> bool:
        return self._modes.reveal == "hint" and not self._settings.enabled

    def _slides_of(self, game: Game) -> tuple[Slide, ...]:
        if not self._settings.enabled:
            return self._slides.unturned(game, self._hints_unasked)
        slide = self._slides.current(game)
        return (slide,) if slide else ()

    def _latest_sheets(self) -> list[int | None]:
        return [self._sheets.sheet_of(self._latest, index) for index in range(len(self._latest.grids))]

    def _unsolved(self) -> dict[int, Unsolved]:
        """A sheet that has a game is not among them, whatever a picture with a hand in it came to."""
        return {
            sheet: Unsolved(self._latest, index)
            for index, sheet in enumerate(self._latest_sheets())
            if sheet is not None and self._latest.grids[index].status != "solved" and not self._games.of_sheet(sheet)
        }

    def _in_play(self) -> InPlay | None:
        """Of the sheets in view: the one last written in, else another with a game, else one that is not solved."""
        latest = self._latest_sheets()
        is_fresh = self._now <= self._latest_until
        in_view = [sheet for sheet in (*(latest if is_fresh else ()), *self._tracked) if sheet is not None]
        for sheet in sorted(in_view, key=lambda sheet: sheet != self._games.sheet_in_play):
            if game := self._games.of_sheet(sheet):
                return InPlay(sheet, game)
        unsolved = self._unsolved()
        if (sheet_in_view := next((sheet for sheet in in_view if sheet in unsolved), None)) is not None:
            return InPlay(sheet_in_view, unsolved[sheet_in_view])
        index = self._latest.main_index
        if index is None or not (is_fresh or latest[index] in self._tracked):
            return None
        return InPlay(None, self._games.of_result(self._latest.id, index) or Unsolved(self._latest, index))

    def _note_correction(self, result: Result) -> None:
        for index, grid in enumerate(result.grids):
            if (sheet := self._sheets.sheet_of(result, index)) is not None and grid.status == "solved":
                put_last(self._corrected, sheet, grid, SHEETS_KEPT)

    def _as_in_game(self, sheet: int, corrected: Grid) -> Grid:
        """An undo in the game may have taken the correction back."""
        game = self._games.of_sheet(sheet)
        if game is None or (game.grid.givens, game.grid.solution) == (corrected.givens, corrected.solution):
            return corrected
        return replace(game.grid, corners=corrected.corners, crossings=corrected.crossings)
