"""Sheets are fetched from a real daemon that hides its solutions."""

import json

import edge
from edge.cli.main import main
from edge.puzzle.layout import with_digits
from edge.tools import export
from tests.support.daemon import Daemon
from tests.support.device import Remote, photo_of
from tests.support.puzzles import generated, packed
from tests.support.simulation import cell_at, open_places


def test_each_photo_is_saved_once_as_it_was_last_corrected(broker, tmp_path):
    puzzle, folder, recorder = generated(), tmp_path / "sheets", broker.record()
    place = open_places(puzzle)[0]
    written = with_digits(puzzle.rules.layout.blank, [(place, puzzle.solution[place])])
    mended = cell_at(puzzle, place, is_right=False) | {"as": "entry"}
    with Daemon(broker, tmp_path, config={"reveal": {"mode": "check"}}) as daemon:
        device = Remote(daemon, recorder)
        command = ["export", str(folder), "--config", str(tmp_path / "config.toml"), "--device-id", "test"]
        assert main(command) == 1
        result = device.ask("scan", photo_of(puzzle, written))
        device.ask("correct", {"id": result["id"], "cells": [mended]})
        device.ask("scan", packed(puzzle.givens).encode())
        device.ask("capture")
        assert [main(command), main(command)] == [0, 0]
    (label,) = map(json.loads, (folder / "labels.jsonl").read_text().splitlines())
    assert (label["givens"], label["digits"][place]) == (packed(puzzle.givens), mended["symbol"])
    assert edge.scan(folder / label["image"]).puzzles[0].givens == label["givens"]


def test_a_device_that_does_not_answer_is_named(broker, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(export, "PATIENCE_S", 1)
    assert main(["export", str(tmp_path), "--broker", broker.settings.broker, "--device-id", "attic"]) == 2
    assert "attic does not answer" in capsys.readouterr().err
