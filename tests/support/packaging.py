"""Builds and installs the project as a user would, from a copy, so that the checkout stays untouched."""

import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import cv2

from edge.render.scene import sample_scenes
from tests.support.puzzles import packed
from tests.support.waiting import DEADLINE_S

ROOT = Path(__file__).parents[2]
PACKAGED = ("edge", "setup.cfg", "pyproject.toml", "README.md", "LICENSE")


def run(*command, check=True, **options):
    """Runs a command with its output captured as text, and shows that output if it fails."""
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, **options)
    assert not check or done.returncode == 0, f"{command} exited {done.returncode}\n{done.stdout}\n{done.stderr}"
    return done


def copy_source(folder):
    folder.mkdir(parents=True)
    for name in PACKAGED:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, folder)
    return folder


def build_wheel(folder):
    run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, copy_source(folder / "source"))
    (wheel,) = folder.glob("*.whl")
    return wheel


def altered_wheel(wheel, folder, version, additions=None, requirement=None):
    """The same wheel under another version, with text appended to some of its files, or one more requirement."""
    old = wheel.name.split("-")[1]
    altered = folder / wheel.name.replace(f"-{old}-", f"-{version}-")
    additions = {"edge/__init__.py": f"__version__ = {version!r}", **(additions or {})}
    with zipfile.ZipFile(wheel) as source, zipfile.ZipFile(altered, "w") as target:
        assert set(additions) <= set(source.namelist())
        for name in source.namelist():
            data = source.read(name) + (f"\n{additions[name]}\n".encode() if name in additions else b"")
            if name.endswith(("/METADATA", "/RECORD")):
                data = data.replace(f"Version: {old}\n".encode(), f"Version: {version}\n".encode())
                data = data.replace(f"-{old}.dist".encode(), f"-{version}.dist".encode())
            if requirement and name.endswith("/METADATA"):
                data = data.replace(b"Requires-Dist:", f"Requires-Dist: {requirement}\nRequires-Dist:".encode(), 1)
            target.writestr(name.replace(f"-{old}.dist", f"-{version}.dist"), data)
    return altered


def write_scene(path):
    """Saves a rendered photo and returns its solution, as 81 digits."""
    _, photo, puzzle = next(sample_scenes())
    assert cv2.imwrite(str(path), photo)
    return packed(puzzle.solution)


def assert_scans_and_runs(venv, folder, broker):
    """`scan`, the library and `run` of the copy installed in `venv` all solve a photo."""
    program = venv / "bin/sudoku-edge"
    expected = write_scene(folder / "photo.jpg")
    scanned = json.loads(run(program, "scan", "--json", "photo.jpg", cwd=folder).stdout)
    assert scanned["puzzles"][0]["solution"] == expected

    script = "import edge; print(edge.__file__, edge.scan('photo.jpg').puzzles[0].solution)"
    origin, solution = run(venv / "bin/python", "-c", script, cwd=folder).stdout.split()
    assert Path(origin).is_relative_to(venv)
    assert solution == expected

    heard = broker.record("sudoku/installed/#")
    (folder / "empty.toml").touch()
    flags = f"--config empty.toml --source photo.jpg --broker {broker.url} --device-id installed --state-dir state"
    with subprocess.Popen([program, "run", *flags.split()], cwd=folder) as daemon:
        try:
            assert heard.wait("+/+/result").json["puzzles"][0]["solution"] == expected
            assert heard.wait("+/+/snapshot").payload.startswith(b"\xff\xd8")
        finally:
            daemon.terminate()
        assert daemon.wait(DEADLINE_S) == 0
