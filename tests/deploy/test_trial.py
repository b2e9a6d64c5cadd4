"""An update's trial and the store. A stand-in plays systemd and the daemon; tests/system/ has the real ones."""

import shutil

import pytest

from tests.support.packaging import ROOT, run

# Starting the daemon appends its release's name to the store in the folder that its unit names.
SYSTEMCTL = """
[[ $1 == restart ]] || exit 0
unit=$PI/run/sudoku-edge.service
[[ -e $unit ]] || unit=$PI/units/sudoku-edge.service
read -r program _ _ _ _ state < <(sed -n 's/^ExecStart=//p' "$unit")
release=$(basename "$(readlink -f "${program%/bin/*}")")
echo "$release" >>"$state/pi.sqlite3"
[[ $release == old ]] || { rm -f "$state/pi.sqlite3-journal"; touch "$state/made-by-new"; }
"""
UPDATE = """
set -euo pipefail
source "$DEPLOY/lib/common.sh"
DEPLOY=$PI/opt/releases/new/deploy
source "$DEPLOY/lib/release.sh"
RELEASE=$PREFIX/releases/new UPDATING=true
"""
PLACES = {
    "/opt/sudoku-edge": "opt",
    "/etc/sudoku-edge": "etc",
    "/var/lib/sudoku-edge": "state",
    "/usr/local/lib/systemd/system": "units",
    "/run/systemd/system": "run",
    "/run/sudoku-edge": "run/sudoku-edge",
    "/usr/local/bin": "run",
}


@pytest.fixture
def update(tools, tmp_path, monkeypatch):
    """update(commands) runs them on a Pi that lies in a folder, and returns {file of the store: its words}."""
    pi = tmp_path / "pi"
    for folder in ("opt/releases/old", "opt/releases/new/deploy/lib", "etc", "state", "units", "run"):
        (pi / folder).mkdir(parents=True)
    for name in ("lib/release.sh", "sudoku-edge.service", "sudoku-edge-dashboard.service"):
        text = (ROOT / "deploy" / name).read_text()
        for place, stand_in in PLACES.items():
            text = text.replace(f"={place}", f"={pi / stand_in}").replace(f" {place}", f" {pi / stand_in}")
        (pi / "opt/releases/new/deploy" / name).write_text(text)
    shutil.copy(pi / "opt/releases/new/deploy/sudoku-edge.service", pi / "units")
    (pi / "opt/current").symlink_to(pi / "opt/releases/old")
    for name, text in {
        "etc/.config.new.toml": "",
        "state/pi.sqlite3": "games\n",
        "state/pi.sqlite3-journal": "",
    }.items():
        (pi / name).write_text(text)
    tools("systemctl", SYSTEMCTL)
    tools("runuser", '"${@:4}"')
    for silent in ("systemd-run", "journalctl", "sync"):
        tools(silent, "")
    monkeypatch.setenv("PI", str(pi))
    monkeypatch.setenv("DEPLOY", str(ROOT / "deploy"))

    def call(commands):
        run("bash", "-c", f"{UPDATE}\npassing() {{ :; }}\n{commands}", check=False)
        return {path.name: path.is_file() and path.read_text().split() for path in (pi / "state").iterdir()}

    return call


def test_a_release_that_fails_its_trial_leaves_the_store_as_it_was(update):
    store = update("runs_steadily() { false; }; try_release")
    assert store == {"pi.sqlite3": ["games", "old"], "pi.sqlite3-journal": []}


def test_so_does_a_trial_that_is_cut_short_and_the_next_installer_tidies_up(update):
    store = update("runs_steadily() { kill -KILL $$; }; try_release")
    assert store == {"pi.sqlite3": ["games"], "pi.sqlite3-journal": [], "trial": False}
    assert "trial" not in update("roll_back")


def test_a_store_that_cannot_be_copied_ends_the_update_before_the_trial(update):
    store = update("copy_state() { false; }; runs_steadily() { true; }; try_release; switch_release")
    assert store["pi.sqlite3"] == ["games", "old"]


def test_a_release_that_passes_keeps_what_it_stored_on_trial(update):
    store = update("runs_steadily() { true; }; try_release; switch_release; roll_back")
    assert store == {"pi.sqlite3": ["games", "new", "new"], "made-by-new": []}
