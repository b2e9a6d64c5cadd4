"""A whole device on one thread and by a film's clock: the live scanner, the machine, its store and the screen."""

import math
from pathlib import Path

from msgspec.structs import replace

from edge.config.settings import Config, RevealSettings
from edge.contract.result import Result
from edge.daemon import pictures
from edge.daemon.core import effects, events
from edge.daemon.daemon import TICK_S
from edge.daemon.live.panel import CameraView, Panel
from edge.daemon.live.scanner import LiveScanner
from edge.daemon.workers.panel import pause_after
from edge.games.game import Game
from edge.hardware.framebuffer import Framebuffer
from edge.hardware.frames import Frame
from edge.render.film.stage import Shot
from edge.render.screen.painter import Painter
from edge.tools.bench.scenes import SCREEN
from edge.tools.bench.work import blank_screen
from tests.support.button import AT_THE_DESK
from tests.support.simulation import Simulation

SLACK_S = 1e-3  # Frame times are not exact.


class Rig(Simulation):
    """In check mode, with a button and a 720p screen. It does what the daemon's threads would do, in turn.

    Unless it `paints`, the screen's contents are worked out as `sight`, but not drawn.
    """

    def __init__(self, folder: Path, paints: bool = True) -> None:
        self._paints = paints
        config = replace(Config(reveal=RevealSettings("check")), **AT_THE_DESK)
        self.scanner = LiveScanner(config.auto)
        self.results: list[Result] = []
        self.painter = Painter(*SCREEN)
        self._panel = Panel(config)
        self._screen = Framebuffer(blank_screen(folder / "screen"))
        self._ticked_at = self._paint_at = -math.inf
        super().__init__(folder, config)

    @property
    def game(self) -> Game | None:
        """The one in play."""
        return self.display.game_of(self.display.sheet)

    def take(self, shot: Shot) -> None:
        self.now = shot.time
        self._frame = Frame(shot.pixels, self.config.camera)
        result = self.scanner.step(self._frame, self.now)
        self.happen(*self._news(result))
        scene = self.scanner.view.scene
        if self.now - self._ticked_at >= TICK_S - SLACK_S:
            self._ticked_at = self.now
            self.happen(
                events.Tick("ok", sheets=tuple(placed.sheet for placed in scene.placed if placed.sheet is not None))
            )
        if self.now >= self._paint_at - SLACK_S:
            self.paint()

    def paint(self) -> None:
        self._panel.display = self.display
        self.sight = self._panel.sight(CameraView(self.scanner.view.scene, advice=self.scanner.advice), self.now)
        if self._paints:
            self._screen.update(self.painter.canvas, self.painter.paint(self.sight))
        self._paint_at = self.now + pause_after(self.sight)

    def close(self) -> None:
        self._screen.close()
        self.store.close()

    def _news(self, result: Result | None) -> list[events.Event]:
        news: list[events.Event] = [events.Looked(look) for look in self.scanner.new_looks()]
        if result:
            self.results.append(result)
            news.append(events.Scanned(result, pictures.keep(self._frame.colour), self.scanner.sheet_numbers))
        return news

    def _answers_to(self, effect: effects.Effect) -> list[events.Event]:
        if isinstance(effect, effects.Capture):
            result = self.scanner.read(self._frame, self.now, is_asked_for=True)
            assert result, "A reading that is asked for is always published"
            return self._news(replace(result, trigger=effect.trigger, request=effect.command.request))
        if isinstance(effect, effects.Show):
            self.scanner.configure(effect.display.auto, effect.display.corrected, self.now)
        return super()._answers_to(effect)
