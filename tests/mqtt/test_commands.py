import base64

import pytest

from edge.contract.commands import COMMANDS
from edge.contract.messages import CorrectCommand, HistoryCommand, Refusal
from edge.contract.topics import Topics, split_topic
from edge.mqtt.commands import Command, RateLimiter


def verdict(limiter, command, now=1000.0):
    try:
        limiter.admit(command, now)
    except Refusal as refusal:
        return refusal.code
    return "admitted"


@pytest.mark.parametrize(
    ("topic", "name", "request_id"),
    [
        ("cmd/capture", "capture", None),
        ("cmd/capture/", "capture", None),
        ("cmd/scan/42", "scan", "42"),
        ("cmd/hint/a/b é", "hint", "a/b é"),
        ("reveal/set", "reveal/set", None),
    ],
)
def test_topics_name_a_command_and_its_request(topic, name, request_id):
    assert Command.parse(topic, b"x") == Command(name, request_id, b"x")


def test_a_prefix_may_have_several_levels():
    assert split_topic("home/games", Topics("home/games", "pi").command("hint", "7")) == ("pi", "cmd/hint/7")
    assert split_topic("home/games", "home/gamesroom/pi/result") is None


@pytest.mark.parametrize("name", COMMANDS)
def test_size_limits_are_exact(name):
    most = COMMANDS[name].max_bytes
    assert verdict(RateLimiter(), Command(name, None, bytes(most))) == "admitted"
    assert verdict(RateLimiter(), Command(name, None, bytes(most + 1))) == "too_large"


def test_the_limit_on_an_upload_is_of_the_file_and_not_of_its_base64():
    most = COMMANDS["scan"].max_bytes
    assert (
        verdict(RateLimiter(), Command("scan", None, base64.encodebytes(bytes(most))).with_file_decoded()) == "admitted"
    )
    with pytest.raises(Refusal, match="16 MiB"):
        RateLimiter().admit(Command("scan", None, base64.encodebytes(bytes(most + 1))).with_file_decoded(), 0)


def test_a_burst_is_followed_by_the_steady_rate_and_spares_other_commands():
    limiter, capture = RateLimiter(), Command("capture", None)
    assert [verdict(limiter, capture) for _ in range(21)] == ["admitted"] * 20 + ["rate_limited"]
    assert verdict(limiter, Command("hint", None)) == "admitted"
    assert [verdict(limiter, capture, 1001.0) for _ in range(6)] == ["admitted"] * 5 + ["rate_limited"]


def test_unknown_names_and_long_request_ids_are_refused():
    assert verdict(RateLimiter(), Command.parse("cmd", b"")) == "unknown_command"
    assert verdict(RateLimiter(), Command("capture", "x" * 129)) == "bad_request_id"


def test_the_worst_refusal_fits_a_home_assistant_state():
    error = Command("n" * 60_000, "r" * 60_000).refused(Refusal("bad_payload", "why " * 1000))
    assert max(map(len, (error.command, error.request, error.reason))) <= 255


@pytest.mark.parametrize("payload", [b"", b" \r\n", b"{}", b'\xef\xbb\xbf{"limit": null, "new_key": 1}'])
def test_json_is_taken_as_people_send_it(payload):
    assert Command("history", None, payload).decode(HistoryCommand) == HistoryCommand()


@pytest.mark.parametrize(
    "payload",
    [b"", b"{", b"\xff\xfe", b"[]", b'{"id": 3}', b'{"id": "a", "puzzle": -1}', b'{"id": "a", "x": ' + b"[" * 15_000],
)
def test_bad_json_is_refused(payload):
    with pytest.raises(Refusal, match="not what correct takes"):
        Command("correct", None, payload).decode(CorrectCommand)
