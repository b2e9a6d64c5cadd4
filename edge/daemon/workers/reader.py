"""The thread that reads frames: on request, and by itself when the live scanner wants a look or a reading."""

import logging

from msgspec.structs import replace

from edge.contract.result import Result
from edge.daemon import pictures
from edge.daemon.core.effects import Capture, Effect
from edge.daemon.core.events import Looked, Scanned
from edge.daemon.live.scanner import LiveScanner
from edge.daemon.workers.base import Context, JobWorker
from edge.daemon.workers.camera import CameraWorker
from edge.hardware.frames import Frame

log = logging.getLogger(__name__)


class ReaderWorker(JobWorker):
    name = "Reader"
    most_waiting = 8

    def __init__(self, context: Context, camera: CameraWorker, scanner: LiveScanner) -> None:
        super().__init__(context)
        self._camera = camera
        self._scanner = scanner

    @property
    def is_capturing(self) -> bool:
        return self._jobs.unfinished_tasks > 0

    def do(self, job: Effect) -> None:
        """A capture gives exactly one result, whatever goes wrong."""
        assert isinstance(job, Capture)
        now = self._clock()
        frame = self._camera.fetch(fresh=True)
        try:
            result = (frame and self._scanner.read(frame, now, is_asked_for=True)) or self._without_frame()
        except Exception:
            log.exception("A frame could not be read")
            result = _error("internal_error", "The picture could not be read; the device's log says why")
        self._deliver(replace(result, trigger=job.trigger, request=job.command.request), frame)

    def idle(self) -> None:
        now = self._clock()
        if self._camera.state != "ok":
            self.rest(self.idle_s)
            return
        if self._scanner.wants_look(now):
            if self._scanner.needs_detail:
                self._camera.fetch()
            self._scanner.look(now)
            self._tell_games()
        if not self._scanner.wants_reading(now):
            self.rest(min(self._scanner.next_work_at() - self._clock(), self.idle_s))
        elif (frame := self._camera.fetch()) and (result := self._scanner.read(frame, now)):
            self._deliver(result, frame)
        self._tell_games()

    def _tell_games(self) -> None:
        for look in self._scanner.new_looks():
            self._post(Looked(look))

    def _without_frame(self) -> Result:
        if self._stopping.is_set():
            return _error("stopping", "The device was shutting down; try again when it is back")
        return _error("camera_down", self._camera.advice)

    def _deliver(self, result: Result, frame: Frame | None) -> None:
        self._tell_games()
        sheets = self._scanner.sheet_numbers if result.grids else ()
        self._post(Scanned(result, pictures.keep(frame.sharp.colour if frame else None), sheets))


def _error(code: str, reason: str | None) -> Result:
    return Result(status="error", reason_code=code, reason=reason)
