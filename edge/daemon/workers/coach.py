"""The thread that has hints worked out, by a child process that lives only while they are being asked for.

A hard hint is seconds of pure Python. In the daemon's own process, every frame would wait for the interpreter's lock.
"""

import subprocess
import sys
from pathlib import Path

import msgspec

import edge
from edge.contract.hint import Hint
from edge.daemon.core.effects import Effect, FindHint
from edge.daemon.core.events import HintFound
from edge.daemon.workers.base import Context, JobWorker

KEEP_PROCESS_S = 300.0  # After this long without a request, the child's memory is given back.


class CoachWorker(JobWorker):
    name = "Coach"
    stuck_after_s = 120.0

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._process: subprocess.Popen[bytes] | None = None
        self._asked_at = 0.0

    def do(self, job: Effect) -> None:
        assert isinstance(job, FindHint)
        hint = None
        self._asked_at = self._clock()
        try:
            hint = self._ask(msgspec.json.encode((job.grid, job.notes)))
        finally:
            self._post(HintFound(job.board, hint))

    def idle(self) -> None:
        if self._clock() - self._asked_at > KEEP_PROCESS_S:
            self._end_process()
        super().idle()

    def release(self) -> None:
        self._end_process()

    def _ask(self, board_json: bytes) -> Hint | None:
        if self._process is None or self._process.poll() is not None:
            self._end_process()
            self._process = subprocess.Popen(
                [sys.executable, "-m", "edge.daemon.hint_process"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                # It then finds this copy of the package, installed or not.
                cwd=Path(edge.__file__).parents[1],
            )
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(board_json + b"\n")
        self._process.stdin.flush()
        return msgspec.json.decode(self._process.stdout.readline(), type=Hint | None)

    def _end_process(self) -> None:
        if process := self._process:
            self._process = None
            with process:
                process.kill()
