"""The daemon's work on 1280 x 720 frames, done on one thread and by a clock of our own."""

import math
import time
from pathlib import Path

from edge.config.hardware import CameraSettings
from edge.config.settings import AutoSettings, Config
from edge.daemon.core.display import Display
from edge.daemon.live.panel import CameraView, Panel
from edge.daemon.live.scanner import LiveScanner
from edge.hardware.framebuffer import Framebuffer
from edge.hardware.frames import Frame
from edge.render.scene import Pose, photograph
from edge.render.screen.painter import Painter
from edge.tools.bench import scenes
from edge.tools.bench.scenes import FRAMES_PER_S, SCREEN
from edge.tools.bench.work import REPEATS, BenchError, cpu_ms
from edge.vision.types import Image

SWAY_FRAMES = 20  # One whole sway of the page. Between two frames it moves by up to a third of a cell.
ROOM_S = 15.0
SHOWN_S = (2.0, 3.5)  # When a puzzle is held up, and when it is taken away.


def room_ms(has_boards: bool) -> float:
    """The mean for a frame of a moving room with no puzzle in it: comparing, glimpsing and any full readings."""
    scanner = LiveScanner(AutoSettings())
    spent_s = []
    for number, pixels in enumerate(scenes.room_frames(ROOM_S, has_boards)):
        started = time.process_time()
        result = scanner.step(_frame(pixels), number / FRAMES_PER_S)
        spent_s.append(time.process_time() - started)
        if result and result.status == "solved":
            raise BenchError("A room with no puzzle in it was answered")
    return 1000 * sum(spent_s) / len(spent_s)


def answers_short_showing() -> bool:
    """Whether a puzzle that is held up for a moment among the boards is solved. A busy reader misses frames."""
    scanner = LiveScanner(AutoSettings())
    busy_until = 0.0
    for number, pixels in enumerate(scenes.room_frames(SHOWN_S[1], has_boards=True, shown=SHOWN_S)):
        now = number / FRAMES_PER_S
        frame = _frame(pixels)
        scanner.see(frame, now)
        if now >= busy_until:
            started = time.process_time()
            result = scanner.read(frame, now) if scanner.wants_reading(now) else None
            busy_until = now + time.process_time() - started
            if result and result.status == "solved":
                return True
    return False


class HeldPage:
    """The camera's and the screen's work while a solved page is in view."""

    def __init__(self, screen: Path) -> None:
        page = scenes.page()
        self._swaying = [photograph(page, _sway(step), SCREEN, seed=step) for step in range(SWAY_FRAMES)]
        self._resting = [photograph(page, _sway(0), SCREEN, seed=seed) for seed in range(4)]
        self._screen = Framebuffer(screen)
        self._painter = Painter(*SCREEN)
        self._panel = Panel(Config())
        self._panel.display = Display("solution")
        scanner = LiveScanner(AutoSettings())
        self._view = scanner.view
        first = self._swaying[0]
        scanner.read(_frame(first), 0, is_asked_for=True)
        self._track(first)

    def tracked_ms(self) -> float:
        return cpu_ms(self._track, (self._swaying[1:] + self._swaying[:1]) * REPEATS)

    def unchanged_ms(self) -> float:
        for pixels in self._resting:  # the page comes to rest
            self._view.step(_frame(pixels))
        return cpu_ms(self._pass_over, self._resting * SWAY_FRAMES)

    def close(self) -> None:
        self._screen.close()

    def _track(self, pixels: Image) -> None:
        frame = _frame(pixels)
        if not (self._view.step(frame) and self._view.scene.is_solved):
            raise BenchError("The rendered page was not solved and tracked")
        changed = self._painter.paint(self._panel.sight(CameraView(self._view.scene), 0))
        self._screen.update(self._painter.canvas, changed)

    def _pass_over(self, pixels: Image) -> None:
        if self._view.step(_frame(pixels)):
            raise BenchError("Sensor noise was taken for a change")


def _sway(step: int) -> Pose:
    angle = 2 * math.pi * step / SWAY_FRAMES
    return Pose(turn=5 * math.sin(angle), tilt=10, scale=0.92, x=0.5 + 0.03 * math.cos(angle))


def _frame(pixels: Image) -> Frame:
    return Frame(pixels, CameraSettings())
