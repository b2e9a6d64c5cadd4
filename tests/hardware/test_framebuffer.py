import struct

import numpy as np
import pytest

from edge.hardware import framebuffer, monitors
from edge.hardware.framebuffer import Framebuffer

ORANGE = (0x08, 0x84, 0xF8)


@pytest.fixture
def device(tmp_path, monkeypatch):
    """Makes a file answer as a framebuffer, with the structures as a 64-bit kernel lays them out."""

    def make(width, height, bits, red_at, stride, top=0):
        variable = struct.pack("=9I", width, height, width, height + top, 0, top, bits, 0, red_at).ljust(160, b"\0")
        fixed = (bytes(48) + struct.pack("=I", stride)).ljust(160, b"\0")
        monkeypatch.setattr(
            framebuffer.fcntl, "ioctl", lambda _, request, __: {0x4600: variable, 0x4602: fixed}[request]
        )
        with (tmp_path / "fb").open("ab") as file:
            file.truncate(stride * (height + top))
        return tmp_path / "fb"

    return make


@pytest.mark.parametrize(
    ("width", "height", "padding", "top"), [(1366, 768, 44, 0), (321, 97, 0, 97), (3840, 2160, 0, 0)]
)
@pytest.mark.parametrize(
    ("bits", "red_at", "pixel"),
    [(32, 16, b"\x08\x84\xf8\xff"), (32, 0, b"\xf8\x84\x08\xff"), (16, 11, b"\x21\xfc"), (16, 0, b"\x3f\x0c")],
)
def test_any_size_depth_order_and_stride(device, width, height, padding, top, bits, red_at, pixel):
    row_bytes = width * bits // 8
    path = device(width, height, bits, red_at, row_bytes + padding, top)
    screen = Framebuffer(path)
    picture = np.full((*screen.size[::-1], 3), ORANGE, np.uint8)
    picture[-1, -1] = 0
    screen.show(picture)
    screen.close()
    rows = np.fromfile(path, np.uint8).reshape(top + height, -1)
    assert not rows[:top].any() and not rows[:, row_bytes:].any()
    assert (rows[top:-2, :row_bytes] == np.frombuffer(pixel * width, np.uint8)).all()
    assert not rows[-1, row_bytes - len(pixel) :][:2].any()


@pytest.mark.parametrize(("width", "height", "zoom"), [(1366, 768, 1), (3840, 2160, 2)])
def test_an_update_writes_its_parts_and_nothing_else(device, width, height, zoom):
    path = device(width, height, 32, 16, width * 4)
    screen = Framebuffer(path)
    screen.update(np.full((*screen.size[::-1], 3), ORANGE, np.uint8), [np.s_[10:20, 30:70], np.s_[5:5, 0:9]])
    expected = np.zeros((height, width, 3), np.uint8)
    expected[10 * zoom : 20 * zoom, 30 * zoom : 70 * zoom] = ORANGE
    assert (np.fromfile(path, np.uint8).reshape(height, width, 4)[..., :3] == expected).all()


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080)])
@pytest.mark.parametrize("bits", [16, 32])
def test_a_plain_file_of_a_screens_size_stands_in_for_it(tmp_path, size, bits):
    (tmp_path / "screen").write_bytes(bytes(size[0] * size[1] * bits // 8))
    assert Framebuffer(tmp_path / "screen").layout[:3] == (*size, bits)


def test_a_new_mode_or_device_is_noticed(device):
    screen = Framebuffer(device(640, 480, 16, 11, 1280))
    picture = np.zeros((480, 640, 3), np.uint8)
    assert screen.show(picture)
    path = device(800, 600, 32, 16, 3200)
    assert not screen.show(picture)
    path.unlink()
    with pytest.raises(FileNotFoundError):
        screen.show(picture)
    screen.close()


def test_an_unsupported_depth_is_explained(device):
    with pytest.raises(OSError, match="16 or 32"):
        Framebuffer(device(640, 480, 8, 0, 640))


def test_a_file_named_by_mistake_is_left_alone(tmp_path):
    (tmp_path / "notes").write_text("precious")
    with pytest.raises(OSError, match="not a framebuffer"):
        Framebuffer(tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == "precious"


@pytest.mark.parametrize(
    ("status", "modes", "command_line", "size"),
    [
        ("connected", "1280x720 1920x1080i 640x480", "quiet", (1280, 720)),
        ("connected", "3840x2160 1920x1080 1280x720", "quiet", (1920, 1080)),
        ("connected", "1366x768 1920x1080", "video=HDMI-A-1:1920x1080@60D", (1920, 1080)),
        ("connected", "1366x768 1920x1080", "video=HDMI-A-2:1920x1080@60D", (1366, 768)),
        ("disconnected", "1280x720", "quiet", (1920, 1080)),
    ],
)
def test_after_a_swap_of_screens_only_what_is_shown_is_drawn(
    device, tmp_path, monkeypatch, status, modes, command_line, size
):
    monkeypatch.setattr(monitors, "ROOT", tmp_path)
    path = device(1920, 1080, 16, 11, 2048 * 2)
    before = Framebuffer(path)
    connector = tmp_path / "sys/dev/char/0:0/device/drm/card1/card1-HDMI-A-1"
    for file, text in {
        connector / "status": status,
        connector / "modes": modes,
        tmp_path / "proc/cmdline": command_line,
    }.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text + "\n")
    assert before.show(np.zeros((1080, 1920, 3), np.uint8)) == (size == before.size)
    assert Framebuffer(path).size == size
