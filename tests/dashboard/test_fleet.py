"""The list of devices, outages, Aim and Health, in Chromium."""

import json
import re
import signal

from playwright.sync_api import expect

from edge.contract.result import Result
from tests.dashboard.looks import button, expect_grid, expect_in_view
from tests.support.browser import PHONE
from tests.support.dashboard import PUZZLE, Dashboard, PretendDevice, jpeg, made_up_result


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


def test_a_server_that_falls_silent_is_noticed(open_page, dashboard, device):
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


def test_a_device_that_only_the_broker_calls_online_is_not_green(open_page, broker, tmp_path):
    recorder = broker.record()
    recorder.publish("sudoku/pretend/availability", "online", retain=True)
    with Dashboard(broker, tmp_path) as dashboard:
        page = open_page(dashboard.url + "#view=health")
        expect(page.locator("#vitals div", has_text="Connection")).to_contain_text("Not heard yet")
        expect(page.locator(".dot.on")).to_have_count(0)
        PretendDevice(recorder).report(camera="down", advice="The camera answered 500")
        expect(page.locator("#vitals div", has_text="Connection")).to_contain_text("Online")
        expect(page.locator("#vitals .poor")).to_have_text("CameraDownThe camera answered 500.")


def test_devices_with_like_names_are_told_apart_on_a_phone(open_page, dashboard, broker):
    for device_id in ("raspberrypi-1a2b3c", "raspberrypi-9f8e7d"):
        PretendDevice(broker.record(), device_id).report(name=f"Sudoku {device_id}")
    page = open_page(dashboard.url + "#device=raspberrypi-9f8e7d", **PHONE)
    own_part = page.locator("#device-name span").last
    expect(own_part).to_have_text("9f8e7d")
    assert own_part.evaluate("part => part.scrollWidth <= part.clientWidth")


def test_what_the_broker_retains_goes_only_to_the_page_that_opens(open_page, dashboard, device):
    device.show(made_up_result())
    first = open_page("data:,")
    heard = []
    first.on(
        "websocket", lambda socket: socket.on("framereceived", lambda text: heard.append(json.loads(text)["type"]))
    )
    first.goto(dashboard.url)
    expect_grid(first, PUZZLE, PUZZLE.solution)
    before = heard.count("snapshot"), heard.count("result")
    expect_grid(open_page(dashboard.url), PUZZLE, PUZZLE.solution)
    device.refuse(None, "The last word")
    expect(first.locator("#toast")).to_have_text("The last word")
    assert (heard.count("snapshot"), heard.count("result")) == before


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
