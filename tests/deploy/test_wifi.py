"""sudoku-edge-wifi.txt, as a person edits it and as the Pi reads it at its next start."""

import configparser
import shutil
import sys

import pytest

from tests.deploy.conftest import boot_files, make_image, script
from tests.support.packaging import ROOT, run

PASSWORD = 'it\'s = "$HOME" \\n é #:'


class Card:
    def __init__(self, folder):
        self.folder = folder
        self.file = folder / "sudoku-edge-wifi.txt"
        self.profile = folder / "profiles/sudoku-edge-wifi.nmconnection"
        shutil.copy(ROOT / "deploy/lib/wifi.py", folder)
        (folder / "wifi.sh").write_text(f'echo "$@" >{folder}/radio')  # The real one would change this computer's.

    def boot(self):
        """Returns the name and the password that NetworkManager now has, or None."""
        done = run(sys.executable, "-I", "-S", self.folder / "wifi.py", self.folder, self.profile.parent)
        self.printed = done.stdout + done.stderr
        if not self.profile.exists():
            return None
        profile = configparser.RawConfigParser()
        profile.read(self.profile)
        name = bytes(map(int, profile["wifi"]["ssid"].split(";")[:-1])).decode()
        password = profile.get("wifi-security", "psk", fallback="")
        return name, "\\".join(part.replace("\\s", " ") for part in password.split("\\\\"))


@pytest.fixture
def card(tmp_path):
    return Card(tmp_path)


@pytest.mark.parametrize(("release", "cloud_init"), [("bookworm", False), ("trixie", True)])
def test_a_flashed_card_needs_only_the_right_password_typed_in(card, tmp_path, wheel, release, cloud_init):
    image = make_image(tmp_path / "os.img", release, cloud_init=cloud_init)
    options = ("--wheel", wheel, "--wifi", " Our café", "--country", "de", image, tmp_path / "card.img")
    assert script("flash.sh", *options, env={"PI_PASSWORD": "secret", "WIFI_PASSWORD": "mistyped"}).returncode == 0
    boot = boot_files(tmp_path / "card.img")
    assert (boot / "sudoku-edge/deploy/sudoku-edge-wifi.service").exists()
    flashed = (boot / card.file.name).read_bytes()
    assert b"mistyped" not in flashed
    card.file.write_bytes(flashed)
    assert card.boot() is None
    card.file.write_bytes(flashed.replace(b"\npassword =", f"\npassword = {PASSWORD}".encode()))
    assert card.boot() == (" Our café", PASSWORD)
    assert card.profile.stat().st_mode & 0o077 == 0
    assert (tmp_path / "radio").read_text() == "radio DE\n"
    assert "$HOME" not in card.file.read_text() + card.printed
    written = card.file.stat().st_mtime_ns
    assert card.boot() == (" Our café", PASSWORD)
    assert card.file.stat().st_mtime_ns == written


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "name=Küche\npassword=open sesame",
        "My Wi-Fi\r\n\r\n  SSID: Küche \r\nPassword: open sesame\r\npassword =\r\n",
        'name = "Küche"\rpassword = \u201copen sesame\u201d\rcountry = uk',
    ],
)
def test_it_is_read_as_people_type_and_save_it(card, text, encoding):
    card.file.write_bytes(text.encode(encoding))
    assert card.boot() == ("Küche", "open sesame")


def test_a_deleted_file_comes_back_and_an_open_network_can_be_named(card):
    assert card.boot() is None
    card.file.write_text(card.file.read_text().replace("\nname =", "\nname = Library") + "password = None")
    assert card.boot() == ("Library", "")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"name = Home\npassword = sesame", "8 to 63"),
        (b"password = open sesame", "cannot be empty"),
        (b"name = Home\npassword = open sesame\ncountry = Germany", "two letters"),
        ("name = Küche\npassword = open sesame".encode("cp1252"), "UTF-8"),
    ],
)
def test_a_slip_changes_nothing_and_is_explained_in_the_file(card, data, cause):
    card.file.write_bytes(b"name = Old\npassword = old password")
    card.boot()
    card.file.write_bytes(data)
    assert card.boot() == ("Old", "old password")
    assert cause in card.file.read_text().splitlines()[-1]
    assert "sesame" not in card.file.read_text()
