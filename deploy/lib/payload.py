"""Checks flash.sh's answers and writes them as the boot files of an image. Uses the standard library alone.

Passwords come from the environment: PI_PASSWORD, WIFI_PASSWORD, BROKER_PASSWORD and DASHBOARD_PASSWORD.
"""

import argparse
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import wifi

ON_THE_PI = "/boot/firmware"
FIRST_BOOT = Path(__file__).parent.parent / "first-boot"
RUN_ONCE = (
    f"systemd.run={ON_THE_PI}/firstrun.sh systemd.run_success_action=reboot systemd.unit=kernel-command-line.target"
)
# The image's wizard waits at the screen for a user name, and cloud-init's last stage, which starts us, waits for it.
NO_WIZARD = "systemd.mask=userconfig.service"
# These are the groups of the first user of Raspberry Pi OS.
GROUPS = "adm,dialout,cdrom,audio,users,sudo,video,games,plugdev,input,gpio,spi,i2c,netdev,render"
FIRST_USER_ID = "1000"
COUNTRIES = Path("/usr/share/zoneinfo/iso3166.tab")
SECRETS = ("PI_PASSWORD", "WIFI_PASSWORD", "BROKER_PASSWORD", "DASHBOARD_PASSWORD")
# The image's own lists of users and groups add to these.
TAKEN_NAMES = {"root", "mosquitto", "sudoku-edge", "sudoku-edge-web", *GROUPS.split(",")}
PUBLIC_KEY = re.compile(r"(ssh|ecdsa|sk)-\S+ AAAA[\w+/=]+( .*)?")


def secret(name: str) -> str:
    return os.environ.get(name, "")


def require(condition: object, message: str) -> None:
    if not condition:
        print(f"flash.sh: {message}", file=sys.stderr)
        sys.exit(2)


def public_keys(path: str) -> list[str]:
    if not path:
        return []
    require(os.access(path, os.R_OK) and Path(path).is_file(), f"cannot read the key file {path}")
    lines = [line.strip() for line in Path(path).read_text("utf-8-sig", "replace").splitlines()]
    keys = [line for line in lines if line and not line.startswith("#")]
    require(
        keys and all(map(PUBLIC_KEY.fullmatch, keys)), f"{path} is not a public key: name the file that ends in .pub"
    )
    return keys


def rows(path: Path, separator: str) -> list[list[str]]:
    """The lines of one of the system's tables; none if it is missing."""
    lines = path.read_text("utf-8", "replace").splitlines() if path.is_file() else []
    return [line.split(separator) for line in lines if separator in line and not line.startswith("#")]


def taken_names(lists: Path) -> set[str]:
    """The image's first user is there to be renamed, so its name is free."""
    accounts = rows(lists / "passwd", ":") + rows(lists / "group", ":")
    return TAKEN_NAMES | {account[0] for account in accounts if account[2:3] != [FIRST_USER_ID]}


def check_country(code: str, lists: Path) -> None:
    """By the list that raspi-config goes by: the image's once it is unpacked, and until then this computer's."""
    require(re.fullmatch(r"[A-Z]{2}", code), "--country takes two letters, such as GB or US")
    meant = wifi.COUNTRY_SLIPS.get(code)
    require(not meant, f"--country {code} is not a country code: use {meant}")
    known = {row[0] for row in rows(lists / COUNTRIES.name, "\t") or rows(COUNTRIES, "\t")}
    require(not known or code in known, f"--country {code} is not a country code: {COUNTRIES} lists them")


def check(args: argparse.Namespace) -> None:
    require(
        re.fullmatch(r"[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?", args.hostname),
        "--hostname takes up to 63 letters, digits and inner hyphens",
    )
    require(
        re.fullmatch(r"[a-z][a-z0-9_-]{0,31}", args.user) and args.user not in taken_names(args.lists),
        "--user takes small letters, digits, _ and -, and not a name that the system uses",
    )
    require(public_keys(args.ssh_key) or secret("PI_PASSWORD"), "nobody could log in: give --ssh-key or a password")
    require(args.hostname.lower() != "localhost", "--hostname takes a name of the Pi's own, not localhost")
    if args.country:
        check_country(args.country, args.lists)
    for name in SECRETS:
        require(secret(name).isprintable(), f"{name} holds a line break or another control character")
    if args.wifi and (fault := wifi.fault(args.wifi, secret("WIFI_PASSWORD"))):
        require(False, f"--wifi: {fault}")


def password_hash() -> str:
    if not secret("PI_PASSWORD"):
        return ""
    command = ["openssl", "passwd", "-6", "-stdin"]
    return subprocess.check_output(command, input=secret("PI_PASSWORD") + "\n", text=True).strip()


def write(path: Path, text: str) -> None:
    path.write_text(text, "utf-8")


def assignments(**values: str) -> str:
    return "".join(f"{name}={shlex.quote(value)}\n" for name, value in values.items())


def write_settings(args: argparse.Namespace, boot: Path) -> None:
    """What the scripts in first-boot/ read."""
    text = assignments(
        PI_USER=args.user,
        COUNTRY=args.country,
        BROKER_PASSWORD=secret("BROKER_PASSWORD"),
        DASHBOARD_PASSWORD=secret("DASHBOARD_PASSWORD"),
    )
    write(boot / "sudoku-edge/settings", f"{text}INSTALL_OPTIONS=({shlex.join(args.install_options)})\n")


def extend_kernel_line(boot: Path, words: str) -> None:
    line = boot / "cmdline.txt"
    write(line, f"{line.read_text().strip()} {words}\n")


def write_firstrun(args: argparse.Namespace, boot: Path) -> None:
    shutil.copy(FIRST_BOOT / "firstrun.sh", boot)
    extend_kernel_line(boot, RUN_ONCE)
    keys = "\n".join(public_keys(args.ssh_key))
    login = assignments(PI_HOSTNAME=args.hostname, PI_USER=args.user, PASSWORD_HASH=password_hash(), SSH_KEYS=keys)
    write(boot / "sudoku-edge/login", login)
    if args.wifi:
        write(boot / "sudoku-edge/wifi.nmconnection", wifi.profile("wifi", args.wifi, secret("WIFI_PASSWORD")))


def write_cloud_init(args: argparse.Namespace, boot: Path) -> None:
    extend_kernel_line(boot, NO_WIZARD)
    write(boot / "user-data", "#cloud-config\n" + yaml(user_data(args)))
    if args.wifi:
        write(boot / "network-config", yaml(network(args.wifi, secret("WIFI_PASSWORD"), args.country)))


def yaml(document: object) -> str:
    """JSON is YAML, with the quoting done."""
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"


def user_data(args: argparse.Namespace) -> dict[str, object]:
    hashed, keys = password_hash(), public_keys(args.ssh_key)
    user: dict[str, object] = {"name": args.user, "groups": GROUPS, "shell": "/bin/bash", "lock_passwd": not hashed}
    # Imager writes passwd; cloud-init applies only hashed_passwd to a user that the image already has.
    user |= {"passwd": hashed, "hashed_passwd": hashed} if hashed else {"sudo": "ALL=(ALL) NOPASSWD:ALL"}
    user |= {"ssh_authorized_keys": keys} if keys else {}
    return {
        "hostname": args.hostname,
        "manage_etc_hosts": True,
        "users": [user],
        "ssh_pwauth": not keys,
        "runcmd": [["bash", f"{ON_THE_PI}/sudoku-edge/deploy/first-boot/move-in.sh", "--now"]],
    }


def network(name: str, password: str, country: str) -> dict[str, object]:
    dhcp = {"dhcp4": True, "optional": True}
    radio = {**dhcp, "regulatory-domain": country, "access-points": {name: {"password": password} if password else {}}}
    return {
        "network": {"version": 2, "renderer": "NetworkManager", "ethernets": {"eth0": dhcp}, "wifis": {"wlan0": radio}}
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", nargs=2, metavar=("FORM", "FOLDER"))
    parser.add_argument("--lists", type=Path, required=True, help="holds the image's users, groups and countries")
    for name in ("hostname", "user", "ssh-key", "wifi", "country"):
        parser.add_argument(f"--{name}", required=True)
    parser.add_argument("install_options", nargs="*")
    args = parser.parse_args()
    check(args)
    if args.write:
        form, boot = args.write[0], Path(args.write[1])
        write_settings(args, boot)
        (boot / wifi.FILE_NAME).write_bytes(wifi.form(args.wifi, args.country))
        if args.country:
            extend_kernel_line(boot, f"cfg80211.ieee80211_regdom={args.country}")
        {"firstrun": write_firstrun, "cloud-init": write_cloud_init}[form](args, boot)


if __name__ == "__main__":
    main()
