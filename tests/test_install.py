"""The built wheel, in a clean environment outside the checkout."""

import re
import shlex
import subprocess
import sys
import zipfile

import pytest

from tests.support.daemon import Daemon
from tests.support.packaging import ROOT, assert_scans_and_runs, build_wheel, run, write_scene

pytestmark = pytest.mark.timeout(900)  # it downloads


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return build_wheel(tmp_path_factory.mktemp("wheel"))


@pytest.fixture(scope="module")
def venv(tmp_path_factory, wheel):
    folder = tmp_path_factory.mktemp("installed") / "venv"
    run(sys.executable, "-m", "venv", folder)
    run(folder / "bin/pip", "install", "--no-compile", wheel)
    return folder


def test_the_wheel_holds_the_whole_package_and_the_model_and_nothing_else(wheel):
    shipped = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    files = (path for path in (ROOT / "edge").rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    package = {str(path.relative_to(ROOT)) for path in files}
    assert any(name.endswith(".tflite") for name in shipped)
    assert shipped == package


def test_it_scans_and_runs(venv, tmp_path, broker):
    assert_scans_and_runs(venv, tmp_path, broker)


def test_the_demo_needs_nothing_more(venv, tmp_path):
    command = [venv / "bin/sudoku-edge", "demo", "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as demo:
        try:
            assert any("Solved" in line for line in demo.stdout)
        finally:
            demo.terminate()
    run(venv / "bin/python", "-c", "import amqtt")


def test_the_daemon_starts_without_the_libraries_that_only_some_inputs_need(broker, tmp_path):
    write_scene(tmp_path / "photo.jpg")
    with Daemon(broker, tmp_path, tmp_path / "photo.jpg", env={"PYTHONPROFILEIMPORTTIME": "1"}) as daemon:
        broker.record().wait("+/+/result")
    imported = set(re.findall(r"(?m)^import time:.*\| +(\w+)", daemon.log))
    assert "cv2" in imported
    assert not imported & {"aiohttp", "amqtt", "pi_heif", "pillow_heif", "pypdfium2", "requests"}


def test_the_readme_examples_work(venv, tmp_path):
    """In order, and in an empty folder but for docs/, as someone who has just installed it would type them."""
    (tmp_path / "docs").symlink_to(ROOT / "docs")
    examples = re.findall(
        r"(?m)^\s*(?:\$ )?(?:\S*/)?sudoku-edge ((?:generate|scan|solve) .*)", (ROOT / "README.md").read_text()
    )
    assert examples
    for example in examples:
        run(venv / "bin/sudoku-edge", *shlex.split(example, comments=True), cwd=tmp_path)
