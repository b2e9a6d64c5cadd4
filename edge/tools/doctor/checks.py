"""Checks an installation, one part at a time. A part that breaks never stops the rest from being checked."""

import os
import time
from collections.abc import Callable, Collection, Generator, Iterator
from contextlib import suppress
from functools import partial

from edge.config.settings import ConfigError
from edge.tools.doctor import hardware, system
from edge.tools.doctor.finding import READ_THE_LOG, Finding
from edge.tools.doctor.installation import Installation

REINSTALL = "Install again: sudo deploy/install.sh --fresh, or pip install --force-reinstall in your own environment"


def check_config(installation: Installation) -> Finding:
    path = installation.path
    if path and path.exists() and not os.access(path, os.R_OK):
        return Finding("fail", f"this user may not read {path}", "Run: sudo sudoku-edge doctor")
    try:
        return Finding("ok", f"{path or 'no file, so the defaults'}; device id {installation.config.device_id}")
    except ConfigError as error:
        return Finding("fail", str(error), "Edit the file, then: sudo systemctl restart sudoku-edge")


def check_model(installation: Installation) -> Finding:
    """One whole scan, which also shows that numpy, OpenCV and the TFLite runtime work together."""
    from edge.puzzle.generator import generate
    from edge.reading.pipeline import scan_image
    from edge.render.page import draw_page
    from edge.vision.cells.model import ModelError, use_folder

    try:
        with suppress(ConfigError):  # The shipped networks are tested then.
            use_folder(installation.config.model_folder)
    except ModelError as error:
        return Finding("fail", str(error), "Mend folder under [model], or leave it out for the shipped networks")
    puzzle = generate()
    page = draw_page(puzzle.givens, puzzle.rules)
    started = time.monotonic()
    result = scan_image(page)
    if [grid.solution for grid in result.grids] != [puzzle.rules.layout.to_rows(puzzle.solution)]:
        return Finding("fail", f"a clean test page was misread ({result.status})", REINSTALL)
    return Finding("ok", f"loaded, and solved a test page, in {time.monotonic() - started:.2f} s")


def check_camera(installation: Installation) -> Finding:
    finding = installation.view.finding
    return finding if finding.state == "ok" else system.check_sandbox(installation.unit) or finding


def check_service(installation: Installation) -> Finding:
    finding = system.judge_unit(installation.unit)
    if finding.state == "ok" and installation.visit.finding.state == "ok" and not installation.visit.status:
        remedy = f"After a change to the configuration: sudo systemctl restart sudoku-edge. {READ_THE_LOG}"
        return Finding("fail", "running, but not online at the broker", remedy)
    return finding


CHECKS: dict[str, Callable[[Installation], Finding]] = {
    "config": check_config,
    "model": check_model,
    "camera": check_camera,
    "focus": lambda found: hardware.check_focus(found.view),
    "gpio": lambda found: hardware.check_gpio(found.config.button, found.config.led),
    "screen": lambda found: hardware.check_screen(found.config.display.device),
    "broker": lambda found: found.visit.finding,
    "service": check_service,
    "disk": lambda found: system.check_disk(found.state_dir, bool(found.unit), found.visit.status),
    "power": lambda _: system.check_power(),
}


def examine(installation: Installation, names: Collection[str]) -> Iterator[tuple[str, Finding]]:
    return ((name, _attempt(partial(check, installation))) for name, check in CHECKS.items() if name in names)


def try_out(installation: Installation) -> Generator[tuple[str, Finding], None, None]:
    """The trials. They need the camera, screen and pins, so a running service is stopped until they end."""
    try:
        from edge.tools.doctor.trial import TRIALS

        config = installation.config
        with system.service_stopped(installation.is_running):
            for name, trial in TRIALS.items():
                yield name, _attempt(partial(trial, config))
    except Exception as error:
        yield "trial", _explain(error)


def _attempt(check: Callable[[], Finding]) -> Finding:
    try:
        return check()
    except Exception as error:  # A broken library can raise anything.
        return _explain(error)


def _explain(error: Exception) -> Finding:
    if isinstance(error, ConfigError):
        return Finding("skip", "needs a configuration that loads")
    if isinstance(error, OSError) and error.strerror:
        return Finding("fail", str(error), "Run it with sudo, and stop any other program that uses this part")
    return Finding("fail", f"{type(error).__name__}: {error}", REINSTALL)
