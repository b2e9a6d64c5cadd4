"""The password, the sessions and the code on the device's screen."""

import base64
import json

import pytest
from playwright.sync_api import expect

from edge.dashboard import invitation, sessions
from edge.dashboard.guesses import MAX_OF_A_BROWSER, MAX_OF_AN_ADDRESS
from edge.dashboard.sessions import Sessions
from tests.dashboard.looks import button, cell, expect_grid
from tests.support.dashboard import PUZZLE, Dashboard, PretendDevice, made_up_result

PASSWORD = "süß & $ecret"
FORM = "password=s%C3%BC%C3%9F+%26+%24ecret"


@pytest.fixture
def dashboard(broker, tmp_path):
    with Dashboard(broker, tmp_path, password=PASSWORD) as running:
        yield running
    assert "Traceback" not in running.log
    assert "ecret" not in running.log


def basic(password=PASSWORD):
    return "Basic " + base64.b64encode(f":{password}".encode()).decode()


def sign_in(page, password=PASSWORD):
    page.locator("#password").fill(password)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def cookie_of(reply):
    return reply.headers["Set-Cookie"].partition(";")[0]


def invite(dashboard):
    return json.loads(dashboard.request("POST", invitation.PATH, Authorization=basic()).text)["code"]


def test_a_password_guards_everything(dashboard):
    for method, path in [
        ("GET", "/"),
        ("GET", "/api/devices"),
        ("GET", "/api/events"),
        ("POST", "/api/devices/pretend/capture"),
        ("POST", invitation.PATH),
    ]:
        reply = dashboard.request(method, path, Cookie=f"sudoku_edge_127_0_0_1_{dashboard.port}=guess")
        assert (reply.status, "<html" in reply.text) == (401, path == "/")
    assert dashboard.request("GET", "/api/devices", Authorization=basic()).status == 200
    for broken in ("Basic", "Basic !", "Basic /w==", "Bearer x"):
        assert dashboard.request("GET", "/api/devices", Authorization=broken).status == 401
    assert "HttpOnly" in dashboard.request("POST", "/login", FORM).headers["Set-Cookie"]
    assert dashboard.request("GET", "/", Authorization=PASSWORD[-5:] + "!" * 10_000).status == 400


def test_posing_as_many_browsers_locks_only_that_address(dashboard):
    def attempt(form, browser, address):
        headers = {"Cookie": f"sudoku_edge_browser={browser}", "X_Forwarded_For": address}
        return dashboard.request("POST", "/login", form, **headers).status

    guesses = [attempt("password=no", number, "192.0.2.1") for number in range(MAX_OF_AN_ADDRESS + 1)]
    assert guesses == [401] * MAX_OF_AN_ADDRESS + [429]
    assert attempt(FORM, "new", "192.0.2.1") == 429
    assert attempt(FORM, "new", "192.0.2.2") == 303


def test_one_persons_wrong_passwords_do_not_lock_out_another(open_page, dashboard):
    guesser, owner = open_page(dashboard.url), open_page(dashboard.url)
    for _ in range(MAX_OF_A_BROWSER):
        sign_in(guesser, "guess")
    expect(guesser.get_by_role("alert")).to_have_text("That is not the password.")
    sign_in(guesser)
    expect(guesser.get_by_role("alert")).to_contain_text("Wait a minute")
    sign_in(owner)
    expect(owner.get_by_text("No devices yet")).to_be_visible()


def test_signing_in_leads_to_the_link_and_outlives_a_restart_but_not_a_new_password(open_page, dashboard, broker):
    PretendDevice(broker.record(), "the-hall").show(made_up_result(seq=7))
    link = dashboard.url + "#device=the-hall&view=health"
    page = open_page(link)
    sign_in(page)
    expect(page.locator("#vitals")).to_contain_text("the-hall")
    dashboard.stop()
    dashboard.start()
    page.reload()
    button(page, "Puzzle").click()
    expect_grid(page, PUZZLE, PUZZLE.solution)
    dashboard.stop()
    dashboard.settings["password"] = "another"
    dashboard.start()
    expect(page.locator("#password")).to_be_visible()


def test_signing_out_closes_every_page_that_it_is_meant_for(open_page, dashboard, device):
    device.show(made_up_result())
    mine, other, third = (open_page(dashboard.url) for _ in range(3))
    for page in (mine, other, third):
        sign_in(page)
    second_tab = mine.context.new_page()
    second_tab.goto(dashboard.url)
    expect(cell(second_tab, 0)).to_be_visible()
    button(mine, "Only in this browser").click()
    expect(second_tab.locator("#password")).to_be_visible()
    other.reload()
    button(other, "Sign out").click()
    expect(third.locator("#password")).to_be_visible()


def test_a_session_that_ended_stays_ended_even_if_the_card_is_full(tmp_path):
    file = tmp_path / "sessions"
    sessions = Sessions("password", file)
    token = sessions.begin()
    assert token not in file.read_text()
    assert Sessions("password", file).find(token)
    file.with_suffix(".new").mkdir()  # Now nothing can be written.
    sessions.end_all()
    assert not Sessions("password", file).find(token)


def test_two_dashboards_on_one_host_keep_their_own_sessions(open_page, dashboard, broker, device, tmp_path):
    device.show(made_up_result())
    with Dashboard(broker, tmp_path / "other", password="b") as other:
        first = open_page(dashboard.url + "login")
        sign_in(first)
        second = first.context.new_page()
        second.goto(other.url)
        sign_in(second, "b")
        button(second, "Sign out").click()
        expect(second.locator("#password")).to_be_visible()
        button(first, "Capture").click()
        device.wait_for("cmd/capture/+")


def test_the_screens_code_signs_one_phone_in_once(open_page, dashboard, broker):
    heard = broker.record()
    replaced, code = invite(dashboard), invite(dashboard)
    expect(open_page(f"{dashboard.url}#code={replaced}").get_by_role("alert")).to_contain_text("expired")
    assert json.loads(dashboard.request("GET", invitation.PATH, Authorization=basic()).text) == {"open": True}
    phone = open_page(f"{dashboard.url}#code={code}")
    expect(phone.get_by_text("No devices yet")).to_be_visible()
    assert json.loads(dashboard.request("GET", invitation.PATH, Authorization=basic()).text) == {"open": False}
    expect(open_page(f"{dashboard.url}#code={code}").get_by_role("alert")).to_contain_text("expired")
    assert code not in phone.url + dashboard.log
    assert not heard.messages()


def test_only_the_password_itself_gets_a_code_and_can_withdraw_it(dashboard):
    cookie = cookie_of(dashboard.request("POST", "/login", FORM))
    assert dashboard.request("POST", invitation.PATH, Cookie=cookie).status == 401
    code = invite(dashboard)
    assert dashboard.request("DELETE", invitation.PATH, Authorization=basic()).status == 204
    for given in (code, ""):
        assert dashboard.request("POST", "/login", f"code={given}").status == 401


def test_a_code_lasts_a_minute(monkeypatch):
    issued = invitation.Invitation()
    code = issued.renew()
    later = invitation.time.monotonic() + 60
    monkeypatch.setattr(invitation.time, "monotonic", lambda: later)
    assert not issued.accept(code)


def test_the_service_keeps_its_sign_ins_although_its_user_has_no_home(monkeypatch, tmp_path):
    monkeypatch.setattr("pwd.getpwuid", {}.__getitem__)
    for name in ("HOME", "XDG_STATE_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("STATE_DIRECTORY", str(tmp_path))
    assert sessions.default_file() == tmp_path / "sessions"
