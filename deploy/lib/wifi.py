"""Takes a Wi-Fi network from a text file on the boot partition, which any computer can edit. Run at every boot.

Usage: wifi.py BOOT-PARTITION NETWORK-MANAGER-PROFILES. Uses the standard library alone.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

FILE_NAME = "sudoku-edge-wifi.txt"
PROFILE_NAME = "sudoku-edge-wifi"
NO_PASSWORD = "none"  # It is too short to be a real one.
KEYS = {"name": "name", "ssid": "name", "password": "password", "psk": "password", "country": "country"}
COUNTRY_SLIPS = {"UK": "GB", "EN": "GB", "EL": "GR"}
QUOTED = re.compile(r'["\u201c](.*)["\u201d]')
FORM = """\
# To mend or change the Wi-Fi: fill this in, save it, and start the Pi with this card.
# The Pi takes the password out of this file as it starts. Until there is one here, nothing changes.
# For a network with no password, write: password = none
# Put a name or password in "quotes" if it begins or ends with a space or a quote.
# The country is two letters, such as GB or US.

name = {name}
password =
country = {country}
"""


def fault(name: str, password: str) -> str | None:
    """Why no network can have this name and password."""
    if not (name and name.isprintable() and len(name.encode()) <= 32):
        return "a Wi-Fi name takes up to 32 bytes of text, and cannot be empty"
    fits = 8 <= len(password.encode()) <= 63 or re.fullmatch(r"[0-9a-fA-F]{64}", password)
    return "a Wi-Fi password has 8 to 63 characters" if password and not (fits and password.isprintable()) else None


def profile(title: str, name: str, password: str, priority: int = 0) -> str:
    """A NetworkManager key file. The name goes as a list of bytes, which no character can upset."""
    ssid = "".join(f"{byte};" for byte in name.encode())
    text = f"[connection]\nid={title}\ntype=wifi\nautoconnect-retries=0\nautoconnect-priority={priority}\n"
    text += f"[wifi]\nssid={ssid}\n[ipv4]\nmethod=auto\n"
    escaped = password.replace("\\", "\\\\").replace(" ", "\\s")
    return text + (f"[wifi-security]\nkey-mgmt=wpa-psk\npsk={escaped}\n" if password else "")


def form(name: str = "", country: str = "", outcome: str = "") -> bytes:
    """The file with no password in it, and with the line ends that every editor shows."""
    shown = f'"{name}"' if name != name.strip() or QUOTED.fullmatch(name) else name
    text = FORM.format(name=shown, country=country) + (f"\n# {outcome}\n" if outcome else "")
    return text.replace("\n", "\r\n").encode()


def answers_in(data: bytes) -> dict[str, str]:
    answers = dict.fromkeys(KEYS.values(), "")
    for line in data.decode(json.detect_encoding(data), "replace").splitlines():
        if (found := re.fullmatch(r"\s*(\w+)\s*[=:]\s*(.*?)\s*", line)) and found[2] and found[1].lower() in KEYS:
            quoted = QUOTED.fullmatch(found[2])
            answers[KEYS[found[1].lower()]] = quoted[1] if quoted else found[2]
    return answers


def join(name: str, password: str, country: str, profiles: Path) -> str:
    """Returns what to tell the owner. Earlier networks stay, for when this one is not found or refuses us."""
    password = "" if password.lower() == NO_PASSWORD else password
    problem = fault(name, password)
    if "\ufffd" in name + password:
        problem = "the file must be saved as UTF-8"
    if country and not re.fullmatch(r"[A-Z]{2}", country):
        problem = "the country is two letters, such as GB or US"
    if problem:
        return f"Nothing was changed: {problem}. Mend that, and write the password again."
    profiles.mkdir(parents=True, exist_ok=True)
    draft = profiles / f".{PROFILE_NAME}"
    draft.touch(0o600)  # NetworkManager ignores a file that others can read.
    write_over(draft, profile(PROFILE_NAME, name, password, priority=100).encode())
    draft.replace(profiles / f"{PROFILE_NAME}.nmconnection")
    os.sync()
    if country:
        subprocess.run(["bash", Path(__file__).with_name("wifi.sh"), "radio", country], check=False)
    return "The Pi took a password from this file. If it still does not join, check all three and write it again."


def write_over(path: Path, data: bytes) -> None:
    """In place, since deleting would leave the old bytes on the card for any undelete tool."""
    with path.open("r+b", buffering=0) as file:
        file.write(data.ljust(path.stat().st_size))
        os.fsync(file.fileno())
        file.truncate(len(data))
        os.fsync(file.fileno())


def main(boot: Path, profiles: Path) -> None:
    path = boot / FILE_NAME
    if not path.exists():
        path.write_bytes(form())
    answers = answers_in(path.read_bytes())
    if answers["password"]:
        country = answers["country"].upper()
        country = COUNTRY_SLIPS.get(country, country)
        outcome = join(answers["name"], answers["password"], country, profiles)
        write_over(path, form(answers["name"], country, outcome))
        print(outcome)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
