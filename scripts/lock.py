"""Renews deploy/locks/: the exact libraries that a device installs, with their hashes. Run by `make locks`."""

import configparser
import subprocess
import sys
import tomllib
from pathlib import Path
from tempfile import NamedTemporaryFile

from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]
LOCKS = ROOT / "deploy/locks"

# Each Python that Raspberry Pi OS has, with the numpy that apt gives it. picamera2 needs that very numpy.
APT_NUMPY = {"3.11": "1.24.2", "3.13": "2.2.4"}
FROM_APT = {"numpy", "picamera2", "systemd-python"}
FOR_THE_DEMO = {"amqtt"}
# The second processor is the system tests'. Bookworm has this version of the C library.
PLATFORMS = ("aarch64-manylinux_2_36", "x86_64-manylinux_2_36")
# pip refuses later versions on Python 3.11 and up, while uv ignores such upper bounds.
CONSTRAINTS = ("backports-strenum<1.3",)


def lock_path(python: str) -> Path:
    return LOCKS / f"python{python}.txt"


def wanted(python: str) -> list[Requirement]:
    """What setup.cfg asks for on a Pi that has this Python, less what is not installed with pip there."""
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    lines = (setup["options"]["install_requires"] + setup["options.extras_require"]["pi"]).splitlines()
    device = {"python_version": python, "sys_platform": "linux", "platform_machine": "aarch64"}
    listed = [Requirement(line) for line in lines if line]
    applicable = [one for one in listed if one.marker is None or one.marker.evaluate(device)]
    return [one for one in applicable if one.name not in FROM_APT | FOR_THE_DEMO]


def heading(python: str) -> str:
    names = " ".join(sorted(requirement.name for requirement in wanted(python)))
    return f"# Written by `make locks`, for Python {python} with apt's numpy.\n# Resolved from: {names}\n"


def resolve(python: str, platform: str) -> dict[str, set[str]]:
    """Each NAME==VERSION, with the hashes of those of its wheels that suit the platform."""
    requirements = [*(f"{one.name}{one.specifier}" for one in wanted(python)), f"numpy=={APT_NUMPY[python]}"]
    command = [sys.executable, "-m", "uv", "pip", "compile", "-", "--quiet", "--format=pylock.toml"]
    target = [f"--python-version={python}", f"--python-platform={platform}", "--only-binary=:all:"]
    with NamedTemporaryFile("w", suffix=".txt") as constraints:
        print(*CONSTRAINTS, sep="\n", file=constraints, flush=True)
        command += [*target, f"--constraints={constraints.name}"]
        answer = subprocess.check_output(command, input="\n".join(requirements), text=True)
    return {
        f"{package['name']}=={package['version']}": {wheel["hashes"]["sha256"] for wheel in package["wheels"]}
        for package in tomllib.loads(answer)["packages"]
        if package["name"] not in FROM_APT
    }


def lock_text(python: str) -> str:
    device, *others = (resolve(python, platform) for platform in PLATFORMS)
    for other in others:
        if differing := device.keys() ^ other.keys():
            sys.exit(f"The processors get different libraries ({', '.join(sorted(differing))}): add a constraint")
        device = {pin: hashes | other[pin] for pin, hashes in device.items()}
    entries = ([pin, *(f"--hash=sha256:{digest}" for digest in sorted(hashes))] for pin, hashes in device.items())
    return heading(python) + "".join(" \\\n    ".join(entry) + "\n" for entry in entries)


def main() -> None:
    LOCKS.mkdir(exist_ok=True)
    for python in APT_NUMPY:
        lock_path(python).write_text(lock_text(python))


if __name__ == "__main__":
    main()
