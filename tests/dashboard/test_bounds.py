"""Whatever the broker sends, what the server keeps and passes on is well formed and bounded."""

import asyncio
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edge.dashboard import payloads
from edge.dashboard.fleet import MAX_DEVICES, Fleet
from edge.dashboard.page import MAX_UNSENT, Page
from tests.support.dashboard import jpeg, made_up_result


@settings(derandomize=True, deadline=None)
@given(st.sampled_from(sorted(payloads.FORMATS)), st.sampled_from([b"", b"{", b"\xff\xd8\xff\xfe"]), st.binary())
def test_rubbish_is_dropped_or_read_but_never_raises(name, start, rest):
    content = payloads.read(name, start + rest)
    assert content is None or isinstance(content, str | payloads.Picture | payloads.Status)


@pytest.mark.parametrize(
    "payload",
    [
        made_up_result(givens="1" * 80).to_json(),
        made_up_result(solution="1" * 81 + "\n").to_json(),
        made_up_result(confidence=[1.0] * 82).to_json(),
        json.dumps({"status": "solved", "reason": "x" * 2001}),
        json.dumps({"status": "solved", "unknown": "x" * 2**20}),
        '{"status": "solved", "unknown": ' + "[" * 100_000,
    ],
    ids=range(6),
)
def test_a_result_out_of_bounds_is_dropped(payload):
    assert payloads.read("result", payload.encode()) is None


def test_a_newer_device_may_send_new_keys_and_words():
    sent = json.loads(made_up_result(kind="killer", status="pondering").to_json()) | {"new": [1]}
    result = payloads.read("result", json.dumps(sent).encode())
    assert (result.status, result.puzzles[0].kind) == ("pondering", "killer")


def test_a_snapshot_is_a_jpeg_that_names_its_result():
    assert payloads.read("snapshot", jpeg("abc-1")).result == "abc-1"
    assert payloads.read("snapshot", jpeg("")).result is None
    assert payloads.read("snapshot", b"<svg/>") is None


def test_a_full_list_makes_room_only_by_forgetting_an_offline_device():
    fleet = Fleet()
    for number in range(MAX_DEVICES + 5):
        fleet.hear(f"d{number}", "availability", "online")
    assert list(fleet.devices) == [f"d{number}" for number in range(MAX_DEVICES)]
    fleet.hear("d7", "availability", "offline")
    fleet.hear("new", "availability", "online")
    assert ("d7" in fleet.devices, "new" in fleet.devices, len(fleet.devices)) == (False, True, MAX_DEVICES)


def test_a_slow_page_gets_the_newest_messages_only():
    async def first_batch(page, count):
        messages = page.messages()
        return [await anext(messages) for _ in range(count)]

    page = Page(Fleet())
    for number in range(1000):
        page.offer("error", str(number), b"error %d" % number)
        page.offer("preview", None, b"preview %d" % number)
    _fleet, *sent = asyncio.run(first_batch(page, 1 + MAX_UNSENT))
    assert sent == [b"error %d" % number for number in range(1001 - MAX_UNSENT, 1000)] + [b"preview 999"]
