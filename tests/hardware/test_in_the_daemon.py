"""Sources as the real daemon uses them."""

import base64
from pathlib import Path

import cv2
import numpy as np

from tests.support.broker import Broker
from tests.support.cameras import CameraServer, as_jpeg
from tests.support.daemon import Daemon
from tests.support.device import Remote
from tests.support.puzzles import generated, known_scene


def scene(seed):
    picture, result = known_scene(generated(seed=seed))
    return picture, result.grids[0].solution


def answers(solution):
    return lambda message: any(grid["solution"] == solution for grid in message.json["grids"])


def test_an_rtsp_camera_is_read_lost_and_found_and_its_password_stays_secret(tmp_path):
    picture, solution = scene(0)
    server = CameraServer("rtsp", tmp_path, picture)
    try:
        with Broker(tmp_path / "broker") as broker, Daemon(broker, tmp_path / "daemon", server.url()) as daemon:
            heard = broker.record("#")
            heard.wait(daemon.topic("result"), answers(solution))
            server.stop()
            heard.wait(daemon.topic("status"), lambda message: message.json["camera"] == "down")
            picture, solution = scene(1)
            server.show(picture)
            server.start()
            heard.wait(daemon.topic("result"), answers(solution))
    finally:
        server.stop()
    assert f"rtsp://127.0.0.1:{server.port} stopped sending" in daemon.log
    assert "hunter2" not in daemon.log and not any(b"hunter2" in message.payload for message in heard.messages())


def test_a_scanner_s_folder_may_start_empty_and_no_needless_decoder_is_loaded(tmp_path):
    inbox = tmp_path / "inbox"
    inbox.mkdir()
    picture, solution = scene(0)
    with Broker(tmp_path / "broker") as broker, Daemon(broker, tmp_path / "daemon", inbox) as daemon:
        heard = broker.record("#")
        (inbox / "scan.jpg").write_bytes(as_jpeg(picture))
        heard.wait(daemon.topic("result"), answers(solution))
        libraries = Path(f"/proc/{daemon.process.pid}/maps").read_text()
    assert "cv2" in libraries and "pdfium" not in libraries and "heif" not in libraries


def test_no_picture_that_is_stored_or_sent_shows_what_the_crop_leaves_out(broker, tmp_path):
    picture, solution = scene(0)
    height, width = picture.shape[:2]
    room = cv2.copyMakeBorder(picture, height // 4, 0, 0, width // 4, cv2.BORDER_CONSTANT, value=(255, 0, 255))
    cv2.imwrite(str(tmp_path / "room.png"), cv2.rotate(room, cv2.ROTATE_90_COUNTERCLOCKWISE))
    config = {"camera": {"rotation": 90, "crop": [0, 0.201, 0.799, 1]}}
    heard = broker.record()
    with Daemon(broker, tmp_path / "daemon", tmp_path / "room.png", config=config) as daemon:
        remote = Remote(daemon, heard)
        result = remote.wait("result", answers(solution)).json
        remote.send("cmd/preview")
        pictures = [remote.wait(name, lambda message: message.payload).payload for name in ("snapshot", "preview")]
        stored = [remote.ask("history")["results"][0]["thumbnail"], remote.ask("photo", {"id": result["id"]})["jpeg"]]
    for jpeg in [*pictures, *map(base64.b64decode, stored)]:
        pixels = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
        assert not cv2.inRange(pixels, (200, 0, 200), (255, 80, 255)).any()
        assert abs(pixels.shape[1] / pixels.shape[0] - width / height) < 0.02
