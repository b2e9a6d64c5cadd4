"""What the daemon says over and over: its status, and the preview while someone watches."""

import math
import secrets

from edge import __version__
from edge.config.settings import Config
from edge.contract.messages import (
    MAX_REASON_CHARS,
    MAX_UPLOAD_BYTES,
    PREVIEW_LEASE_S,
    StatusMessage,
)
from edge.contract.topics import PREVIEW, STATUS
from edge.daemon.core.effects import Effects, Measure, Publish
from edge.daemon.core.events import Measured, Tick
from edge.storage.store import StoreHealth

STATUS_EVERY_S = 10.0
# The focus meter follows the hand that turns the lens. Ticks make this 0.4.
AIMING_STATUS_EVERY_S = 0.35
MEASURE_EVERY_S = 5.0


class Status:
    def __init__(self, config: Config, now: float) -> None:
        self.store = StoreHealth("disk", 0, 0, None, None)
        self.max_payload_bytes = MAX_UPLOAD_BYTES
        self.last_event: str | None = None
        # Nothing is said on a connection before the device has introduced itself.
        self.is_announced = False
        self._name = config.device_name
        self._reveal_locked = config.reveal.locked
        self._started_at = now
        self._run = secrets.token_hex(4)
        self._camera = Tick("starting")
        self._measured = Measured()
        self._measured_at = -math.inf
        self._is_measuring = False
        self._sent_at = -math.inf
        self._sent_news: object = None
        self._preview_until = -math.inf
        self._is_preview_in_flight = False

    def renew_preview(self, now: float) -> None:
        self._preview_until = now + PREVIEW_LEASE_S

    def tick(self, tick: Tick, now: float) -> Effects:
        is_aiming = now < self._preview_until
        # A slow network gets fewer pictures, not older ones.
        with_preview = is_aiming and self.is_announced and not self._is_preview_in_flight
        if tick.camera != self._camera.camera:
            self._measured_at = -math.inf
        self._camera = tick
        if not self._is_measuring and (with_preview or now - self._measured_at >= MEASURE_EVERY_S):
            self._is_measuring = True
            self._measured_at = now
            yield Measure(with_preview)
        else:
            yield from self._publish_if_due(now)

    def measured(self, measured: Measured, now: float) -> Effects:
        self._is_measuring = False
        self._measured = measured
        if measured.preview:
            self._is_preview_in_flight = True
            yield Publish(PREVIEW, measured.preview, receipt="preview")
        yield from self._publish_if_due(now)

    def preview_left(self) -> None:
        self._is_preview_in_flight = False

    def follow_event(self, result_id: str | None, now: float) -> Effects:
        """Leave word on the broker that this result's event has gone."""
        self.last_event = result_id
        self.store = self.store._replace(waiting=max(0, self.store.waiting - 1))
        yield from self.publish(now)

    def publish(self, now: float) -> Effects:
        self._sent_at = now
        self._sent_news = self._news()
        message = StatusMessage(
            version=__version__,
            name=self._name,
            camera=self._camera.camera,
            fps=round(self._camera.fps, 1),
            focus=self._measured.focus,
            advice=self._camera.advice,
            temperature_c=self._measured.temperature_c,
            memory_mb=self._measured.memory_mb,
            uptime_s=int(now - self._started_at),
            waiting=self.store.waiting,
            dropped=self.store.dropped,
            storage=self.store.storage,
            reveal_locked=self._reveal_locked,
            storage_trouble=_trouble(self.store),
            max_upload_bytes=min(MAX_UPLOAD_BYTES, self.max_payload_bytes),
            last_event=self.last_event,
            run=self._run,
            denied=self._camera.denied,
        )
        yield Publish(STATUS, message, retain=True)

    def _publish_if_due(self, now: float) -> Effects:
        period_s = AIMING_STATUS_EVERY_S if now < self._preview_until else STATUS_EVERY_S
        if self.is_announced and (now - self._sent_at >= period_s or self._news() != self._sent_news):
            yield from self.publish(now)

    def _news(self) -> object:
        """The part of the status that is sent as soon as it changes."""
        return self._camera.camera, self._camera.denied, self.store, self._measured.focus is None


def _trouble(store: StoreHealth) -> str | None:
    if store.fault and "locked" in store.fault:
        return "Another program, such as a backup, has locked the store, so a restart would lose what is new"
    if store.fault:
        return f"The card cannot be written, so a restart may lose what is new: {store.fault}"[:MAX_REASON_CHARS]
    if store.damaged:
        return f"The store was damaged. What could be read was saved, and the old file is kept as {store.damaged}"
    return None
