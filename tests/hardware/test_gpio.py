from datetime import timedelta
from unittest import mock

import gpiod
import pytest
from gpiod.line import Bias, Value

from edge.config.hardware import ButtonSettings, LedSettings
from edge.hardware import gpio
from edge.hardware.gpio import Button, Led, Presses, find_chip, is_lit


def gestures(*edge_times, until=100):
    """Of a button that goes down at the first time, up at the second, and so on."""
    presses = Presses(ButtonSettings())
    made = [gesture for number, now in enumerate(edge_times) for gesture in presses.edge(number % 2 == 0, now)]
    return made + presses.wait(until) + presses.wait(until + 100)


@pytest.mark.parametrize(
    ("edges", "expected"),
    [
        ((1, 1.025), ["press", "tap"]),
        ((1, 1.05, 1.12, 1.17), ["press", "tap", "press", "tap"]),
        ((1, 1.001, 1.003, 1.004, 1.006, 1.3, 1.302, 1.305, 1.31, 1.311), ["press", "tap"]),
        ((1, 3), ["press", "long_press", "release"]),
        ((1, 1.002, 1.004, 3, 3.002, 3.004), ["press", "long_press", "release"]),
        ((1,), ["press", "long_press", "hold"]),
    ],
    ids=["short tap", "double tap", "chatter", "held", "held with chatter", "stuck"],
)
def test_one_press_for_each_real_one(edges, expected):
    assert gestures(*edges) == expected


def test_a_button_that_was_down_from_the_start_does_nothing():
    presses = Presses(ButtonSettings())
    assert presses.wait(50) + presses.edge(False, 60) == []


@pytest.fixture
def request_lines(monkeypatch):
    function = mock.create_autospec(gpiod.request_lines)
    function.return_value = mock.create_autospec(gpiod.LineRequest, instance=True)
    monkeypatch.setattr(gpiod, "request_lines", function)
    return function


def test_the_button_is_pulled_up_and_debounced_by_the_kernel(request_lines):
    button = Button(ButtonSettings(pin=5, chip="/dev/gpiochip9"))
    chip, lines = request_lines.call_args.args
    assert (chip, lines[5].bias, lines[5].active_low) == ("/dev/gpiochip9", Bias.PULL_UP, True)
    assert lines[5].debounce_period == timedelta(milliseconds=20)
    kinds = gpiod.EdgeEvent.Type.RISING_EDGE, gpiod.EdgeEvent.Type.FALLING_EDGE
    events = [gpiod.EdgeEvent(kind.value, 2_000_000_000, 5, 1, 1) for kind in kinds]
    request_lines.return_value.read_edge_events.return_value = events
    assert button.edges(0.1) == [(True, 2.0), (False, 2.0)]


def test_the_led_is_written_only_on_change_and_left_dark(request_lines):
    led = Led(LedSettings(chip="/dev/gpiochip9"))
    led.light(True)
    led.light(True)
    led.close()
    written = [call.args for call in request_lines.return_value.set_value.call_args_list]
    assert written == [(27, Value.ACTIVE), (27, Value.INACTIVE)]


def test_each_mood_blinks_differently():
    assert len({tuple(is_lit(mood, step) for step in range(40)) for mood in gpio.PATTERNS}) == 5


def test_the_header_is_found_by_its_label_and_not_its_number(tmp_path, monkeypatch):
    def chip(path):
        opened = mock.MagicMock()
        opened.__enter__.return_value.get_info.return_value.label = labels[path[-1]]
        return opened

    labels = {"0": "gpio-brcmstb@107d508500", "4": "pinctrl-rp1"}
    monkeypatch.setattr(gpio, "DEVICES", tmp_path)
    monkeypatch.setattr(gpiod, "Chip", chip)
    (tmp_path / "gpiochip0").touch()
    with pytest.raises(OSError, match="no Raspberry Pi GPIO header"):
        find_chip()
    (tmp_path / "gpiochip4").touch()
    assert find_chip() == str(tmp_path / "gpiochip4")
