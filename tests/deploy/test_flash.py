"""flash.sh on tiny images. It only ever writes to files and to loop devices made here."""

import json
import lzma
import os
import shutil

import pytest

from tests.deploy.conftest import KERNEL_LINE, boot_files, make_image, script, with_checksum
from tests.support.packaging import run

AWKWARD = 'it\'s "$HOME" `id` \\n é #'
KEY = 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5 ann\'s "laptop"'
NO_SUCH_DISK = "/dev/sudoku-test-disk"  # exists only for the stand-in lsblk


@pytest.fixture
def image(tmp_path):
    return make_image(tmp_path / "pi os.img")


@pytest.fixture
def card(tmp_path):
    return tmp_path / "my card.img"


@pytest.fixture
def flash(wheel):
    def call(*arguments, env=None, **options):
        return script("flash.sh", "--wheel", wheel, *arguments, env={"PI_PASSWORD": "secret"} | (env or {}), **options)

    return call


@pytest.fixture
def loop_device(tmp_path):
    backing = tmp_path / "backing"
    backing.write_bytes(b"\xff" * (12 << 20))
    made = run("losetup", "--find", "--show", backing, check=False)
    if made.returncode:
        pytest.skip("making a loop device needs root")
    yield made.stdout.strip()
    run("losetup", "--detach", made.stdout.strip())


def assert_refused(done, message, card=None):
    assert done.returncode != 0
    assert message in done.stderr
    assert card is None or not card.exists()


@pytest.mark.parametrize(
    ("release", "cloud_init"), [("bookworm", False), ("trixie", False), ("trixie", True)], ids=lambda value: str(value)
)
def test_each_image_gets_its_own_form(flash, tmp_path, card, release, cloud_init):
    done = flash(make_image(tmp_path / "os.img", release, cloud_init=cloud_init), card)
    assert done.returncode == 0, done.stderr
    boot = boot_files(card)
    assert (boot / "firstrun.sh").exists() != cloud_init
    (line,) = (boot / "cmdline.txt").read_text().splitlines()
    assert line.startswith(KERNEL_LINE)
    assert ("systemd.run=/boot/firmware/firstrun.sh" in line) != cloud_init
    assert ("systemd.mask=userconfig.service" in line.split()) == cloud_init  # The wizard would hold runcmd back.
    assert not cloud_init or "runcmd" in (boot / "user-data").read_text()
    assert (boot / "sudoku-edge/sudoku_edge-1.0-py3-none-any.whl").read_bytes() == b"the wheel"
    assert card.stat().st_mode & 0o077 == 0
    assert list((tmp_path / "work").iterdir()) == []


@pytest.mark.parametrize(
    ("kind", "message"),
    [
        ({"release": "bullseye"}, "only Bookworm and Trixie"),
        ({"release": "forky", "cloud_init": True}, "only Bookworm and Trixie"),
        ({"bits": 32}, "32-bit"),
        ({"issue": "Ubuntu"}, "not a Raspberry Pi OS image"),
    ],
)
def test_an_unknown_image_is_refused(flash, tmp_path, card, kind, message):
    assert_refused(flash(make_image(tmp_path / "os.img", **kind), card), message, card)


@pytest.mark.parametrize("content", [b"", b"PK\3\4" * 999])
def test_a_file_that_is_no_image_is_refused(flash, image, card, content):
    image.write_bytes(content)
    assert_refused(flash(with_checksum(image), card), "not a Raspberry Pi OS image", card)


def test_the_checksum_is_required_and_checked(flash, image, card):
    assert_refused(flash("--sha256", "0" * 64, image, card), "download it again", card)
    image.with_name(image.name + ".sha256").unlink()
    assert_refused(flash(image, card), "give --sha256", card)


def test_a_compressed_image_is_unpacked(flash, image, card):
    packed = image.with_name("os.img.xz")
    packed.write_bytes(lzma.compress(image.read_bytes(), preset=0))
    assert flash(with_checksum(packed), card).returncode == 0
    assert card.read_bytes()[5 << 20 :] == image.read_bytes()[5 << 20 :]


def test_awkward_text_arrives_intact_and_is_never_printed(flash, tmp_path, card):
    (tmp_path / "key.pub").write_text(f"# mine\r\n{KEY}\r\n")
    secrets = {name: f"{name} {AWKWARD}" for name in ("PI_PASSWORD", "WIFI_PASSWORD", "BROKER_PASSWORD")}
    options = ("--wifi", f"-{AWKWARD}", "--country", "de", "--broker", "mqtts://hub:8883", "--broker-user", AWKWARD)
    image = make_image(tmp_path / "os.img", "trixie", cloud_init=True)
    done = flash(*options, "--ssh-key", tmp_path / "key.pub", "--hdmi", image, card, env=secrets)
    assert done.returncode == 0, done.stderr
    assert AWKWARD not in done.stdout + done.stderr
    boot = boot_files(card)
    wifi = json.loads((boot / "network-config").read_text())["network"]["wifis"]["wlan0"]
    assert wifi["access-points"] == {f"-{AWKWARD}": {"password": secrets["WIFI_PASSWORD"]}}
    assert wifi["regulatory-domain"] == "DE"
    (user,) = json.loads((boot / "user-data").read_text().removeprefix("#cloud-config"))["users"]
    assert user["ssh_authorized_keys"] == [KEY]
    assert {"gpio", "spi", "i2c", "render", "video", "sudo"} <= set(user["groups"].split(","))
    assert b"PI_PASSWORD it" not in card.read_bytes()  # only its hash
    show = 'source "$0"; printf "%s\\n" "$BROKER_PASSWORD" "${INSTALL_OPTIONS[@]}"'
    shown = run("bash", "-c", show, boot / "sudoku-edge/settings").stdout.splitlines()
    assert shown == [secrets["BROKER_PASSWORD"], *options[4:], "--hdmi"]


@pytest.mark.parametrize(
    ("options", "env", "message"),
    [
        (["--hostname", "my pi"], {}, "--hostname takes"),
        (["--user", "root"], {}, "--user takes"),
        (["--hostname", "localhost"], {}, "--hostname takes"),
        (["--user", "backup"], {}, "--user takes"),
        (["--user", "staff"], {}, "--user takes"),
        (["--country", "uk"], {}, "use GB"),
        (["--country", "ZZ"], {}, "not a country code"),
        (["--country", "FR"], {}, "not a country code"),  # The small image knows two countries.
        (["--broker", "mqtt://hub:70000"], {}, "from 1 to 65535"),
        (["--broker", "mqtt://hub..lan"], {}, "must look like"),
        (["--camera", "webcam"], {}, "--camera takes"),
        (["--camera", "rtsp://me:hidden@camera/live"], {}, "leave the password out"),
        (["--camera", "http://camera:0/"], {}, "from 1 to 65535"),
        (["--wifi", "home"], {}, "needs --country"),
        (["--wifi", "home", "--country", "GB"], {}, "set WIFI_PASSWORD"),
        (["--wifi", "home", "--country", "GBR"], {"WIFI_PASSWORD": ""}, "two letters"),
        (["--wifi", "home", "--country", "GB"], {"WIFI_PASSWORD": "short"}, "8 to 63"),
        (["--wifi", "é" * 17, "--country", "GB"], {"WIFI_PASSWORD": ""}, "32 bytes"),
        (["--ssh-key", __file__], {}, "not a public key"),
        (["--broker", "mqtt://me:hidden@hub"], {}, "use --broker-user"),
        (["--broker", "http://hub"], {}, "must look like"),
        (["--broker-user", "me"], {}, "needs --broker"),
        ([], {"PI_PASSWORD": ""}, "nobody could log in"),
        ([], {"PI_PASSWORD": "two\nlines"}, "line break"),
    ],
)
def test_a_bad_answer_is_refused_with_its_name(flash, image, card, options, env, message):
    done = flash(*options, image, card, env=env)
    assert_refused(done, message, card)
    assert done.returncode == 2
    assert "hidden" not in done.stderr


def test_a_dry_run_checks_the_image_and_writes_nothing(flash, image, card):
    done = flash("--dry-run", image, card)
    assert done.returncode == 0
    assert "bookworm, 64-bit" in done.stdout
    assert f"Would: write {card}" in done.stdout
    assert not card.exists()


def test_it_asks_before_erasing(flash, image, card):
    card.write_text("precious")
    for answer in ("", "y\n"):
        assert_refused(flash(image, card, input=answer), "nothing was written")
    assert card.read_text() == "precious"
    assert flash(image, card, input="erase\n").returncode == 0
    assert card.stat().st_size == image.stat().st_size


def test_the_image_itself_is_never_the_target(flash, image, card):
    os.link(image, card)
    assert_refused(flash("--yes", image, card), "the image itself")


def test_a_card_that_loses_data_is_noticed(flash, tools, image, card):
    spoil = 'if [[ $* == *fsync* ]]; then printf x | $dd of="${2#of=}" bs=1 seek=9000000 conv=notrunc; fi'
    tools("dd", f'dd={shutil.which("dd")}; $dd "$@" || exit\n{spoil}')
    assert_refused(flash(image, card), "does not hold what was written")


@pytest.mark.parametrize(
    ("disk", "message"),
    [
        ({"MOUNTPOINT": "\\n/boot/efi\\n/"}, "holds this computer's system"),
        ({"MOUNTPOINT": "[SWAP]"}, "holds this computer's system"),
        ({"MOUNTPOINT": "\\n/media/ann/bootfs"}, "is mounted at /media/ann/bootfs"),
        ({"TYPE": "part"}, "not a whole disk"),
        ({"TYPE": "disk\\npart\\nraid1"}, "in use by RAID"),
        ({"RM": "0"}, "not a removable card"),
        ({"RO": "1"}, "write-protected"),
        ({"SIZE": "1000000"}, "too small"),
    ],
)
def test_a_disk_that_is_no_free_card_is_refused(flash, tools, image, disk, message):
    columns = {"TYPE": "disk\\npart", "MOUNTPOINT": "", "RM": "1", "RO": "0", "SIZE": "8000000000"} | disk
    cases = " ".join(f"{name}) echo -e '{value}';;" for name, value in columns.items())
    tools("lsblk", f"case ${{@: -2:1}} in {cases} esac | if [[ $1 == --nodeps ]]; then sed -n 1p; else cat; fi")
    tools("sudo", "exit 1")
    assert_refused(flash("--yes", image, NO_SUCH_DISK), message)


def test_a_block_device_is_written_but_not_while_mounted(flash, image, loop_device, tmp_path):
    run("mke2fs", "-q", loop_device)
    run("mount", "--mkdir", loop_device, tmp_path / "mounted")
    try:
        assert_refused(flash("--yes", image, loop_device), "unmount it first")
    finally:
        run("umount", tmp_path / "mounted")
    done = flash("--yes", image, loop_device)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "backing").read_bytes()[5 << 20 : 9 << 20] == image.read_bytes()[5 << 20 :]
    assert (boot_files(tmp_path / "backing") / "firstrun.sh").exists()
