"""The daemon's side of the MQTT client.

A flood is refused on the network's thread, and never reaches the loop.
"""

import logging
import threading
from concurrent.futures import Future

from edge.config.settings import Config
from edge.contract import topics
from edge.contract.commands import COMMANDS, Terms
from edge.contract.messages import MAX_REQUEST_CHARS, Refusal
from edge.daemon.core import events
from edge.daemon.core.effects import Effect, Publish, refusal_of
from edge.daemon.workers.base import Context
from edge.mqtt.client import Client
from edge.mqtt.commands import Command, RateLimiter, TokenBucket
from edge.mqtt.connection import Connection, Message, TooLarge
from edge.mqtt.discovery import birth_topics, discovery, discovery_topic
from edge.mqtt.trouble import denial
from edge.reading.typed import is_typed

log = logging.getLogger(__name__)

# While the network is further behind, answers that can be asked for again are dropped.
MAX_BACKLOG_BYTES = 8 * 2**20
# Beyond this, refusals wait for no acknowledgement: those queue behind the flood itself.
FLOODED_BYTES = 2**18
BEHIND = Refusal("busy", "The network is behind with earlier answers. Ask again in a moment")
ANNOUNCEMENTS = Terms(topics.STATUS, burst=5, per_second=0.2)
# What the broker retains of these is read on connecting.
READ_BACK = (topics.RESULT, topics.STATUS, topics.GAME)
# Their answers are never dropped, so they are refused beforehand.
ANSWERED_ON_GAME = [name for name, terms in COMMANDS.items() if terms.answered_on == topics.GAME]
# A result that the broker refused is tried again after a pause, which doubles from the first to the second.
DENIED_PAUSES_S = (2.0, 30.0)
LISTENED_TO = ("cmd/#", topics.REVEAL_SET, topics.AUTO_SET, topics.AVAILABILITY)


class BrokerWorker:
    """Raises ValueError for a certificate that cannot be used."""

    name = "Broker link"

    def __init__(self, context: Context, config: Config) -> None:
        self._post = context.post
        self._clock = context.clock
        self._config = config
        self._topics = topics.Topics(config.mqtt.prefix, config.device_id)
        self._limiter = RateLimiter()
        self._announcements = TokenBucket(ANNOUNCEMENTS)
        self._retained: dict[str, bytes] = {}
        # It is set once the state machine has been told of it.
        self._connection: Connection | None = None
        self._trouble: str | None = None
        self._birth_topics = birth_topics(config) if config.mqtt.home_assistant else set()
        self._warned_of: set[str] = set()
        self._denied_pause_s = DENIED_PAUSES_S[0]
        self._link_ended = threading.Event()
        self._client = Client(
            config.mqtt,
            config.device_id,
            on_connect=self._read_back,
            on_message=self._receive,
            on_trouble=self._complain,
            will=Message(self._topics.of(topics.AVAILABILITY), topics.OFFLINE.encode(), retained=True),
        )

    @property
    def is_stuck(self) -> bool:
        return self._client.is_stuck

    @property
    def in_words(self) -> str:
        return f"{'connected to' if self._connection else 'waiting for'} {self._client.address}"

    @property
    def denied(self) -> tuple[str, ...]:
        """The topics on which the broker refused our last message."""
        connection = self._connection
        return tuple(sorted(connection.denied.copy())) if connection else ()

    def start(self) -> None:
        self._client.start()

    def stop(self) -> None:
        if connection := self._connection:
            self._connection = None
            connection.publish(self._topics.of(topics.AVAILABILITY), topics.OFFLINE, retain=True, qos=0)
        self._client.stop()

    def submit(self, job: Effect) -> None:
        """It never waits."""
        if isinstance(job, Publish):
            self._send(self._topics.of(job.name), job)
        elif self._config.mqtt.home_assistant:
            self._send(discovery_topic(self._config), Publish("discovery", discovery(self._config), retain=True))

    def _send(self, topic: str, job: Publish) -> None:
        self._publish(topic, job).add_done_callback(lambda done: self._settle(topic, job, done.result()))

    def _settle(self, topic: str, job: Publish, is_delivered: bool) -> None:
        """A refused result stays unsent. Any other refused message is given up, or it would hold the results back."""
        connection = self._connection
        reason = connection.denied.get(topic) if connection and not is_delivered else None
        if is_delivered:
            self._warned_of.discard(topic)
        elif reason and topic not in self._warned_of:
            self._warned_of.add(topic)
            log.warning("%s%s", denial(topic, reason), "; results wait until then" if job.receipt == "result" else "")
        if job.receipt == "result" and reason:
            threading.Thread(target=self._hand_back_result, args=(self._link_ended,), daemon=True).start()
        elif job.receipt:
            self._post(events.Delivery(job.receipt, is_delivered or bool(reason)))
        if job.receipt == "result" and is_delivered:
            self._denied_pause_s = DENIED_PAUSES_S[0]

    def _hand_back_result(self, link_ended: threading.Event) -> None:
        """The state machine sends a result again as soon as it hears that it failed, so it hears that late."""
        link_ended.wait(self._denied_pause_s)
        self._denied_pause_s = min(2 * self._denied_pause_s, DENIED_PAUSES_S[1])
        self._post(events.Delivery("result", False))

    def _publish(self, topic: str, job: Publish) -> Future[bool]:
        connection = self._connection
        if connection is None:
            return _outcome(False)
        is_flooded = job.name == topics.ERROR and connection.unsent_bytes[1] > FLOODED_BYTES
        qos = 0 if is_flooded or job.name == topics.PREVIEW else 1
        may_be_dropped = not job.retain and job.receipt in (None, "preview")
        if may_be_dropped and connection.unsent_bytes[qos] > MAX_BACKLOG_BYTES:
            self._refuse_instead(job, BEHIND)
            return _outcome(False)
        try:
            return connection.publish(topic, job.payload, retain=job.retain, qos=qos)
        except TooLarge as error:
            self._give_up(connection, topic, job, error)
            return _outcome(True)

    def _give_up(self, connection: Connection, topic: str, job: Publish, error: TooLarge) -> None:
        """Trying again would not help, and an older retained message might show what is now hidden."""
        reason = f"The {job.name} is too large to send. {error}: raise its limit on message size"
        if reason != self._trouble:
            log.warning("%s", reason)
        self._trouble = reason
        if job.retain:
            connection.publish(topic, b"", retain=True)
        self._refuse_instead(job, Refusal("too_large", reason))

    def _refuse_instead(self, job: Publish, refusal: Refusal) -> None:
        if job.name not in (topics.ERROR, topics.PREVIEW):
            self.submit(refusal_of(Command(job.name, getattr(job.payload, "request", None)), refusal))

    # These are called on the network's thread.

    def _read_back(self, connection: Connection) -> None:
        self._retained = {}
        done = connection.subscribe(map(self._topics.of, READ_BACK))
        done.add_done_callback(lambda _: self._listen(connection))

    def _listen(self, connection: Connection) -> None:
        if connection.is_closed:
            return
        connection.unsubscribe(map(self._topics.of, READ_BACK))
        filters = [*map(self._topics.of, LISTENED_TO), *self._birth_topics]
        connection.subscribe(filters, qos=1).add_done_callback(lambda done: self._report(connection, done.result()))
        self._link_ended = threading.Event()
        self._connection = connection
        self._trouble = None
        room = connection.room_for(self._topics.command("scan", "x" * MAX_REQUEST_CHARS))
        self._post(events.Connected(room, self._retained))

    def _report(self, connection: Connection, is_granted: bool) -> None:
        if connection.is_closed:
            return
        log.info("Connected to %s as %s", self._client.address, self._topics.of("#"))
        if not is_granted:
            log.warning("The broker refused a subscription, so some commands will not arrive. Check its access list")

    def _complain(self, trouble: str) -> None:
        """Each trouble is logged once, however long it lasts: the journal is on the card too."""
        if self._connection:
            self._connection = None
            self._post(events.Disconnected())
            self._link_ended.set()
        if trouble != self._trouble:
            log.warning("%s. Trying again; results wait until then", trouble)
        self._trouble = trouble

    def _receive(self, message: Message) -> None:
        name = message.topic.removeprefix(self._topics.of(""))
        if message.retained:  # A retained command is ignored, or it would run again at every start.
            if name in READ_BACK and message.payload:
                self._retained[name] = message.payload
        elif message.topic in self._birth_topics:
            if message.payload == topics.ONLINE.encode() and self._announcements.take(self._clock()):
                self._post(events.HomeAssistantStarted())
        elif name == topics.AVAILABILITY:
            # The will of a connection that died with the power comes only when its keep-alive runs out.
            if message.payload == topics.OFFLINE.encode():
                self.submit(Publish(topics.AVAILABILITY, topics.ONLINE, retain=True))
        elif name not in READ_BACK:
            self._admit(Command.parse(name, message.payload))

    def _admit(self, command: Command) -> None:
        try:
            if not is_typed(command.payload):  # 81 digits look like base64.
                command = command.with_file_decoded()
            self._limiter.admit(command, self._clock())
            connection = self._connection
            if command.name in ANSWERED_ON_GAME and connection and connection.unsent_bytes[1] > MAX_BACKLOG_BYTES:
                raise Refusal(BEHIND.code, str(BEHIND))
        except Refusal as refusal:
            self.submit(refusal_of(command, refusal))
        else:
            self._post(events.CommandReceived(command))


def _outcome(delivered: bool) -> Future[bool]:
    done: Future[bool] = Future()
    done.set_result(delivered)
    return done
