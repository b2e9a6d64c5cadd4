"""`doctor --trial`: uses the camera, screen, button and LED with their owner's help, and times a scan."""

import itertools
import statistics
import sys
import time
import timeit
from collections.abc import Callable
from contextlib import closing

import cv2
import numpy as np

from edge.config import board
from edge.config.settings import Config
from edge.contract.summary import describe
from edge.hardware import gpio
from edge.hardware.framebuffer import Framebuffer
from edge.hardware.frames import CameraError, Source, SourceError
from edge.hardware.sources import open_source
from edge.puzzle.generator import generate
from edge.reading.pipeline import scan_image
from edge.render.lettering import stamp, text_mask
from edge.render.page import draw_page
from edge.render.scene import photograph
from edge.tools.doctor import hardware, system
from edge.tools.doctor.finding import Finding
from edge.vision.types import Image

COUNT_FRAMES_S = 3.0
WAIT_FOR_OWNER_S = 30.0
TIMED_ROUNDS = 5
BARS = {"red": (0, 0, 200), "green": (0, 150, 0), "blue": (200, 0, 0)}
WHITE = (255, 255, 255)


def try_camera(config: Config) -> Finding:
    """Counts its frames, then reads them until one shows a puzzle that can be solved."""
    _tell(f"Hold a Sudoku in front of the camera. You have {WAIT_FOR_OWNER_S:.0f} seconds.")
    try:
        with closing(open_source(config.camera)) as source:
            source.open()
            rate = _frames_a_second(source)
            deadline = time.monotonic() + WAIT_FOR_OWNER_S
            while True:
                result = scan_image(source.read(sharp=True, fresh=True).sharp.colour)
                if result.status == "solved" or time.monotonic() > deadline:
                    break
    except (CameraError, SourceError) as error:
        return hardware.camera_fault(config.camera, error)
    found = f"{rate:.1f} frames a second, read at {result.width} x {result.height}. {describe(result)}"
    if result.status != "solved":
        return Finding("fail", found, "Get the whole grid in view, sharp and well lit, and try again")
    return Finding("ok", found)


def _frames_a_second(source: Source) -> float:
    source.read()  # The first waits for the camera to start.
    started = time.monotonic()
    frames = 0
    while (elapsed := time.monotonic() - started) < COUNT_FRAMES_S:
        time.sleep(max(0, frames * source.period_s - elapsed))
        source.read()
        frames += 1
    return frames / elapsed


def try_screen(config: Config) -> Finding:
    finding = hardware.check_screen(config.display.device)
    if finding.state != "ok":
        return finding
    with closing(Framebuffer(config.display.device)) as screen:
        card = _test_card(*screen.size)
        found = f"{finding.found}, drawn in {_median_ms(lambda: screen.show(card)):.0f} ms"
        seen = _ask("Does the screen show a red, a green and a blue bar, each with its name, inside a white frame?")
        screen.show(np.zeros_like(card))
    return _as_seen(seen, found, "Check the cable. If the frame is cut off, turn off the screen's overscan")


def _test_card(width: int, height: int) -> Image:
    card = np.zeros((height, width, 3), np.uint8)
    for number, (name, colour) in enumerate(BARS.items()):
        left = number * width // len(BARS)
        card[:, left:] = colour
        stamp(card, text_mask(name, width // 12), left + width // 20, height // 2 - width // 24, WHITE)
    cv2.rectangle(card, (0, 0), (width - 1, height - 1), WHITE, height // 40)
    return card


def try_button(config: Config) -> Finding:
    if not config.button.enabled:
        return Finding("skip", "the button is off")
    line = f"GPIO {config.button.pin}"
    with closing(gpio.Button(config.button)) as button:
        _tell(f"Press the button and let go. You have {WAIT_FOR_OWNER_S:.0f} seconds.")
        deadline = time.monotonic() + WAIT_FOR_OWNER_S
        edges: list[tuple[bool, float]] = []
        while (left_s := deadline - time.monotonic()) > 0:
            edges += button.edges(left_s)
            for (down, pressed_at), (_, released_at) in itertools.pairwise(edges):
                if down:
                    return Finding("ok", f"a press of {(released_at - pressed_at) * 1000:.0f} ms on {line}")
    return Finding("fail", f"no press and release on {line}", f"Wire the button between {line} and ground")


def try_led(config: Config) -> Finding:
    if not config.led.enabled:
        return Finding("skip", "the LED is off")
    with closing(gpio.Led(config.led)) as led:
        led.light(True)
        seen = _ask("Is the LED lit?")
    return _as_seen(seen, f"GPIO {config.led.pin} was driven", "Its long leg goes to the pin, through the resistor")


def try_speed(_: Config) -> Finding:
    puzzle = generate()
    photo = photograph(draw_page(puzzle.givens, puzzle.rules))
    height, width = photo.shape[:2]
    scan_image(photo)  # The first loads the model.
    found = f"a scan of {width} x {height} takes {_median_ms(lambda: scan_image(photo)):.0f} ms"
    if degrees := board.temperature_c():
        found += f", at {degrees:.0f} C"
    power = system.check_power()
    return Finding(power.state, f"{found}, and {power.found}", power.remedy) if power.remedy else Finding("ok", found)


TRIALS: dict[str, Callable[[Config], Finding]] = {
    "reading": try_camera,
    "picture": try_screen,
    "button": try_button,
    "led": try_led,
    "speed": try_speed,
}


def _median_ms(work: Callable[[], object]) -> float:
    return statistics.median(timeit.repeat(work, number=1, repeat=TIMED_ROUNDS)) * 1000


def _tell(words: str) -> None:
    print(f"\n{words}", file=sys.stderr, flush=True)


def _ask(question: str) -> bool | None:
    """None if nobody is there to answer."""
    if not (sys.stdin and sys.stdin.isatty()):
        return None
    print(f"\n{question} [y/n] ", end="", file=sys.stderr, flush=True)
    return {"y": True, "n": False}.get(sys.stdin.readline().strip().lower()[:1])


def _as_seen(seen: bool | None, found: str, remedy: str) -> Finding:
    if seen is None:
        return Finding("warn", f"{found}, but nobody confirmed it", "Run this in a terminal, and answer y or n")
    return Finding("ok", f"{found}, and seen") if seen else Finding("fail", f"{found}, but not seen", remedy)
