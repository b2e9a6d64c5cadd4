"""Boards in HTML and CSS, drawn by Chromium many to a page."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
from playwright.sync_api import sync_playwright

from models.training.apps import typefaces
from models.training.apps.games import CELLS, SIDE, Game, chance_for, random_game
from models.training.apps.shots import Shot, Square
from models.training.apps.themes import random_theme
from models.training.chance import Random, one_of, weighted
from models.training.fonts import FontSet

SOURCE = "chromium"
BOARDS_ON_PAGE = 10
SLOT_PX = 900  # The side of the square in which a board stands.
MARGIN_PX = 45
QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update", "--no-first-run"]
PAGE = f"""<!doctype html><style>
body {{margin:0}}
section {{position:relative; width:{SLOT_PX}px; height:{SLOT_PX}px; font-variant-numeric:lining-nums}}
div {{position:absolute; display:grid; place-items:center; line-height:0}}
.cell {{--tint:#0000; background-image:linear-gradient(var(--tint) 0 0)}}
span {{text-box:trim-both cap alphabetic; line-height:1}}
</style>"""


def _classes(game: Game, cell: int, clashes: list[int]) -> str:
    digit, selected = game.digits[cell], game.selected
    holds = {
        "cell": True,
        "given": game.puzzle.givens[cell] > 0,
        "chequered": (cell // (3 * SIDE) + cell % SIDE // 3) % 2 == 1,
        "selected": cell == selected,
        "peer": selected is not None and cell in game.puzzle.rules.peers[selected],
        "equal": selected not in (None, cell) and digit > 0 and digit == game.digits[selected or 0],
        "clash": cell in clashes,
        "wrong": digit not in (0, game.puzzle.solution[cell]),
    }
    return " ".join(name for name, does in holds.items() if does)


def _div(left: float, top: float, width: float, height: float, style: str = "", kind: str = "", html: str = "") -> str:
    place = f"left:{left:.1f}px;top:{top:.1f}px;width:{width:.1f}px;height:{height:.1f}px"
    return f'<div class="{kind}" style="{place};{style}">{html}</div>'


def _cells(rng: Random, game: Game, pitch: int, inset: int) -> Iterator[str]:
    side = pitch - 2 * inset
    step = side * rng.uniform(0.28, 0.33)
    note_size = f"font-size:{step * rng.uniform(0.75, 1):.1f}px"
    notes_in_row = rng.random() < 0.2
    clashes = game.puzzle.rules.conflicts(game.digits)
    for cell in CELLS:
        html = f"<span>{game.digits[cell] or ''}</span>"
        for order, note in enumerate(game.notes.get(cell, [])):
            down, across = divmod(order if notes_in_row else note - 1, 3)
            left, top = (side / 2 + (each - 1.5) * step for each in (across, down))
            html += _div(left, top, step, step, note_size, "note", f"<span>{note}</span>")
        top, left = (MARGIN_PX + each * pitch + inset for each in divmod(cell, SIDE))
        yield _div(left, top, side, side, "", _classes(game, cell, clashes), html)


def _lines(places: range, pitch: int, width: int, colour: str) -> Iterator[str]:
    start, length = MARGIN_PX - width // 2, SIDE * pitch + width
    for place in places:
        yield _div(start + place * pitch, start, width, length, f"background:{colour}")
        yield _div(start, start + place * pitch, length, width, f"background:{colour}")


def _board(rng: Random, game: Game, name: str, pitch: int, fonts: FontSet) -> str:
    is_tiled = rng.random() < 0.2
    theme = random_theme(rng, is_tiled)
    css = "".join(
        f"@font-face{{font-family:{name};font-weight:{weight};src:url('{Path(path).as_uri()}')}}"
        for weight, path in typefaces.pick(rng, fonts).items()
    )
    size = pitch * rng.triangular(0.42, 0.66, 0.88) * (0.9 if is_tiled else 1)
    css += f"#{name}{{background:{theme.page};font-family:{name},'DejaVu Sans';font-size:{size:.1f}px}}"
    css += f"#{name} .cell{{border-radius:{is_tiled * rng.uniform(4, 24):.0f}%}}"
    css += "".join(f"#{name} {classes}{{{rule}}}" for classes, rule in theme.rules.items())
    parts = list(_cells(rng, game, pitch, is_tiled * round(pitch * rng.uniform(0.025, 0.06))))
    thin = weighted(rng, {1: 4, 2: pitch / 40})
    if not is_tiled:
        parts += _lines(range(SIDE + 1), pitch, thin, theme.thin_line)
    boxes = weighted(rng, {range(0, SIDE + 1, 3): 3, range(3, SIDE, 3): 1})
    parts += _lines(boxes, pitch, thin + one_of(rng, (0, 1, 1, 1, 2, pitch // 20)), theme.thick_line)
    return f'<style>{css}</style><section id="{name}">{"".join(parts)}</section>'


def shots(count: int, fonts: FontSet = "seen") -> Iterator[Shot]:
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        raise SystemExit("Chromium is missing: run `make apps`")
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        html, picture = Path(folder, "page.html"), Path(folder, "page.png")
        page = playwright.chromium.launch(executable_path=program, args=QUIET).new_page()
        page.set_viewport_size({"width": SLOT_PX, "height": SLOT_PX})
        for first in range(0, count, BOARDS_ON_PAGE):
            boards, text = [], PAGE
            for number in range(first, min(first + BOARDS_ON_PAGE, count)):
                rng = chance_for(SOURCE, number)
                game = random_game(rng)
                pitch = int(rng.integers(30, 45)) * weighted(rng, {1: 3, 2: 2})  # A phone's is drawn finer, and shrunk.
                boards.append((game, pitch))
                text += _board(rng, game, f"board{number}", pitch, fonts)
            html.write_text(text)
            page.goto(html.as_uri())
            page.evaluate("document.fonts.ready.then(() => {})")
            page.screenshot(path=picture, full_page=True)
            image = cv2.imread(str(picture))
            for slot, (game, pitch) in enumerate(boards):
                yield Shot(game, image, Square(MARGIN_PX, slot * SLOT_PX + MARGIN_PX, pitch))
