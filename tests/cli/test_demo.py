import asyncio
import json
import re
import signal
import socket
import subprocess
import sys
from contextlib import AsyncExitStack, contextmanager
from urllib.request import urlopen

import pytest

from edge.cli import demo
from edge.config.broker import MqttSettings
from edge.config.settings import Config, DashboardSettings
from tests.support.broker import Recorder
from tests.support.device import photo
from tests.support.waiting import DEADLINE_S, wait_until

DEMO = [sys.executable, "-m", "edge", "demo"]


@pytest.fixture
def busy_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        yield taken.getsockname()[1]


@contextmanager
def running_demo(output, prelude):
    """Yields the page's address and a client of the broker, once the first answer is printed."""
    command = [sys.executable, "-c", f"import sys; {prelude}; from edge.cli.main import main; sys.exit(main())", "demo"]
    with output.open("w") as file:
        process = subprocess.Popen([*command, "--port", "0"], stdout=file, stderr=file)
    try:
        wait_until(lambda: "Result" in output.read_text(), output.read_text)
        page, broker = re.findall(r"\w+://127.0.0.1:\d+", output.read_text())
        with Recorder(MqttSettings(broker), ["sudoku/#"]) as recorder:
            yield page, recorder
        process.send_signal(signal.SIGINT)
        assert process.wait(DEADLINE_S) == 0
    finally:
        process.kill()
    assert not re.search("Traceback|WARNING|ERROR", output.read_text())


def test_it_plays_a_game_serves_the_page_and_keeps_games_and_the_mode_over_a_restart(tmp_path):
    output = tmp_path / "output"
    with running_demo(output, "pass") as (page, recorder):
        assert b"<html" in urlopen(page, timeout=DEADLINE_S).read()
        recorder.wait("sudoku/demo/game", lambda message: message.json["mistakes_made"] == 1)
        recorder.publish("sudoku/demo/cmd/scan/mine", photo(2)[0])
        answer = recorder.wait("sudoku/demo/result", lambda message: message.json["request"] == "mine")
        assert answer.json["puzzles"][0]["solution"] == photo(2)[1].solution
        recorder.publish("sudoku/demo/cmd/new/made", b'{"kind": "classic", "difficulty": "easy"}')
        game = recorder.wait("sudoku/demo/game", lambda message: message.json["request"] == "made").json
        recorder.publish("sudoku/demo/reveal/set", b"hint")
        recorder.wait("sudoku/demo/reveal/state", lambda message: message.payload == b"hint")
    assert "Solution" in output.read_text()
    with running_demo(output, "sys.modules['amqtt'] = None") as (_, recorder):  # On Mosquitto, as a device would.
        assert recorder.wait("sudoku/demo/reveal/state").payload == b"hint"
        recorder.publish("sudoku/demo/cmd/game/again", json.dumps({"game": game["id"]}).encode())
        again = recorder.wait("sudoku/demo/game", lambda message: message.json["request"] == "again").json
        assert again["grid"]["givens"] == game["grid"]["givens"]
    assert "Solution" not in output.read_text()


def test_a_busy_port_that_was_asked_for_is_refused(busy_port):
    done = subprocess.run([*DEMO, "--port", str(busy_port)], capture_output=True, text=True, timeout=DEADLINE_S)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert f"port {busy_port}" in done.stderr


def test_a_busy_default_port_gives_way_to_a_free_one(broker, busy_port):
    async def address():
        async with AsyncExitStack() as stack:
            config = Config(mqtt=broker.settings, dashboard=DashboardSettings(port=busy_port))
            return await demo._dashboard(stack, config, any_port=True)

    assert re.fullmatch(rf"http://127.0.0.1:(?!{busy_port})\d+/", asyncio.run(address()))
