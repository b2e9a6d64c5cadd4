"""All the workers of one daemon, and which of them gets each effect."""

import cv2

from edge.config.settings import Config
from edge.daemon.core import effects
from edge.daemon.core.events import Tick
from edge.daemon.live.panel import CameraView, Invitation, Panel
from edge.daemon.live.scanner import LiveScanner
from edge.daemon.workers.base import Context, Worker
from edge.daemon.workers.broker import BrokerWorker
from edge.daemon.workers.camera import CameraWorker
from edge.daemon.workers.coach import CoachWorker
from edge.daemon.workers.meter import MeterWorker, measure
from edge.daemon.workers.panel import ButtonWorker, LedWorker, ScreenWorker
from edge.daemon.workers.printer import PrinterWorker
from edge.daemon.workers.reader import ReaderWorker
from edge.daemon.workers.sign_in import SignInWorker
from edge.daemon.workers.solver import SetterWorker, SolverWorker
from edge.daemon.workers.store import StoreJobs, StoreWorker
from edge.daemon.workers.uploads import UploadWorker
from edge.hardware.frames import Source
from edge.storage.store import Store

STOP_S = 5.0  # A worker that takes longer to stop is hanging in a driver, and is left behind.


class Workers:
    """Raises ValueError for a certificate at fault, or a store that another daemon has."""

    def __init__(self, context: Context, config: Config, source: Source) -> None:
        self._clock = context.clock
        self._scanner = LiveScanner(config.auto)
        self._panel = Panel(config)
        self._broker = BrokerWorker(context, config)
        self._store = Store(config.state_dir, config.device_id, config.history.max_results)
        store_jobs = StoreJobs(self._store)
        for event in (*store_jobs.load(), measure(self._scanner.view.scene)):
            context.post(event)
        self._storing = StoreWorker(context, store_jobs)
        self._camera = CameraWorker(context, source, self._scanner, self._on_scene)
        self._sign_in = SignInWorker(context, config.dashboard, self._on_invitation)
        with_pictures = Context(self._sign_in.post_guarded, context.clock)
        self._reader = ReaderWorker(with_pictures, self._camera, self._scanner)
        self._meter = MeterWorker(with_pictures, self._scanner.view)
        self._uploads = UploadWorker(context)
        self._solver = SolverWorker(context)
        self._setter = SetterWorker(context)
        self._printer = PrinterWorker(context)
        self._coach = CoachWorker(context)
        self._screen = ScreenWorker(context, config.display.device, lambda: self._panel.sight(*self._now_in_view()))
        button = ButtonWorker(context, config.button)
        led = LedWorker(context, config.led, lambda: self._panel.mood(*self._now_in_view()))
        optional = {
            self._screen: bool(config.display.device),
            self._sign_in: bool(config.display.device) and config.button.enabled,
            button: config.button.enabled,
            led: config.led.enabled,
        }
        self._optional: list[Worker] = [worker for worker, is_wanted in optional.items() if is_wanted]
        # The camera comes after the reader, which would otherwise take its stop for a fault.
        self._inputs: list[Worker] = [
            *self._optional,
            self._uploads,
            self._printer,
            self._meter,
            self._reader,
            self._camera,
        ]
        self._helpers: list[Worker] = [self._solver, self._setter, self._coach, self._storing]

    def start(self) -> None:
        # Our own threads fill the cores, and each of OpenCV's would hold memory.
        cv2.setNumThreads(1)
        self._broker.start()
        for worker in (*self._helpers, *self._inputs):
            worker.start()

    def perform(self, effect: effects.Effect) -> None:
        """It never waits."""
        match effect:
            case effects.Publish() | effects.PublishDiscovery():
                self._broker.submit(effect)
            case effects.StoreJob():
                self._storing.submit(effect)
            case effects.Capture():
                self._reader.submit(effect)
            case effects.ReadUpload() | effects.MarkSheets():
                self._uploads.submit(effect)
            case effects.Correct():
                self._solver.submit(effect)
            case effects.MakePuzzle():
                self._setter.submit(effect)
            case effects.MakeBooklet():
                self._printer.submit(effect)
            case effects.FindHint():
                self._coach.submit(effect)
            case effects.Measure():
                self._meter.submit(effect)
            case effects.Show(display):
                self._panel.display = display
                self._sign_in.ask(display.button.code_asked_at)
                self._scanner.configure(display.auto, display.corrected, self._clock())
                self._on_scene()

    def tick(self) -> Tick:
        sheets = tuple(placed.sheet for placed in self._scanner.view.scene.placed if placed.sheet is not None)
        return Tick(self._camera.state, self._camera.fps, self._camera.advice, self._broker.denied, sheets)

    @property
    def in_words(self) -> str:
        return f"Camera {self._camera.state}, {self._broker.in_words}"

    @property
    def stuck(self) -> list[str]:
        """The names of those that only a restart can mend.

        The screen, the button and the LED are not worth one.
        """
        needed: list[Worker | BrokerWorker] = [self._broker]
        needed += [worker for worker in (*self._inputs, *self._helpers) if worker not in self._optional]
        return [worker.name.lower() for worker in needed if worker.is_stuck]

    def stop_inputs(self) -> None:
        """Captures and uploads that wait are still answered."""
        self._stop(self._inputs)

    def stop(self) -> None:
        self._broker.stop()
        self._stop(self._helpers)
        self._store.close()

    def _stop(self, workers: list[Worker]) -> None:
        deadline = self._clock() + STOP_S
        for worker in workers:
            worker.stop()
        for worker in workers:
            worker.join(deadline)

    def _now_in_view(self) -> tuple[CameraView, float]:
        camera = CameraView(
            self._scanner.view.scene,
            self._camera.state,
            self._camera.advice,
            self._reader.is_capturing,
        )
        return camera, self._clock()

    def _on_invitation(self, invitation: Invitation) -> None:
        self._panel.invitation = invitation
        self._screen.wake()

    def _on_scene(self) -> None:
        self._reader.wake()
        self._screen.wake()
