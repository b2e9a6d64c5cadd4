"""The thread that makes booklets."""

from edge.classroom.printing import booklet_parts
from edge.contract import topics
from edge.contract.classroom import BookletCommand
from edge.contract.messages import STOPPING, Refusal
from edge.daemon.core.effects import Effect, MakeBooklet
from edge.daemon.core.events import Answered
from edge.daemon.workers.base import JobWorker
from edge.daemon.workers.solver import SetterWorker
from edge.puzzle.layout import PuzzleError
from edge.render.booklet import ARRANGEMENTS


class PrinterWorker(JobWorker):
    name = "Printer"
    stuck_after_s = SetterWorker.stuck_after_s * max(ARRANGEMENTS)  # For one page.
    most_waiting = 2

    def do(self, job: Effect) -> None:
        assert isinstance(job, MakeBooklet)
        try:
            for part in booklet_parts(job.command.decode(BookletCommand), job.command.request):
                self._post(Answered(topics.BOOKLET, part))
                self._step_began_at = self._clock()
                if self._stopping.is_set() and part.part < part.parts:
                    raise STOPPING
        except PuzzleError as error:
            raise Refusal("bad_payload", f"No such booklet can be made: {error}") from None
