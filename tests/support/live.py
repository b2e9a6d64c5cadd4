"""Rendered frames and clips, a camera that tests can steer, and readings made to order."""

import threading
from functools import cache
from types import SimpleNamespace

import cv2
import numpy as np
from msgspec.structs import replace

from edge.config.hardware import CameraSettings
from edge.config.settings import AutoSettings
from edge.daemon.live.matching import Sighting
from edge.daemon.live.scanner import LiveScanner
from edge.hardware.frames import CameraError, Frame
from edge.render.page import draw_page, page_crossings
from edge.render.scene import Pose, photograph
from edge.vision.flatten import project
from tests.support.puzzles import generated, known_grid

FPS = 15
SIZE = (800, 600)
REST = Pose(3, 8, 0.92)
FIRST = generated(seed=1)
SECOND = generated(seed=2)


@cache
def _page(givens, entries=None):
    return draw_page(givens, FIRST.rules, entries)


@cache
def shot(givens=FIRST.givens, pose=REST, entries=None, seed=0):
    return photograph(_page(givens, entries), pose, SIZE, seed)


def crossings_at(pose):
    return project(page_crossings(FIRST.rules.layout), pose.matrix(_page(FIRST.givens), SIZE))


def swaying(step):
    return Pose(3 + 14 * np.sin(step / 6), 8, 0.92 - 0.1 * np.sin(step / 9) ** 2, 0.5 + 0.08 * np.sin(step / 4))


def empty_desk():
    return np.full((SIZE[1], SIZE[0], 3), 120, np.uint8)


def frame_of(pixels):
    return Frame(pixels, CameraSettings())


def look_of(puzzle=FIRST, pose=REST, *, givens=None, entries=None, covered=(), is_sharp=True, **fields):
    """What a flawless reader would say of `shot(givens, pose, entries)`, unless `fields` say otherwise."""
    printed = SimpleNamespace(rules=puzzle.rules, givens=givens or puzzle.givens)
    grid = known_grid(printed, crossings_at(pose), entries, **fields)
    return Sighting(grid if grid.status == "solved" else replace(grid, solution=None), frozenset(covered), is_sharp)


def write_clip(path, pictures, fps=10):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), fps, pictures[0].shape[1::-1])
    for picture in pictures:
        writer.write(picture)
    writer.release()
    return path


def plain_screen(path, depth=4):
    """A file that stands in for a 1280 x 720 framebuffer."""
    path.write_bytes(bytes(1280 * 720 * depth))
    return path


def screenshot(path):
    return np.fromfile(path, np.uint8).reshape(720, 1280, 4)[..., :3]


class Replay:
    """Frames through the live scanner and the real reader, with what came out."""

    def __init__(self):
        self.scanner = LiveScanner(AutoSettings())
        self.now = 0.0
        self.results = []
        self.looks = []

    @property
    def published(self):
        return [result.main_grid for result in self.results]

    @property
    def shown(self):
        return self.scanner.view.scene.placed

    def show(self, pictures, fps=FPS):
        for picture in pictures:
            self.now += 1 / fps
            if result := self.scanner.step(picture if hasattr(picture, "small") else frame_of(picture), self.now):
                self.results.append(result)
            self.looks += self.scanner.new_looks()

    def hold(self, picture, seconds):
        self.show([frame_of(picture)] * round(seconds * FPS))

    def symbols(self, look=None):
        """The sure symbols of a look, or of the latest."""
        cells = (look or self.looks[-1]).cells
        return {place: cell.symbol for place, cell in enumerate(cells) if cell.state == "symbol"}


class SteeredCamera:
    """Shows `picture`; fails while `unplugged`; blocks while `running` is clear."""

    period_s = 0.02

    def __init__(self, picture):
        self.picture, self.unplugged, self.running = picture, False, threading.Event()
        self.opened = self.frames = self.fresh_frames = 0
        self.is_waiting = False
        self.running.set()

    def open(self):
        if self.unplugged:
            raise CameraError("No camera found")
        self.opened += 1

    def read(self, sharp=False, fresh=False):
        self.is_waiting = not self.running.is_set()
        self.running.wait()
        if self.unplugged:
            raise CameraError("No camera found")
        self.frames += 1
        self.fresh_frames += fresh
        return frame_of(self.picture)

    def close(self):
        pass
