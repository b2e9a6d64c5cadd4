"""The daemon's loop: events go to the state machine, and its effects to the workers.

Nothing here waits for work.
"""

import logging
import math
import queue
import threading
import time
from collections.abc import Callable

from edge import __version__
from edge.config.settings import Config
from edge.daemon.core.events import Event, Stopping
from edge.daemon.core.machine import Machine
from edge.daemon.systemd import Notifier
from edge.daemon.workers.base import Context
from edge.daemon.workers.pool import Workers
from edge.hardware.frames import Source
from edge.hardware.sources import describe, open_source

log = logging.getLogger(__name__)

TICK_S = 0.2
FLUSH_S = 2.0  # When asked to stop, it spends this long on sending what waits.


class Daemon:
    """Make it and run it on one thread.

    Raises ValueError for a source, a certificate or a store at fault.
    """

    def __init__(
        self,
        config: Config,
        source: Source | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._clock = clock
        # A SimpleQueue's `get` would wait for ever if a signal carried it past its timeout (seen on Python 3.11).
        self._events: queue.Queue[Event] = queue.Queue()
        self._machine = Machine(config, clock())
        self._workers = Workers(Context(self._events.put, clock), config, source or open_source(config.camera))
        self._systemd = Notifier()
        self._ticked_at = -math.inf
        self._source_name = describe(config.camera)

    def run(self, stop: threading.Event) -> None:
        log.info("sudoku-edge %s is watching %s", __version__, self._source_name)
        try:
            self._take_waiting_events()
            self._workers.start()
            self._systemd.ready()
            while not stop.is_set():
                self._take_event(patience_s=self._ticked_at + TICK_S - self._clock())
                if self._clock() - self._ticked_at >= TICK_S:
                    self._tick()
        finally:
            self._shut_down()

    def _take_event(self, patience_s: float) -> None:
        try:
            self._handle(self._events.get(timeout=max(0, patience_s)))
        except queue.Empty:
            return

    def _take_waiting_events(self) -> None:
        for _ in range(self._events.qsize()):
            self._take_event(patience_s=0)

    def _handle(self, event: Event) -> None:
        for effect in self._machine.handle(event, self._clock()):
            self._workers.perform(effect)

    def _tick(self) -> None:
        self._ticked_at = self._clock()
        self._handle(self._workers.tick())
        self._systemd.status(self._workers.in_words)
        self._systemd.heartbeat(self._workers.stuck, self._ticked_at)

    def _shut_down(self) -> None:
        self._systemd.stopping()
        self._handle(Stopping())
        self._workers.stop_inputs()
        deadline = self._clock() + FLUSH_S
        self._take_waiting_events()
        while not self._machine.is_settled and self._clock() < deadline:
            self._take_event(TICK_S)
        self._workers.stop()
        log.info("Stopped")
