"""The button and the LED, through gpiod 2. Each raises OSError when its line cannot be had or fails."""

import errno
import math
from datetime import timedelta
from pathlib import Path
from types import ModuleType
from typing import Any, Literal

from edge.config.hardware import ButtonSettings, LedSettings

Gesture = Literal["press", "tap", "long_press", "hold", "release"]
Mood = Literal["ready", "working", "solved", "finished", "failed"]

CONSUMER = "sudoku-edge"
DEVICES = Path("/dev")
HEADER_LABEL = "pinctrl-"  # pinctrl-bcm2835, -bcm2711 or -rp1; the chip's number differs between kernels
BLINK_S = 0.1  # the length of each step of a pattern
HOLD_LONG_PRESSES = 4  # A hold lasts as long as this many long presses.
PATTERNS: dict[Mood, str] = {
    "ready": "#" + "." * 19,
    "working": "#.",
    "solved": "#",
    "finished": "#" * 10 + ".#.#.#.",
    "failed": "##..##........",
}


class Presses:
    """Turns edges into gestures.

    A press comes as the button goes down. A tap follows if it is let go soon, and otherwise a long press and, much
    later, a hold. Letting go after those is a release.
    """

    def __init__(self, settings: ButtonSettings) -> None:
        self._settings = settings
        self._down = False
        self._is_pressed = False  # From a press until its tap or release.
        self._released_at = -math.inf
        self._coming: dict[Gesture, float] = {}  # These are due at their times, if the button stays down.

    def edge(self, down: bool, now: float) -> list[Gesture]:
        gestures = self.wait(now)
        if down and not self._down and now - self._released_at >= self._settings.debounce_ms / 1000:
            long_s = self._settings.long_press_s
            self._coming = {"long_press": now + long_s, "hold": now + HOLD_LONG_PRESSES * long_s}
            self._is_pressed = True
            gestures.append("press")
        if self._down and not down:
            self._released_at = now
        self._down = down
        return gestures

    def wait(self, now: float) -> list[Gesture]:
        if self._down:
            due = [gesture for gesture, due_at in self._coming.items() if now >= due_at]
            self._coming = {gesture: due_at for gesture, due_at in self._coming.items() if gesture not in due}
            return due
        if now - self._released_at < self._settings.debounce_ms / 1000:
            return []  # The contact may only be bouncing.
        if not self._is_pressed:
            return []
        is_tap = "long_press" in self._coming
        self._coming = {}
        self._is_pressed = False
        return ["tap" if is_tap else "release"]


class Button:
    """A switch to ground, pulled up and debounced by the kernel."""

    def __init__(self, settings: ButtonSettings) -> None:
        line = _gpiod().line
        self._request = _request_line(
            settings,
            direction=line.Direction.INPUT,
            bias=line.Bias.PULL_UP,
            active_low=True,
            edge_detection=line.Edge.BOTH,
            debounce_period=timedelta(milliseconds=settings.debounce_ms),
        )

    def edges(self, timeout_s: float) -> list[tuple[bool, float]]:
        """Whether it went down, and when by `time.monotonic`, for each edge since the last call."""
        events = self._request.read_edge_events() if self._request.wait_edge_events(timeout_s) else []
        return [(event.event_type == event.Type.RISING_EDGE, event.timestamp_ns / 1e9) for event in events]

    def close(self) -> None:
        self._request.release()


class Led:
    """Lit when its line is high."""

    def __init__(self, settings: LedSettings) -> None:
        self._pin, self._line, self._lit = settings.pin, _gpiod().line, False
        self._request = _request_line(settings, direction=self._line.Direction.OUTPUT)

    def light(self, lit: bool) -> None:
        if lit != self._lit:
            self._request.set_value(self._pin, self._line.Value.ACTIVE if lit else self._line.Value.INACTIVE)
            self._lit = lit

    def close(self) -> None:
        try:
            self.light(False)
        finally:
            self._request.release()


def is_lit(mood: Mood, step: int) -> bool:
    return PATTERNS[mood][step % len(PATTERNS[mood])] == "#"


def find_chip(chip: str = "") -> str:
    """The named chip, or the one behind the Pi's header."""
    if chip:
        return chip
    for path in sorted(DEVICES.glob("gpiochip*")):
        with _gpiod().Chip(str(path)) as candidate:
            if candidate.get_info().label.startswith(HEADER_LABEL):
                return str(path)
    raise OSError(errno.ENODEV, "no Raspberry Pi GPIO header found; on another board, set `chip`")


def line_user(settings: ButtonSettings | LedSettings) -> str | None:
    """Who holds the line, without taking it; None if it is free."""
    with _gpiod().Chip(find_chip(settings.chip)) as chip:
        if settings.pin >= chip.get_info().num_lines:
            raise OSError(errno.EINVAL, f"{chip.path} has no line {settings.pin}")
        line = chip.get_line_info(settings.pin)
    return (line.consumer or "?") if line.used else None


def _request_line(settings: ButtonSettings | LedSettings, **wishes: Any) -> Any:
    gpiod, chip = _gpiod(), find_chip(settings.chip)
    try:
        return gpiod.request_lines(chip, {settings.pin: gpiod.LineSettings(**wishes)}, consumer=CONSUMER)
    except ValueError as error:
        raise OSError(errno.EINVAL, f"{chip} has no line {settings.pin}") from error
    except OSError as error:
        raise OSError(error.errno, f"cannot use line {settings.pin} of {chip}: {error.strerror}") from error


def _gpiod() -> ModuleType:
    try:
        import gpiod
        import gpiod.line
    except ImportError as error:  # also Bookworm's own package, which is version 1
        raise OSError(errno.ENOSYS, "gpiod 2 is not installed: pip install 'gpiod>=2.1'") from error
    return gpiod
