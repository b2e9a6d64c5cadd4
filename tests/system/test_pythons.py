"""Installed outside the checkout, from a wheel and from a git URL, on the Pythons of Bookworm and Trixie."""

import shutil

import pytest

from tests.support.packaging import assert_scans_and_runs, copy_source, run
from tests.system.machine import RIGS

pytestmark = [pytest.mark.system, pytest.mark.timeout(1800)]


@pytest.fixture(params=["3.11", "3.13"])
def python(request):
    """From the PATH, else from conda-forge."""
    name, prefix = f"python{request.param}", RIGS / f"python{request.param}"
    if shutil.which(name) and run(name, "-m", "ensurepip", "--version", check=False).returncode == 0:
        return name
    if not (prefix / "bin" / name).exists():
        if not shutil.which("micromamba"):
            pytest.skip(f"needs {name} or micromamba on the PATH")
        run("micromamba", "create", "--yes", "--prefix", prefix, "--channel", "conda-forge", f"python={request.param}")
    return prefix / "bin" / name


@pytest.fixture(scope="module")
def git_url(tmp_path_factory):
    folder = copy_source(tmp_path_factory.mktemp("git") / "sudoku-edge")
    run("git", "init", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run("git", "-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "--message=Test", cwd=folder)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("origin", ["wheel", "git_url"])
def test_it_installs_scans_and_runs(python, origin, request, tmp_path, broker):
    run(python, "-m", "venv", tmp_path / "venv")
    run(tmp_path / "venv/bin/pip", "install", "--no-compile", request.getfixturevalue(origin))
    assert_scans_and_runs(tmp_path / "venv", tmp_path, broker)
    shutil.rmtree(tmp_path / "venv")
