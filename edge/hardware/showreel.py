"""The demo's camera: a film of a game being played, then a photo of each kind of puzzle, and round again."""

import itertools
from collections.abc import Iterator

from edge.config.hardware import CameraSettings
from edge.hardware.frames import Frame
from edge.render.film.demo import end_of_a_game
from edge.render.scene import sample_scenes

FPS = 10


class Showreel:
    """It skips no frame, so on a slow computer it only plays more slowly."""

    period_s = 1 / FPS

    def __init__(self, settings: CameraSettings) -> None:
        self._settings = settings
        self._photos = [Frame(picture, settings) for _, picture, _ in sample_scenes()]
        self._frames = self._round_and_round()

    def open(self) -> None:
        """There is nothing to open."""

    def read(self, sharp: bool = False, fresh: bool = False) -> Frame:
        return next(self._frames)

    def close(self) -> None:
        """Nor to close."""

    def _round_and_round(self) -> Iterator[Frame]:
        while True:
            yield from (Frame(shot.pixels, self._settings) for shot in end_of_a_game(FPS))
            for photo in self._photos:
                yield from itertools.repeat(photo, round(self._settings.slide_s * FPS))
