"""Makes the manual's pictures of the HDMI screen: rendered scenes go through the reader, a game and the real painter.

Usage: python scripts/screen_picture.py docs/images
"""

import dataclasses
import sys
from pathlib import Path

import cv2
import numpy as np
from msgspec.structs import replace

from edge.config.hardware import ButtonSettings
from edge.config.settings import Config
from edge.contract.grid import Cell, Grid
from edge.daemon.core.display import ButtonState, Display
from edge.daemon.core.paper import seen_in_grid
from edge.daemon.core.questions import Question
from edge.daemon.live.panel import CameraView, Panel
from edge.daemon.live.view import Scene
from edge.games.game import Game
from edge.games.journal import Cover
from edge.hardware.frames import Frame
from edge.puzzle.generator import Generated, generate
from edge.puzzle.grids import new_grid, settle
from edge.puzzle.hints import at_slide, next_hint
from edge.puzzle.layout import Digits, with_digits
from edge.reading.pipeline import scan_image
from edge.render.page import draw_page
from edge.render.placed import Placed
from edge.render.scene import Pose, photograph, played
from edge.render.screen.painter import Painter
from edge.render.screen.sight import Sight, Welcome

SCREEN = (1280, 720)
CONFIG = Config(button=ButtonSettings(enabled=True))
PLAYED_S = 412


def main(folder: Path) -> None:
    for name, sight in {**playing(), "screen-hint": hinting(), "screen-idle": idle()}.items():
        painter = Painter(*SCREEN)
        painter.paint(sight)
        cv2.imwrite(str(folder / f"{name}.jpg"), painter.canvas, [cv2.IMWRITE_JPEG_QUALITY, 80])


def playing() -> dict[str, Sight]:
    puzzle = generate("classic", 2, "medium")
    entries = played(puzzle, filled=14, wrong=1)
    frame, grid = photographed(puzzle, entries)
    place = next(at for at, digit in enumerate(entries) if digit and digit == puzzle.solution[at] and at > 30)
    grid = replace(grid, doubtful=[Cell.at(place)])
    question = Question(1, "unclear", place=place, guess=str(entries[place]))
    offering, answering = ButtonState("Check unclear cell", "Hint mode"), ButtonState("Next choice", "Answer: Yes")
    return {
        "screen": seen(frame, grid, Display("check", button=offering)),
        "screen-question": seen(frame, grid, Display("check", question=question, button=answering)),
    }


def hinting() -> Sight:
    """The first step with arrows on the way through an expert's puzzle."""
    puzzle = generate("classic", 0, "expert")
    entries = puzzle.rules.layout.blank
    while (hint := next_hint(settle(new_grid(puzzle.rules, puzzle.givens, entries)))) and hint.place:
        for press in range(hint.slides[0].count):
            slides = tuple(at_slide(hint, press + 1).slides)
            if len(slides[0].arrows) > 1:
                display = Display("hint", slides=slides, button=ButtonState("Next step", "Check mode"))
                return seen(*photographed(puzzle, entries), display)
        entries = with_digits(entries, [(hint.place.index_in(9), hint.place.digit)])
    sys.exit("The puzzle has no hint with arrows")


def idle() -> Sight:
    desk = photograph(np.full((8, 8, 3), 255, np.uint8), Pose(scale=0.01, x=2), SCREEN)
    panel = Panel(CONFIG)
    panel.display = Display("check", button=ButtonState("Sign a phone in", "Hint mode"))
    sight = panel.sight(CameraView(Scene(Frame(desk, CONFIG.camera))), 0)
    return sight._replace(main=Welcome(("http://sudoku.local:8080", "http://192.168.1.23:8080"), True, True))


def photographed(puzzle: Generated, entries: Digits) -> tuple[Frame, Grid]:
    picture = photograph(draw_page(puzzle.givens, puzzle.rules, entries), Pose(turn=-9, tilt=20, scale=0.9), SCREEN)
    grid = scan_image(picture).main_grid
    if grid is None or grid.status != "solved":
        sys.exit("A scene was not solved")
    return Frame(picture, CONFIG.camera), grid


def seen(frame: Frame, grid: Grid, display: Display) -> Sight:
    game = Game.folded(Cover(id="manual"), [replace(seen_in_grid(grid).first_step(), elapsed_s=PLAYED_S)])
    panel = Panel(CONFIG)
    panel.display = dataclasses.replace(display, games={1: game}, sheet=1)
    placed = Placed(grid, np.diag([1 / SCREEN[0], 1 / SCREEN[1], 1]), sheet=1)
    return panel.sight(CameraView(Scene(frame, (placed,))), 0)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
