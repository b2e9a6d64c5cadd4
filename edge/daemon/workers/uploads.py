"""The thread that reads uploaded pictures and typed puzzles, so that a large one holds up nothing else."""

from collections import deque

from msgspec.structs import replace

from edge.config import board
from edge.contract.messages import MAX_UPLOAD_BYTES, MAX_UPLOAD_PAGES, STOPPING, Refusal
from edge.daemon import pictures
from edge.daemon.core.effects import Effect, ForCommand, ReadUpload
from edge.daemon.core.events import Scanned, UploadRead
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
        assert isinstance(job, ReadUpload)
        try:
            if self._stopping.is_set():
                raise STOPPING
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
            self._post(Scanned(replace(result, trigger="upload", request=command.request), pictures.keep(None)))
            self._step_began_at = self._clock()

    def _read_pictures(self, command: Command) -> None:
        max_memory = min(board.total_memory() // 4, MOST_DECODING_BYTES)
        for photo in load_pages(command.payload, max_memory, MAX_UPLOAD_PAGES):
            result = replace(scan_photo(photo), trigger="upload", request=command.request, page=photo.page)
            self._post(Scanned(result, pictures.keep(photo.pixels)))
            del photo  # Its memory is needed for the next page.
            self._step_began_at = self._clock()
            if self._stopping.is_set() and result.page:
                raise STOPPING
