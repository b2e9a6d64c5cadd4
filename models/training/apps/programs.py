"""Debian's Sudoku programs: the files that start each one in a given state."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field

from models.training.apps.games import CELLS, SIDE, Game
from models.training.apps.shots import LARGEST_CELL_PX
from models.training.chance import Random, one_of, weighted


@dataclass(frozen=True)
class Launch:
    command: list[str]  # It is run in an empty home folder.
    files: dict[str, str]  # By their paths in that folder.
    environment: dict[str, str] = field(default_factory=dict)
    select: str = "click 1"  # What xdotool does once the pointer is on the selected cell.
    finish: str = ""  # And what it does last, whether a cell is selected or not.
    largest_cell_px: int = LARGEST_CELL_PX  # Less for a textured board, whose file is large.


def _settings(group: str, values: dict[str, object], sign: str = "=") -> str:
    return f"[{group}]\n" + "".join(f"{key}{sign}{value}\n" for key, value in values.items())


def solo(rng: Random, game: Game) -> Launch:
    moves = [f"R{cell % SIDE},{cell // SIDE},{digit}" for cell, digit in enumerate(game.entries) if digit]
    moves += [f"P{cell % SIDE},{cell // SIDE},{digit}" for cell, digits in game.notes.items() for digit in digits]
    records = [
        ("SAVEFILE", "Simon Tatham's Portable Puzzle Collection"),
        ("VERSION", "1"),
        ("GAME", "Solo"),
        ("PARAMS", "3x3"),
        ("CPARAMS", "3x3"),
        ("DESC", "_".join(str(digit or "a") for digit in game.puzzle.givens)),
        *((key, str(len(moves) + 1)) for key in ("NSTATES", "STATEPOS")),
        *(("MOVE", move) for move in moves),
    ]
    saved = "".join(f"{key:8}:{len(value)}:{value}\n" for key, value in records)
    return Launch(["sgt-solo", "game"], {"game": saved}, {"SOLO_TILESIZE": str(rng.integers(28, 60))})


def gnome_sudoku(rng: Random, game: Game) -> Launch:
    cells = [
        {"position": divmod(cell, SIDE), "value": digit, "fixed": given > 0, "earmarks": game.notes.get(cell, [])}
        for cell, (given, digit) in enumerate(zip(game.puzzle.givens, game.digits, strict=True))
    ]
    saved = {"difficulty_category": "Easy Difficulty", "time_elapsed": 60.0, "cells": cells}
    settings: dict[str, object] = {
        "show-warnings": weighted(rng, {"true": 3, "false": 1}),
        "highlighter": one_of(rng, ("true", "false")),
        "window-height": rng.integers(500, 700),
    }
    files = {
        ".local/share/gnome-sudoku/savefile": json.dumps(saved),
        ".config/glib-2.0/settings/keyfile": _settings("org/gnome/Sudoku", settings),
    }
    theme = weighted(rng, {"Adwaita": 3, "Adwaita:dark": 2})
    environment = {"GSETTINGS_BACKEND": "keyfile", "GTK_THEME": theme}
    return Launch(["gnome-sudoku"], files, environment, select="click 1 sleep 0.2 key Escape")  # It shuts the keypad.


def ksudoku(rng: Random, game: Game) -> Launch:
    index = [cell % SIDE * SIDE + cell // SIDE for cell in CELLS]  # It counts cells column by column.
    givens, solution = (
        "".join("_bcdefghij"[digits[cell]] for cell in index) for digits in (game.puzzle.givens, game.puzzle.solution)
    )
    events = [f'index="{index[cell]}" value="{digit}"' for cell, digit in enumerate(game.entries) if digit]
    for cell, digits in game.notes.items():
        markers = "".join("01"[digit in digits] for digit in range(1, SIDE + 1))
        events.append(f'index="{index[cell]}" markers="{markers}"')
    history = "".join(f"<simple-event {event}/>" for event in events)
    saved = (
        f'<ksudoku><game><puzzle><graph order="9" type="sudoku"/><values>{givens}</values>'
        f"<solution>{solution}</solution></puzzle><history>{history}</history></game></ksudoku>"
    )
    theme = one_of(rng, ("default", "abstraction", "ksudoku_scrible"))
    settings = _settings("Themes", {"theme": f"themes/{theme}.desktop"})
    settings += _settings("Options", {key: rng.random() < 0.7 for key in ("showHighlights", "showErrors")})
    command = ["ksudoku", "--qwindowgeometry", f"800x{rng.integers(480, 680)}", "game.xml"]
    files = {"game.xml": saved, ".config/ksudokurc": settings}
    return Launch(command, files, select="", largest_cell_px=30)  # A click would write a digit.


def flsudoku(rng: Random, game: Game) -> Launch:
    values: dict[str, object] = {"mute_sound": 1, "x": 40, "y": 40}
    for cell, digit in enumerate(game.digits):
        place = f"{cell // SIDE}.{cell % SIDE}"
        values |= {f"value{place}": game.puzzle.solution[cell], f"state{place}": digit}
        values[f"readonly{place}"] = int(game.puzzle.givens[cell] > 0)
        values |= {f"test{slot}{place}": note for slot, note in enumerate(game.notes.get(cell, []))}
    header = "; FLTK preferences file format 1.0\n; vendor: fltk.org\n; application: sudoku\n\n"
    files = {".fltk/fltk.org/sudoku.prefs": header + _settings(".", values, ":")}
    scheme = one_of(rng, ("none", "gtk+", "plastic", "gleam"))
    check = weighted(rng, {"key ctrl+c": 3, "": 2})  # It colours the clashes.
    return Launch(["flsudoku"], files, {"FLTK_SCHEME": scheme}, finish=check, largest_cell_px=36)


PROGRAMS: dict[str, Callable[[Random, Game], Launch]] = {
    "sgt-solo": solo,
    "gnome-sudoku": gnome_sudoku,
    "ksudoku": ksudoku,
    "flsudoku": flsudoku,
}
