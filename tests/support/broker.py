"""A real Mosquitto on a free loopback port, and a client that records what it hears."""

import getpass
import json
import os
import secrets
import shutil
import subprocess
import sys
import threading
from dataclasses import dataclass
from pathlib import Path

from paho.mqtt.client import CallbackAPIVersion, Client, topic_matches_sub

from edge.config.broker import MqttSettings, parse_broker
from tests.support.waiting import DEADLINE_S, free_port, wait_until


class Broker:
    """`with Broker(folder) as broker`. With `persistent`, retained messages and sessions outlive `restart()`."""

    def __init__(
        self,
        folder,
        *,
        username="",
        password="",
        tls=False,
        client_certificates=False,
        persistent=False,
        websockets=False,
    ):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.websockets = websockets
        self.url = f"{'ws' if websockets else 'mqtt'}{'s' if tls else ''}://127.0.0.1:{self.port}"
        self.username, self.password = username, password
        self.ca_file, self.key_file = self._certificate() if tls else ("", "")
        self.client_certificates, self.persistent = client_certificates, persistent
        self.more_config, self.listener_config = [], []
        self._process = None
        self._recorders = []

    @property
    def settings(self):
        """What a client needs to connect."""
        identity = {"cert_file": self.ca_file, "key_file": self.key_file} if self.client_certificates else {}
        return MqttSettings(self.url, self.username, self.password, self.ca_file, **identity)

    def start(self):
        program = shutil.which("mosquitto", path=f"{os.environ['PATH']}:/usr/sbin:/usr/local/sbin")
        assert program, "Mosquitto is not installed: run `make test`, or `apt-get install mosquitto`"
        config, log = self.folder / "mosquitto.conf", self.folder / "mosquitto.log"
        config.write_text("\n".join(self._config()) + "\n")
        with log.open("w") as output:
            self._process = subprocess.Popen([program, "-c", config], stdout=output, stderr=output)
        wait_until(lambda: " running" in log.read_text() or self._process.poll() is not None, "Mosquitto")
        assert self._process.poll() is None, log.read_text()
        return self

    def stop(self):
        if self._process:
            self._process.terminate()
            self._process.wait(DEADLINE_S)
            self._process = None

    def restart(self):
        self.stop()
        self.start()

    def send_signal(self, number):
        self._process.send_signal(number)

    def record(self, *filters, durable=False):
        """A subscribed Recorder. A durable one misses nothing while a persistent broker restarts."""
        self._recorders.append(Recorder(self.settings, filters or ("#",), durable))
        return self._recorders[-1]

    def publish_file(self, topic, path):
        """From another process, so that this one never holds it."""
        send = f"single({topic!r}, sys.stdin.buffer.read(), qos=1, hostname='127.0.0.1', port={self.port})"
        program = f"import sys; from paho.mqtt.publish import single; {send}"
        with path.open("rb") as file:
            subprocess.run([sys.executable, "-c", program], stdin=file, check=True, timeout=DEADLINE_S)

    def retained(self, topic_filter="#"):
        """What a client that came now would be handed, as {topic: Message}."""
        with Recorder(self.settings, (topic_filter,)) as newcomer:
            newcomer.sync()
            return {message.topic: message for message in newcomer.messages() if message.retain}

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        for recorder in self._recorders:
            recorder.close()
        self.stop()

    def _config(self):
        yield from (f"user {getpass.getuser()}", "max_queued_messages 0", "set_tcp_nodelay true")
        yield from self.more_config
        if self.websockets:  # Mosquitto 2.0 does not start with websocket listeners alone.
            yield f"listener {free_port()} 127.0.0.1"
        yield f"listener {self.port} 127.0.0.1"
        yield from self.listener_config
        if self.websockets:
            yield from ("protocol websockets", "socket_domain ipv4")
        yield f"allow_anonymous {'false' if self.username else 'true'}"
        if self.username:
            passwords = self.folder / "passwords"
            subprocess.run(["mosquitto_passwd", "-c", "-b", passwords, self.username, self.password], check=True)
            yield f"password_file {passwords}"
        if self.ca_file:
            yield from (f"cafile {self.ca_file}", f"certfile {self.ca_file}", f"keyfile {self.key_file}")
            yield f"require_certificate {'true' if self.client_certificates else 'false'}"
        if self.persistent:
            yield from ("persistence true", f"persistence_location {self.folder}/")

    def _certificate(self):
        """One self-signed certificate serves as authority, server and client."""
        certificate, key = str(self.folder / "certificate.pem"), str(self.folder / "key.pem")
        request = "openssl req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -subj /CN=test"
        names = ["-addext", "subjectAltName=IP:127.0.0.1"]
        subprocess.run([*request.split(), *names, "-out", certificate, "-keyout", key], check=True, capture_output=True)
        return certificate, key


@dataclass(frozen=True)
class Message:
    topic: str
    payload: bytes
    retain: bool
    qos: int

    @property
    def text(self):
        return self.payload.decode()

    @property
    def json(self):
        return json.loads(self.payload)


def plain_client(settings, durable=False):
    """paho as anyone's program would set it up, with none of our code in the way."""
    address = parse_broker(settings.broker)
    transport = "websockets" if address.websocket_path else "tcp"
    name = f"recorder-{secrets.token_hex(4)}"
    client = Client(CallbackAPIVersion.VERSION2, name, clean_session=not durable, transport=transport)
    if settings.username:
        client.username_pw_set(settings.username, settings.password)
    if address.tls:
        client.tls_set(settings.ca_file or None, settings.cert_file or None, settings.key_file or None)
    client.connect_async(address.host, address.port)
    return client


class Recorder:
    """Keeps every message in order of arrival, and reconnects by itself."""

    def __init__(self, settings, filters, durable=False):
        self._heard = []
        self._marker = f"recorder/{secrets.token_hex(4)}"
        self._marked, self._subscribed = threading.Event(), threading.Event()
        self.client = plain_client(settings, durable)
        self.client.reconnect_delay_set(0.1, 0.2)
        self.client.on_connect = lambda *_: self.client.subscribe([(name, 1) for name in (*filters, self._marker)])
        self.client.on_subscribe = lambda *_: self._subscribed.set()
        self.client.on_disconnect = lambda *_: self._subscribed.clear()
        self.client.on_message = self._keep
        self.client.loop_start()
        self.wait_connected()

    def wait_connected(self):
        assert self._subscribed.wait(DEADLINE_S), "the recorder could not subscribe"

    def publish(self, topic, payload=b"", *, retain=False, qos=1):
        """Send bytes, text, or a dict as JSON, and wait until the broker has it."""
        self.wait_connected()
        payload = json.dumps(payload) if isinstance(payload, dict) else payload
        self.client.publish(topic, payload, qos, retain).wait_for_publish(DEADLINE_S)

    def sync(self):
        """Return once everything that the broker had for this client has arrived."""
        self._marked.clear()
        self.publish(self._marker)
        assert self._marked.wait(DEADLINE_S)

    def mark(self):
        """A value for `since`: only what arrives from now on."""
        return len(self._heard)

    def messages(self, topic_filter="#", since=0):
        return [message for message in self._heard[since:] if topic_matches_sub(topic_filter, message.topic)]

    def wait(self, topic_filter, where=lambda message: True, since=0, timeout=DEADLINE_S):
        """The first message on the topic that satisfies `where`."""
        return wait_until(
            lambda: next(filter(where, self.messages(topic_filter, since)), None),
            lambda: f"{topic_filter}; the last heard: {[(m.topic, m.payload[:200]) for m in self._heard[-8:]]}",
            timeout,
        )

    def close(self):
        self.client.disconnect()
        self.client.loop_stop()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def _keep(self, _client, _userdata, message):
        if message.topic == self._marker:
            self._marked.set()
        elif not message.topic.startswith("recorder/"):
            self._heard.append(Message(message.topic, message.payload, bool(message.retain), message.qos))
