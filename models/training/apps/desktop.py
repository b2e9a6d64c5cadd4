"""Runs a program on an X server of its own, and takes its picture."""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import cv2
import numpy as np
from PIL import ImageGrab

from edge.vision.flatten import flat_crossings, grey_of
from edge.vision.locate.finder import find_grids
from edge.vision.types import Image
from models.training.apps.games import SIDE, Game, chance_for, random_game
from models.training.apps.programs import PROGRAMS, Launch
from models.training.apps.shots import Shot, Square

XVFB = ["Xvfb", "-displayfd", "1", "-screen", "0", "800x760x24", "-nolisten", "tcp", "-noreset"]
ENVIRONMENT = {"PATH": f"{os.environ['PATH']}:/usr/games", "LANG": "C.UTF-8", "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
STILL_S = 0.2  # A screen that has not changed for so long is taken to be drawn.
DEADLINE_S = 20
MOST_UNEVENNESS = 0.08  # In cells, between a crossing that was found and its place in an even grid, on average.


@contextmanager
def _running(command: list[str], **options: Any) -> Iterator["subprocess.Popen[str]"]:
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def _even_grid(image: Image) -> Square | None:
    """The upright square nearest to the crossings of the picture's 9 x 9."""
    grids = find_grids(grey_of(image))
    if not grids or grids[0].rows != SIDE:
        return None
    found = grids[0].crossings.reshape(-1, 2) + 0.5
    places = flat_crossings(SIDE, SIDE).reshape(-1, 2) - SIDE / 2
    pitch = float((found * places).sum() / (places**2).sum())
    middle = found.mean(axis=0)
    if np.abs(middle + pitch * places - found).mean() > MOST_UNEVENNESS * pitch:
        return None
    left, top = (middle - pitch * SIDE / 2).tolist()
    return Square(left, top, pitch)


def _still_screens(display: str) -> Iterator[Image]:
    deadline = time.monotonic() + DEADLINE_S
    before = None
    while time.monotonic() < deadline:
        screen = cv2.cvtColor(np.asarray(ImageGrab.grab(xdisplay=display)), cv2.COLOR_RGB2BGR)
        if before is not None and np.array_equal(screen, before):
            yield screen
        before = screen
        time.sleep(STILL_S)
    raise SystemExit(f"The program showed no steady grid in {DEADLINE_S} seconds")


def _capture(display: str, launch: Launch, game: Game) -> Shot:
    with TemporaryDirectory() as home:
        for name, text in launch.files.items():
            Path(home, name).parent.mkdir(parents=True, exist_ok=True)
            Path(home, name).write_text(text)
        environment = ENVIRONMENT | {"HOME": home, "XDG_RUNTIME_DIR": home, "DISPLAY": display} | launch.environment

        def xdotool(words: str) -> None:
            subprocess.run(["xdotool", *words.split()], env=environment, check=True)

        xdotool("mousemove 50 50")  # With no window manager, keys go to the window under the pointer.
        with _running(launch.command, cwd=home, env=environment):
            grid = next(grid for screen in _still_screens(display) if (grid := _even_grid(screen)))
            if game.selected is not None:
                x, y = grid.middle(game.selected)
                xdotool(f"mousemove {x} {y} {launch.select}")
            if launch.finish:
                xdotool(launch.finish)
            return Shot(game, next(_still_screens(display)), grid, launch.largest_cell_px)


def shots(program: str, count: int) -> Iterator[Shot]:
    """No game is solved, since most programs would cover it or start another."""
    with _running(XVFB) as server:
        assert server.stdout
        display = f":{server.stdout.readline().strip()}"
        for number in range(count):
            rng = chance_for(program, number)
            game = random_game(rng, may_be_solved=False)
            yield _capture(display, PROGRAMS[program](rng, game), game)
