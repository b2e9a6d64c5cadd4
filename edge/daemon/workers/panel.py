"""The threads of the optional parts: screen, button and LED. Each keeps trying, and none can hold up scanning."""

import math
import time
from collections.abc import Callable

from edge.config.board import expanded
from edge.config.hardware import ButtonSettings, LedSettings
from edge.daemon.core.events import ButtonUsed
from edge.daemon.workers.base import Context, Worker
from edge.hardware.framebuffer import Framebuffer
from edge.hardware.gpio import BLINK_S, Button, Led, Mood, Presses, is_lit
from edge.render.screen.painter import Painter
from edge.render.screen.sight import Board, Caption, Sight

# This often the whole screen is written again: that covers what the console printed, and finds a new mode.
REPAINT_S = 1.0
HOLDING_S = 0.05  # The time between two pictures of the bar that fills while the button is down.
PLAYING_S = 0.1  # Beside a board, a hand need not move smoothly. While the camera is aimed, every frame is drawn.
# A tap or a long press is noticed this late. The kernel queues the presses themselves.
BUTTON_POLL_S = 0.05
STOPPED = Sight(Caption("Stopped", "The camera's service is not running."))


class ScreenWorker(Worker):
    """Draws the newest sight whenever it is woken, and as its clock ticks."""

    name = "Screen"

    def __init__(self, context: Context, device: str, sight: Callable[[], Sight]) -> None:
        super().__init__(context)
        self._device = device
        self._sight = sight
        self._screen: tuple[Framebuffer, Painter] | None = None
        self._repaint_at = -math.inf

    def step(self) -> None:
        if self._screen is None:
            opened = Framebuffer(str(expanded(self._device)))
            self._screen = (opened, Painter(*opened.size))
        framebuffer, painter = self._screen
        sight = self._sight()
        changed = painter.paint(sight)
        if self._clock() < self._repaint_at:
            framebuffer.update(painter.canvas, changed)
        elif framebuffer.show(painter.canvas):
            self._repaint_at = self._clock() + REPAINT_S
        else:
            self.release()
        pause_s = pause_after(sight)
        self._stopping.wait(pause_s)
        self.rest(_until_next_change(sight) - pause_s)

    def release(self) -> None:
        if self._screen is None:
            return
        framebuffer, painter = self._screen
        self._screen = None
        self._repaint_at = -math.inf
        try:
            if self._stopping.is_set():  # Otherwise the last answer would stay up, looking alive.
                painter.paint(STOPPED)
                framebuffer.show(painter.canvas)
        finally:
            framebuffer.close()


def pause_after(sight: Sight) -> float:
    """No picture follows this one sooner, however many frames come."""
    if _is_held(sight):
        return HOLDING_S
    return PLAYING_S if isinstance(sight.main, Board) else 0


def _until_next_change(sight: Sight) -> float:
    if _is_held(sight):
        return HOLDING_S
    return REPAINT_S if sight.header.clock_s is None else 1 - sight.header.clock_s % 1


def _is_held(sight: Sight) -> bool:
    return sight.button is not None and sight.button.held is not None


class ButtonWorker(Worker):
    name = "Button"

    def __init__(self, context: Context, settings: ButtonSettings) -> None:
        super().__init__(context)
        self._settings = settings
        self._button: Button | None = None
        self._presses = Presses(settings)

    def step(self) -> None:
        self._button = self._button or Button(self._settings)
        edges = self._button.edges(BUTTON_POLL_S)
        gestures = [gesture for down, when in edges for gesture in self._presses.edge(down, when)]
        for gesture in gestures if edges else self._presses.wait(time.monotonic()):
            self._post(ButtonUsed(gesture))

    def release(self) -> None:
        button = self._button
        self._button = None
        self._presses = Presses(self._settings)
        if button:
            button.close()


class LedWorker(Worker):
    name = "LED"

    def __init__(self, context: Context, settings: LedSettings, mood: Callable[[], Mood]) -> None:
        super().__init__(context)
        self._settings = settings
        self._mood = mood
        self._led: Led | None = None
        self._steps = 0

    def step(self) -> None:
        self._led = self._led or Led(self._settings)
        self._led.light(is_lit(self._mood(), self._steps))
        self._steps += 1
        self.rest(BLINK_S)

    def release(self) -> None:
        led = self._led
        self._led = None
        if led:
            led.close()
