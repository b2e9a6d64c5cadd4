"""The thread that reads uploaded pictures and typed puzzles, so that a large one holds up nothing else.

It marks a class's sheets too, so that two large pictures are never in memory at once.
"""

from collections import deque

from msgspec.structs import replace

from edge.classroom.marking import marked_pages
from edge.config import board
from edge.contract import topics
from edge.contract.messages import MAX_UPLOAD_BYTES, MAX_UPLOAD_PAGES, STOPPING, Refusal
from edge.daemon import pictures
from edge.daemon.core.effects import Effect, ForCommand, MarkSheets, ReadUpload
from edge.daemon.core.events import Answered, Scanned, UploadRead
from edge.daemon.workers.base import Context, JobWorker
from edge.mqtt.commands import Command
from edge.puzzle.layout import PuzzleError
from edge.reading.pipeline import scan_photo
from edge.reading.typed import is_typed, typed_results
from edge.vision.loading import ImageError, load_pages

MOST_WAITING_BYTES = 2 * MAX_UPLOAD_BYTES
# Decoding may take this much, or a quarter of a smaller board's memory.
MOST_DECODING_BYTES = 90 * 2**20


class UploadWorker(JobWorker):
    name = "Uploads"
    stuck_after_s = 120.0  # This is far beyond the largest photo on the slowest board.
    most_waiting = 20

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        # These are of the uploads that wait, and of the one being read.
        self._sizes: deque[int] = deque()

    def has_room_for(self, job: ForCommand) -> bool:
        sizes = [*self._sizes.copy(), len(job.command.payload)]
        if len(sizes) > self.most_waiting or sum(sizes) > MOST_WAITING_BYTES:
            return False
        self._sizes.append(sizes[-1])
        return True

    def do(self, job: Effect) -> None:
        assert isinstance(job, ReadUpload | MarkSheets)
        try:
            if self._stopping.is_set():
                raise STOPPING
            if isinstance(job, MarkSheets):
                self._mark(job.command)
            else:
                read = self._read_text if is_typed(job.command.payload) else self._read_pictures
                read(job.command)
                self._post(UploadRead(job.command))
        except PuzzleError as error:
            raise Refusal("not_an_image", f"This is neither a picture nor a puzzle: {error}") from None
        except ImageError as error:
            raise Refusal(error.code, str(error)) from None
        finally:
            self._sizes.popleft()

    def _read_text(self, command: Command) -> None:
        for result in typed_results(command.payload):
            self._post(Scanned(replace(result, trigger="upload", request=command.request), pictures.keep_typed(result)))
            self._step_began_at = self._clock()

    def _read_pictures(self, command: Command) -> None:
        for photo in load_pages(command.payload, _decoding_memory(), MAX_UPLOAD_PAGES):
            result = replace(scan_photo(photo), trigger="upload", request=command.request, page=photo.page)
            self._post(Scanned(result, pictures.keep(photo.pixels)))
            del photo  # Its memory is needed for the next page.
            self._step_began_at = self._clock()
            if self._stopping.is_set() and result.page:
                raise STOPPING

    def _mark(self, command: Command) -> None:
        for page in marked_pages(command.payload, _decoding_memory()):
            self._post(Answered(topics.MARKED, replace(page, request=command.request)))
            self._step_began_at = self._clock()
            if self._stopping.is_set() and page.page < page.pages:
                raise STOPPING


def _decoding_memory() -> int:
    return min(board.total_memory() // 4, MOST_DECODING_BYTES)
