"""The real daemon through outages, kills, bad cards and bad clocks."""

import re
import resource
import signal
from pathlib import Path

from tests.support.broker import Broker
from tests.support.daemon import Daemon
from tests.support.device import Remote, jpeg_comment, photo, photo_file
from tests.support.waiting import DEADLINE_S, wait_until

RETAINED = ["availability", "result", "snapshot", "status", "reveal/state", "auto/state", "game", "record", "rules"]
SLIDESHOW = {"camera": {"slide_s": 0.7}, "auto": {"forget_after_s": 0.1}}


def slides(folder):
    for seed in (1, 2, 3):
        photo_file(folder / "slides", seed)
    return folder / "slides"


def outage(broker, daemon, results):
    """Let the daemon store some results with no broker, cut its power, and bring both back."""
    broker.stop()
    daemon.start(wait=False)
    daemon.wait_for_log(f"Result {results}:")
    daemon.kill()
    assert daemon.log.count("Cannot reach the broker") == 1
    broker.start()
    daemon.source = Daemon(broker, daemon.folder).source


def test_results_made_in_an_outage_arrive_in_order_after_a_kill_and_as_the_mode_now_allows(tmp_path):
    with Broker(tmp_path / "broker") as broker:
        daemon = Daemon(broker, tmp_path, slides(tmp_path), config=SLIDESHOW)
        outage(broker, daemon, 3)
        remote, daemon.config = Remote(daemon, broker.record()), {"reveal": {"mode": "check"}}
        with daemon:
            assert remote.status()["waiting"] >= 3
            remote.status(waiting=0, dropped=0)
    results = [message.json for message in remote.heard("result")]
    assert [result["seq"] for result in results] == list(range(1, len(results) + 1))
    assert {result["puzzles"][0]["givens"] for result in results} <= {photo(seed)[1].givens for seed in (1, 2, 3)}
    assert {result["puzzles"][0]["solution"] for result in results} == {None}
    assert [jpeg_comment(message.payload) for message in remote.heard("snapshot")] == [results[-1]["id"]]
    assert [message.json["id"] for message in remote.heard("event")] == [result["id"] for result in results]


def test_status_counts_what_the_cap_dropped(broker, tmp_path):
    daemon = Daemon(broker, tmp_path, slides(tmp_path), config=SLIDESHOW | {"history": {"max_results": 2}})
    outage(broker, daemon, 3)
    remote = Remote(daemon, broker.record())
    with daemon:
        dropped = remote.status(waiting=0)["dropped"]
    assert dropped >= 1
    assert [message.json["seq"] for message in remote.heard("result")] == [dropped + 1, dropped + 2]


def test_everything_returns_after_a_broker_restart_but_the_event(broker, tmp_path):
    with Daemon(broker, tmp_path, photo_file(tmp_path)) as daemon:
        remote = Remote(daemon, broker.record())
        remote.wait("result")
        remote.status(waiting=0, camera="ok")
        remote.settle()
        result = remote.heard("result")[-1].json
        daemon.process.send_signal(signal.SIGSTOP)  # so that the recorder is back first, and misses nothing
        broker.restart()
        remote = Remote(daemon, broker.record())
        daemon.process.send_signal(signal.SIGCONT)
        remote.wait("availability")
        retained = broker.retained()
        assert retained.keys() == {*map(daemon.topic, RETAINED), "homeassistant/device/test/config"}
        assert retained[daemon.topic("result")].json == result
        remote.settle()
        assert len(remote.heard("event")) == 1


def test_a_result_that_a_hung_broker_swallowed_is_sent_again(broker, tmp_path):
    with Daemon(broker, tmp_path, slides(tmp_path), config=SLIDESHOW) as daemon:
        daemon.wait_for_log("Result ")
        broker.send_signal(signal.SIGSTOP)
        swallowed = daemon.log.count("Result ") + 1
        daemon.wait_for_log(f"Result {swallowed + 1}:")
        daemon.process.send_signal(signal.SIGSTOP)
        broker.send_signal(signal.SIGKILL)
        broker.restart()
        remote = Remote(daemon, broker.record())
        daemon.process.send_signal(signal.SIGCONT)
        remote.wait("result", lambda message: message.json["seq"] > swallowed)
    numbers = [message.json["seq"] for message in remote.heard("result")]
    assert swallowed in numbers
    assert numbers == sorted(numbers)


def test_results_pass_a_broker_that_is_too_small_for_snapshots(tmp_path):
    broker = Broker(tmp_path / "broker")
    broker.more_config = ["max_packet_size 40000"]
    with broker:
        daemon = Daemon(broker, tmp_path, photo_file(tmp_path))
        remote = Remote(daemon, broker.record())
        with daemon:
            assert remote.wait("result").json["status"] == "solved"
            assert "40,000 bytes" in remote.wait("error").json["reason"]
            assert 39_000 < remote.status()["max_upload_bytes"] < 40_000
            assert "Lost the broker" not in daemon.log


def test_retained_commands_do_nothing(broker, tmp_path):
    daemon = Daemon(broker, tmp_path)
    remote = Remote(daemon, broker.record())
    for name, payload in {"cmd/capture": "x", "cmd/nonsense": "x", "reveal/set": "hint", "auto/set": "OFF"}.items():
        remote.send(name, payload, retain=True)
    with daemon:
        assert remote.ask("capture")["seq"] == 1
    assert [message.text for message in remote.heard("+/state")] == ["solution", "ON"]
    assert not remote.heard("error")


def test_two_daemons_with_one_config_do_not_evict_each_other(broker, tmp_path):
    recorder = broker.record()
    with Daemon(broker, tmp_path / "a") as first:
        with Daemon(broker, tmp_path / "b") as second:
            recorder.publish(first.topic("cmd/capture"))
            wait_until(lambda: len({message.json["id"] for message in recorder.messages(first.topic("result"))}) == 2)
            since = recorder.mark()
        recorder.wait(first.topic("availability"), lambda message: message.text == "online", since)
    assert "Lost the broker" not in first.log + second.log


def test_availability_goes_offline_on_a_clean_stop_and_on_a_kill(broker, tmp_path):
    for number, code in ((signal.SIGTERM, 0), (signal.SIGKILL, -signal.SIGKILL)):
        with Daemon(broker, tmp_path) as daemon:
            wait_until(lambda: [m.text for m in broker.retained(daemon.topic("availability")).values()] == ["online"])
            assert daemon.stop(number) == code
            wait_until(lambda: broker.retained()[daemon.topic("availability")].text == "offline")


def test_it_solves_on_a_torn_store_and_keeps_a_result_through_a_kill_on_a_full_card(broker, tmp_path):
    daemon, unlimited = Daemon(broker, tmp_path, photo_file(tmp_path)), resource.RLIM_INFINITY
    daemon.state_dir.mkdir()
    (daemon.state_dir / "test.sqlite3").write_bytes(b"torn" * 1000)
    remote = Remote(daemon, broker.record())
    with daemon:
        made = [remote.wait("result").json]
        assert (daemon.state_dir / "test.sqlite3.damaged-1").read_bytes() == b"torn" * 1000
        full = (daemon.state_dir / "test.sqlite3").stat().st_size
        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (full, unlimited))
        made.append(remote.ask("capture"))
        remote.status(storage="memory")
        daemon.kill()
        daemon.start()
        stored = remote.ask("history")["results"][::-1]
    assert [result["status"] for result in made] == ["solved"] * 2
    assert [result["id"] for result in stored[:2]] == [result["id"] for result in made]


def test_it_solves_where_nothing_can_be_written(broker, tmp_path):
    source = photo_file(tmp_path)
    daemon = Daemon(broker, tmp_path, source)
    daemon.state_dir = source / "state"
    remote = Remote(daemon, broker.record())
    with daemon:
        assert remote.wait("result").json["status"] == "solved"
        remote.status(storage="memory")
    assert "Cannot use" in daemon.log


def test_an_idle_device_writes_nothing_and_its_timers_hold_when_the_clock_steps(broker, tmp_path):
    step = tmp_path / "step"
    (tmp_path / "sitecustomize.py").write_text(
        f"import os, time\nreal = time.time\ntime.time = lambda: real() - 9 * 86400 * os.path.exists({str(step)!r})\n"
    )
    recorder = broker.record()
    with Daemon(broker, tmp_path, photo_file(tmp_path), env={"PYTHONPATH": f"{tmp_path}:{Path.cwd()}"}) as daemon:
        remote = Remote(daemon, recorder)
        remote.wait_until_told(remote.wait("result").json)
        remote.ask("history")  # The store does its jobs in order.
        remote.ask("history")
        written, since = bytes_written(daemon), recorder.mark()
        remote.send("cmd/preview")
        remote.set("auto", "ON")
        remote.wait("preview")
        step.touch()
        began = remote.status(since)["uptime_s"]
        remote.wait("status", lambda message: began + 2 <= message.json["uptime_s"] < began + DEADLINE_S)
        remote.wait("preview", since=recorder.mark())
        remote.ask("history")
        assert bytes_written(daemon) == written
        first, second = remote.wait("result").json, remote.ask("capture")
        assert bytes_written(daemon) > written
    assert (second["seq"], second["time"] < first["time"]) == (first["seq"] + 1, True)


def bytes_written(daemon):
    """By write calls to any file, the log included; what is sent on sockets is not counted."""
    return int(re.search(r"wchar: (\d+)", Path(f"/proc/{daemon.process.pid}/io").read_text())[1])
