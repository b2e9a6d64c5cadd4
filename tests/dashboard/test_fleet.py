"""The list of devices, outages, Aim, History, Health and signing in, in Chromium."""

import re
import signal

from msgspec.structs import replace
from playwright.sync_api import expect

from edge.contract.messages import HistoryItem, HistoryMessage
from edge.contract.result import Result
from tests.dashboard.looks import button, expect_in_view
from tests.support.browser import PHONE
from tests.support.dashboard import PretendDevice, jpeg, made_up_result
from tests.support.puzzles import generated, known_grid


def test_aim_finds_no_trouble_only_in_a_live_sharp_picture(open_page, dashboard, device):
    page = open_page(dashboard.url + "#view=aim")
    device.wait_for("cmd/preview")
    expect(page.locator("#advice")).to_have_text("Waiting for the camera…")
    for status, advice in [
        ({"focus": 0.8}, "No trouble seen."),
        ({"focus": 0.1}, "The picture is out of focus."),
        ({"focus": None}, "There is nothing in view to focus on."),
        ({"focus": 0.8, "advice": "Move closer"}, "Move closer."),
    ]:
        device.say("preview", jpeg(""), retain=False)
        device.report(**status)
        expect(page.locator("#advice")).to_have_text(advice)
        expect(page.locator("#aim-advice.good")).to_have_count(int(advice == "No trouble seen."))


def test_no_dot_is_green_in_an_outage_and_the_banner_stays_in_view(open_page, dashboard, broker):
    PretendDevice(broker.record()).show(made_up_result())
    page = open_page(dashboard.url, **PHONE)
    expect(page.locator(".dot.on")).to_have_count(2)
    page.locator("#auto").scroll_into_view_if_needed()
    for part, words in ((broker, "broker is away"), (dashboard, "dashboard cannot be reached")):
        part.stop()
        expect(page.get_by_role("alert")).to_contain_text(words)
        expect_in_view(page, "#away")
        expect(page.locator(".dot.on")).to_have_count(0)
        expect(page.locator(".device small")).to_have_text("Not known")
        part.start()
        PretendDevice(broker.record())
        expect(page.locator(".dot.on")).to_have_count(2)


def test_a_server_or_a_device_that_falls_silent_is_noticed(open_page, dashboard, device):
    device.report(camera="ok")
    page = open_page(dashboard.url)
    page.clock.install()
    page.reload()
    expect(button(page, "Capture")).to_be_enabled()
    dashboard.process.send_signal(signal.SIGSTOP)  # As when it loses power, the socket stays open.
    try:
        page.clock.fast_forward(30_000)
        expect(page.get_by_role("alert")).to_contain_text("dashboard cannot be reached")
    finally:
        dashboard.process.send_signal(signal.SIGCONT)
    expect(button(page, "Capture")).to_be_enabled()
    for number in range(5):  # The server goes on talking, but not of this device.
        PretendDevice(device.recorder, f"other-{number}")
        expect(page.locator(".device")).to_have_count(2 + number)
        page.clock.fast_forward(18_000)
    expect(page.get_by_role("alert")).to_contain_text("sent nothing")


def test_a_sick_store_shows_in_health_and_in_the_list(open_page, dashboard, device):
    page = open_page(dashboard.url + "#view=health")
    tile = page.locator("#vitals div", has_text="Storage")
    for status, words in [
        ({"storage": "memory"}, "a restart loses"),
        ({"storage": "disk", "storage_trouble": "The store was damaged"}, "The store was damaged"),
    ]:
        device.report(**status)
        expect(tile).to_contain_text(words)
        expect(tile).to_have_class("card poor")
        expect(page.locator(".device small")).to_have_text("Storage trouble")
    device.report(storage="disk")
    expect(tile).to_have_class("card")


def test_history_owns_up_to_a_failure_and_is_searched_to_its_end(open_page, dashboard, device):
    def answer(seqs, more):
        asked, request = device.next_command("history")
        items = [HistoryItem(status="no_grid", id=f"r{seq}", seq=seq, thumbnail=jpeg("")) for seq in seqs]
        if not more:
            items[-1] = replace(items[-1], status="solved", grids=[known_grid(generated("killer"))])
        device.say("history", HistoryMessage(request=request, results=items, more=more), retain=False)
        return asked.json.get("before")

    page = open_page(dashboard.url + "#view=history")
    device.refuse(device.next_command("history")[1], "The card is slow")
    expect(page.locator("#history-note")).to_have_text("Could not fetch the history. The card is slow")
    button(page, "Try again").click()
    answer(range(45, 25, -1), more=True)
    button(page, "Show older").click()
    assert answer(range(25, 5, -1), more=True) == 26
    expect(page.locator(".past")).to_have_count(40)

    page.get_by_role("searchbox", name="Search").fill("KILLER easy")
    assert answer(range(5, 0, -1), more=False) == 6
    expect(page.locator(".past b")).to_have_text(["Solved · Killer"])
    button(page, "Not solved").click()
    expect(page.locator("#history-note")).to_have_text("None of the latest 45 results")
    page.get_by_role("searchbox", name="Search").clear()
    expect(page.locator(".past")).to_have_count(44)


def test_a_failed_command_says_what_failed_and_why(open_page, dashboard, device):
    page = open_page(dashboard.url)
    page.route("**/capture?*", lambda route: route.fulfill(status=502, content_type="text/html", body="<h1>Oops"))
    button(page, "Capture").click()
    expect(page.locator("#toast")).to_have_text(re.compile(r"^Could not capture\. A proxy .* error 502[^<]*$"))
    page.unroute_all()
    button(page, "Capture").click()
    device.wait_for("cmd/capture/+")
    device.say("availability", "offline")
    expect(page.locator("#toast")).to_have_text("Could not capture. The device is offline.")


def test_200_devices_leave_the_page_usable(open_page, dashboard, broker):
    page = open_page(dashboard.url)
    recorder = broker.record("+/+/cmd/#")
    expect(page.get_by_text("No devices yet")).to_be_visible()
    devices = [PretendDevice(recorder, f"room-{number}") for number in range(200)]
    result = made_up_result()
    for device in devices:
        device.show(result)
    expect(page.locator(".device")).to_have_count(200)

    page.get_by_role("searchbox").fill("room-19")
    expect(page.locator(".device")).to_have_count(11)
    page.locator(".device").first.press("ArrowDown")
    for device in devices:  # They all report again, and the list keeps its filter and its focus.
        device.show(Result(status="no_grid", id="again", reason=device.topics.device))
    expect(page.locator(".device", has_text="No grid")).to_have_count(11)
    page.keyboard.press("Enter")
    expect(page.locator("#summary")).to_have_text("room-190")
    button(page, "Capture").click()
    devices[190].wait_for("cmd/capture/+")
    devices[191].say("availability", b"")
    expect(page.locator("#fleet-count")).to_have_text("199 devices · 199 online")
    page.go_back()
    expect(page.locator("#summary")).to_have_text("room-0")
