"""Whatever the broker sends, what the server keeps and passes on is well formed and bounded."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edge.dashboard import payloads
from edge.dashboard.fleet import MAX_DEVICES, Fleet
from edge.dashboard.page import MAX_UNSENT_MESSAGES, Page
from tests.support.dashboard import jpeg, made_up_result
from tests.support.puzzles import generated, known_grid, known_result


def with_grid(**changes):
    sent = json.loads(made_up_result().to_json())
    return json.dumps(sent | {"grids": [sent["grids"][0] | changes]})


@settings(derandomize=True, deadline=None)
@given(st.sampled_from(sorted(payloads.READERS)), st.sampled_from([b"", b"{", b"\xff\xd8\xff\xfe"]), st.binary())
def test_rubbish_is_dropped_or_read_but_never_raises(name, start, rest):
    content = payloads.read(name, start + rest)
    assert content is None or isinstance(content, str | dict)


@pytest.mark.parametrize(
    "payload",
    [
        with_grid(givens=["1 2", "3"]),
        with_grid(solution=["1 2 3"]),
        with_grid(givens=[" ".join("1" * 22)], entries=[" ".join("." * 22)], solution=None),
        with_grid(symbols=[]),
        with_grid(givens=[], entries=[], solution=None),
        with_grid(houses=[{"role": "row", "cells": [441]}]),
        json.dumps({"status": "solved", "unknown": "x" * 2**20}),
        '{"status": "solved", "unknown": ' + "[" * 100_000,
    ],
    ids=range(8),
)
def test_a_result_out_of_bounds_is_dropped(payload):
    assert payloads.read("result", payload.encode()) is None


def test_a_newer_device_may_send_new_keys_and_words():
    result = payloads.read("result", with_grid(kind="thermo", status="pondering", new=[1]).encode())
    [grid] = result["grids"]
    assert (grid["status"], grid["kind"], grid["new"]) == ("pondering", "thermo", [1])


def test_a_key_that_is_left_out_gets_the_contracts_default():
    assert payloads.read("result", b'{"status": "no_grid"}')["grids"] == []


def test_a_result_goes_by_its_largest_grid():
    small = known_grid(generated(), status="invalid", corners=[(0, 0), (9, 0), (9, 9), (0, 9)])
    sent = known_result(small, known_grid(generated("classic", size=6)))
    result = payloads.read("result", sent.to_json().encode())
    assert (result["status"], result["main"]) == ("solved", 1)


def test_a_snapshot_is_a_jpeg_that_names_its_result():
    assert payloads.read("snapshot", jpeg("abc-1"))["result"] == "abc-1"
    assert payloads.read("snapshot", jpeg(""))["result"] is None
    assert payloads.read("snapshot", b"<svg/>") is None


def test_a_full_list_makes_room_only_by_forgetting_an_offline_device():
    fleet = Fleet()
    for number in range(MAX_DEVICES + 5):
        fleet.hear(f"d{number}", "availability", "online")
    assert list(fleet.devices) == [f"d{number}" for number in range(MAX_DEVICES)]
    fleet.hear("d7", "availability", "offline")
    fleet.hear("new", "availability", "online")
    assert ("d7" in fleet.devices, "new" in fleet.devices, len(fleet.devices)) == (False, True, MAX_DEVICES)


def test_a_device_is_online_only_while_it_speaks(monkeypatch):
    monkeypatch.setattr("edge.dashboard.fleet.SILENT_AFTER_S", 0)
    fleet = Fleet()
    fleet.hear("dead", "availability", "online", is_live=False)
    assert fleet.notice_silence()
    assert (fleet.devices["dead"].online, fleet.devices["dead"].silent) == (False, True)
    fleet.hear("dead", "game", {}, is_live=False)
    assert not fleet.devices["dead"].online
    fleet.hear("dead", "game", {})
    assert (fleet.devices["dead"].online, fleet.devices["dead"].heard) == (True, True)


def test_a_slow_page_gets_the_newest_messages_only():
    async def first_batch(page, count):
        messages = page.messages()
        return [await anext(messages) for _ in range(count)]

    page = Page(Fleet())
    for number in range(1000):
        page.offer(("error", number), b"error %d" % number)
        page.offer("preview", b"preview %d" % number)
    with ThreadPoolExecutor() as other_thread:  # The browser's driver may have this thread's event loop.
        _fleet, *sent = other_thread.submit(asyncio.run, first_batch(page, 1 + MAX_UNSENT_MESSAGES)).result()
    errors = [b"error %d" % number for number in range(1001 - MAX_UNSENT_MESSAGES, 1000)]
    assert sent == [*errors, b"preview 999"]
