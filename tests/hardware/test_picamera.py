import os
import sys
from unittest import mock

import pytest

from edge.config.hardware import CameraSettings
from edge.hardware.frames import CameraError
from edge.hardware.picamera import PiCamera
from edge.hardware.sources import open_source
from tests.hardware.conftest import MODULE_2, MODULE_3


def opened():
    source = PiCamera(CameraSettings())
    source.open()
    return source


@pytest.mark.parametrize(
    ("sensor", "mode", "main", "lores"),
    [
        (MODULE_2, (1640, 1232), (1640, 1232), (820, 616)),
        (MODULE_3, (2304, 1296), (1920, 1080), (960, 540)),
        ((1280, 720), (1280, 720), (1280, 720), None),
    ],
)
def test_it_asks_for_the_whole_view_in_few_buffers(pi_camera, sensor, mode, main, lores):
    pi_camera.sensor_resolution = sensor
    source = opened()
    asked = pi_camera.camera_configuration()
    assert (asked["sensor"]["output_size"], asked["main"]["size"]) == (mode, main)
    assert asked["buffer_count"] <= 3 and asked["raw"] is None
    frame = source.read(sharp=True)
    assert (frame.sharp.grey.shape[::-1], frame.grey.shape[::-1]) == (main, lores or main)


def test_the_sharp_stream_is_copied_only_when_wanted(pi_camera):
    opened().read()
    pi_camera.capture_request.return_value.make_array.assert_called_once_with("lores")


def test_autofocus_is_used_only_where_it_exists(pi_camera):
    opened()
    assert (
        pi_camera.camera_configuration()["controls"]["AfMode"]
        is sys.modules["libcamera"].controls.AfModeEnum.Continuous
    )
    pi_camera.camera_controls = {"FrameDurationLimits": None}
    opened()
    assert pi_camera.camera_configuration()["controls"] == {"FrameDurationLimits": (66667, 66667)}


def test_a_fresh_frame_skips_the_queued_one(pi_camera):
    source = opened()
    source.read()
    source.read(fresh=True)
    assert [call.kwargs["flush"] for call in pi_camera.capture_request.call_args_list] == [None, True]


def test_a_capture_has_a_deadline_and_is_cancelled_before_closing(pi_camera):
    source = opened()
    pi_camera.capture_request.side_effect = TimeoutError
    with pytest.raises(CameraError, match="ribbon cable"):
        source.read()
    assert 1 < pi_camera.capture_request.call_args.kwargs["wait"] < 10
    source.close()
    assert [call[0] for call in pi_camera.method_calls[-2:]] == ["cancel_all_and_flush", "close"]


def test_a_request_is_released_even_if_copying_fails(pi_camera):
    request = pi_camera.capture_request.return_value
    request.make_array.side_effect = RuntimeError("no buffer")
    with pytest.raises(CameraError):
        opened().read()
    request.release.assert_called_once()


def test_short_of_memory_it_settles_for_a_smaller_picture_of_the_whole_view(pi_camera):
    pi_camera.configure.side_effect = [OSError(12, "Cannot allocate memory"), None]
    assert opened().read(sharp=True).sharp.grey.shape == (720, 1280)
    assert pi_camera.camera_configuration()["sensor"]["output_size"] == (2304, 1296)


def test_with_no_memory_at_all_it_says_so_and_holds_nothing(pi_camera):
    pi_camera.configure.side_effect = OSError(12, "Cannot allocate memory")
    with pytest.raises(CameraError, match="memory"):
        opened()
    assert pi_camera.close.call_count == pi_camera.configure.call_count == 3


def test_a_camera_that_never_starts_does_not_fill_the_log(pi_camera, caplog):
    pi_camera.configure.side_effect = OSError(12, "Cannot allocate memory")
    source = PiCamera(CameraSettings())
    for _ in range(4):
        with pytest.raises(CameraError):
            source.open()
    assert caplog.text.count("did not start") == 3


def test_it_believes_the_configuration_that_it_reads_back(pi_camera):
    pi_camera.camera_configuration.side_effect = lambda: {"main": {"format": "YUV420", "size": (1000, 600)}}
    assert opened().read().colour.shape == (600, 1000, 3)
    pi_camera.camera_configuration.side_effect = lambda: {"main": {"format": "MJPEG", "size": (1000, 600)}}
    with pytest.raises(CameraError, match="/dev/video0"):
        opened()


def test_no_camera_is_reported_without_constructing_one(pi_camera, picamera2):
    picamera2.Picamera2.global_camera_info.return_value = []
    with pytest.raises(CameraError, match="No camera found"):
        opened()
    picamera2.Picamera2.assert_not_called()


def test_a_missing_library_is_reported_with_the_remedy(monkeypatch):
    monkeypatch.setitem(sys.modules, "picamera2", None)
    with pytest.raises(CameraError, match="apt install python3-picamera2"):
        opened()


@pytest.mark.parametrize("fps", [1, 2])
def test_a_low_rate_does_not_slow_the_sensor(pi_camera, fps):
    """picamera2 drops the first frames while the exposure settles, and at such a rate that outlasts our deadline."""
    source = PiCamera(CameraSettings(fps=fps))
    source.open()
    assert pi_camera.camera_configuration()["controls"]["FrameDurationLimits"] == (100_000, 100_000)
    assert source.period_s == 1 / fps


def test_with_only_a_usb_camera_that_one_is_used(pi_camera, picamera2, usb_camera, tmp_path, monkeypatch):
    picamera2.Picamera2.global_camera_info.return_value = [{"Id": "/base/scb/pcie@7d500000/pci@0,0/usb@0,0-1.3:1.0"}]
    monkeypatch.setattr("edge.hardware.sources.USB_CAMERAS", tmp_path)
    source = open_source(CameraSettings())
    with pytest.raises(CameraError, match="No camera found"):
        source.open()
    (tmp_path / "usb-046d_0825-video-index0").symlink_to("/dev/null")
    source.open()
    assert source.read().colour.shape == (720, 1280, 3)
    picamera2.Picamera2.assert_not_called()


def test_a_busy_camera_leaks_no_descriptor(picamera2, monkeypatch):
    """This runs picamera2's real constructor."""
    monkeypatch.setattr(picamera2.Picamera2, "global_camera_info", staticmethod(lambda: [{"Id": "imx708", "Num": 0}]))
    monkeypatch.setattr(picamera2.Picamera2, "_open_camera", mock.Mock(side_effect=RuntimeError("busy")))
    descriptors = len(os.listdir("/dev/fd"))  # noqa: PTH208
    for _ in range(20):
        with pytest.raises(CameraError, match="another program"):
            opened()
    assert len(os.listdir("/dev/fd")) <= descriptors  # noqa: PTH208


def test_an_old_picamera2_does_not_load_pyav(tmp_path, monkeypatch):
    (tmp_path / "av.py").write_text("raise SystemExit('PyAV was imported')")
    (tmp_path / "picamera2.py").write_text("import av\nclass Picamera2:\n    global_camera_info = list")
    monkeypatch.syspath_prepend(tmp_path)
    with mock.patch.dict(sys.modules):
        for name in ("av", "picamera2"):
            sys.modules.pop(name, None)
        with pytest.raises(CameraError, match="No camera found"):
            opened()
        assert "av" not in sys.modules


def test_it_asks_for_the_colour_space_that_opencv_converts_from(pi_camera):
    opened()
    assert pi_camera.camera_configuration()["colour_space"] is sys.modules["libcamera"].ColorSpace.Smpte170m()


def test_a_pi_5_that_was_taken_for_an_older_board_recovers(picamera2, monkeypatch):
    """This runs picamera2's real import, first before the board's video devices are there and then after."""
    devices = set()
    real_exists, real_isfile, real_open = os.path.exists, os.path.isfile, open
    monkeypatch.setattr(
        "os.path.exists", lambda path: path in devices if "/dev/video" in str(path) else real_exists(path)
    )
    monkeypatch.setattr("os.path.isfile", lambda path: str(path).endswith("rpi_apps.yaml") or real_isfile(path))
    monkeypatch.setattr(
        "builtins.open", lambda path, *a, **k: mock.MagicMock() if path in devices else real_open(path, *a, **k)
    )
    monkeypatch.setattr("fcntl.ioctl", mock.Mock())
    monkeypatch.setattr(sys.modules["videodev2"], "arr_to_str", lambda _: "pispbe")
    with mock.patch.dict(os.environ), mock.patch.dict(sys.modules):
        for name in [name for name in sys.modules if name.startswith("picamera2")]:
            del sys.modules[name]
        for board in ("vc4", "vc4", "pisp"):
            if board == "pisp":
                devices.add("/dev/video20")
            with pytest.raises(CameraError, match="No camera found"):
                opened()
            assert f"/{board}/" in os.environ["LIBCAMERA_RPI_CONFIG_FILE"]
            assert sys.modules["picamera2"].Picamera2.platform.name == board.upper()
