"""The thread that measures the focus and the board for the status, and makes the previews."""

from edge.config import board
from edge.daemon import pictures
from edge.daemon.core.effects import Effect, Measure
from edge.daemon.core.events import Measured
from edge.daemon.live.view import LiveView, Scene
from edge.daemon.workers.base import Context, JobWorker
from edge.render.placed import outlined
from edge.vision.focus import focus_score

MIDDLE = (0.5, 0.5)


class MeterWorker(JobWorker):
    name = "Meter"

    def __init__(self, context: Context, view: LiveView) -> None:
        super().__init__(context)
        self._view = view

    def do(self, job: Effect) -> None:
        assert isinstance(job, Measure)
        measured = Measured()
        try:
            measured = measure(self._view.scene, job.with_preview)
        finally:
            self._post(measured)


def measure(scene: Scene, with_preview: bool = False) -> Measured:
    """Focus is measured on the grid if there is one. A preview has outlines, and never digits."""
    focus = None
    preview = None
    if scene.frame:
        focus = focus_score(scene.frame.grey, scene.placed[0].centre if scene.placed else MIDDLE)
    if scene.frame and with_preview:
        preview = pictures.jpeg(outlined(scene.frame.colour, scene.placed))
    return Measured(focus and round(focus, 2), board.temperature_c(), board.memory_mb(), preview)
