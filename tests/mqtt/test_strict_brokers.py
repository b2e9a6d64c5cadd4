"""The daemon and the doctor before a Mosquitto that allows less than they need, and before the one that we install."""

import re
import signal

import pytest

from tests.support.broker import Broker
from tests.support.daemon import Daemon
from tests.support.packaging import ROOT
from tests.support.waiting import wait_until
from tests.tools.doctor.conftest import doctor, says  # noqa: F401 - a fixture

RESULT = "sudoku/test/result"
DISCOVERY = "homeassistant/device/test/config"


class GuardedBroker(Broker):
    """Everyone may read everything, and write all but `denied`."""

    def __init__(self, folder, *denied):
        super().__init__(folder)
        # With no limit on its queues, Debian's Mosquitto 2.0.11 hangs up after each refusal.
        self.more_config = [f"acl_file {self.folder / 'acl'}", "max_queued_messages 1000"]
        self.deny(*denied)

    def deny(self, *topics):
        (self.folder / "acl").write_text("".join(f"topic deny {topic}\n" for topic in topics) + "topic readwrite #\n")
        if self._process:
            self.send_signal(signal.SIGHUP)


def upload(recorder, daemon, request):
    recorder.publish(daemon.topics.command("scan", request), daemon.source.read_bytes())


def test_a_result_that_is_denied_is_named_once_and_waits_until_it_is_allowed(doctor, tmp_path):  # noqa: F811
    with GuardedBroker(tmp_path / "broker", RESULT) as broker, Daemon(broker, tmp_path / "daemon") as daemon:
        recorder = broker.record()
        upload(recorder, daemon, "first")
        daemon.wait_for_log(f"refused a message on {RESULT}: Not authorized")
        wait_until(lambda: len(recorder.messages("+/+/snapshot")) > 1, "a second try")
        assert recorder.messages("+/+/event") == []
        assert daemon.log.count("refused a message") == 1
        recorder.wait("+/+/status", lambda message: (message.json["denied"], message.json["waiting"]) == ([RESULT], 1))
        assert says(doctor("broker", mqtt={"broker": broker.url}, device={"id": "test"})["broker"], "fail", RESULT)
        daemon.stop()
        daemon.start()
        daemon.wait_for_log("refused a message")
        broker.deny()
        assert recorder.wait(RESULT).json["request"] == "first"
        assert recorder.wait("+/+/event").json["request"] == "first"
        assert "Lost" not in daemon.log


def test_other_denied_topics_are_named_and_hold_no_result_back(tmp_path):
    broker = GuardedBroker(tmp_path / "broker", DISCOVERY, "sudoku/test/event")
    with broker, Daemon(broker, tmp_path / "daemon") as daemon:
        recorder = broker.record()
        for request in ("first", "second"):
            upload(recorder, daemon, request)
        recorder.wait(RESULT, lambda message: message.json["request"] == "second")
        assert DISCOVERY in daemon.log
        assert "sudoku/test/event" in daemon.log


@pytest.mark.parametrize(("denied", "state"), [("sudoku/test/#", "fail"), (DISCOVERY, "warn")])
def test_the_doctor_names_what_the_access_list_lacks(doctor, tmp_path, denied, state):  # noqa: F811
    with GuardedBroker(tmp_path / "broker", denied) as broker:
        finding = doctor("broker", mqtt={"broker": broker.url}, device={"id": "test"})["broker"]
        assert says(finding, state, denied, "access list")
        assert broker.retained() == {}


def test_the_access_list_in_the_docs_is_enough(doctor, tmp_path):  # noqa: F811
    listed = re.findall(r"(?m)^topic .*", (ROOT / "docs/troubleshooting.md").read_text())
    broker = GuardedBroker(tmp_path / "broker")
    (broker.folder / "acl").write_text("\n".join([*listed, "topic recorder/#\n"]).replace("DEVICE-ID", "test"))
    with broker, Daemon(broker, tmp_path / "daemon") as daemon:
        recorder = broker.record()
        upload(recorder, daemon, "first")
        recorder.wait("+/+/event")
        assert says(doctor("broker", mqtt={"broker": broker.url}, device={"id": "test"})["broker"], "ok")
        assert "refused" not in daemon.log


@pytest.mark.parametrize(("setting", "cause"), [("retain_available false", "retain"), ("max_qos 0", "QoS 1")])
def test_a_broker_that_lacks_what_we_need_is_not_blamed_on_the_password(doctor, tmp_path, setting, cause):  # noqa: F811
    broker = Broker(tmp_path / "broker")
    broker.listener_config = [setting]
    with broker:
        finding = doctor("broker", mqtt={"broker": broker.url})["broker"]
        daemon = Daemon(broker, tmp_path / "daemon").start(wait=False)
        try:
            daemon.wait_for_log(cause)
        finally:
            daemon.stop()
    assert says(finding, "fail", cause)
    assert "password" not in finding + daemon.log


def test_home_assistant_may_have_another_discovery_prefix(broker, tmp_path):
    recorder = broker.record()
    with Daemon(broker, tmp_path / "daemon", config={"mqtt": {"discovery_prefix": "home/ha"}}):
        recorder.wait("home/ha/device/test/config")
        for birth in ("home/ha/status", "homeassistant/status"):
            since = recorder.mark()
            recorder.publish(birth, "online")
            recorder.wait("home/ha/device/test/config", since=since)
    assert recorder.messages(DISCOVERY) == []


def test_the_installed_broker_keeps_results_for_a_subscriber_over_its_restart(tmp_path):
    installed = (ROOT / "deploy/lib/mosquitto.conf").read_text()
    broker = Broker(tmp_path)
    broker.more_config = [*re.findall(r"(?m)^(?:persist|autosave).*", installed), f"persistence_location {tmp_path}/"]
    with broker:
        away = broker.record(RESULT, durable=True)
        away.close()
        sender = broker.record("nothing")
        for number in range(6):
            sender.publish(RESULT, str(number), retain=True)
        assert not (tmp_path / "mosquitto.db").exists()  # No message costs a write to the card.
        broker.restart()
        away.client.reconnect()
        away.client.loop_start()
        away.wait(RESULT, lambda message: message.text == "5")
        assert [message.text for message in away.messages() if not message.retain] == list("012345")
