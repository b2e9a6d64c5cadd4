"""How a web or phone app marks the cells of a game, from independent choices."""

from dataclasses import dataclass

from models.training.chance import Random, one_of, weighted

# What sets givens apart from entries.
CUES = {"colour": 36, "colour weight": 16, "colour shade": 13, "shade": 14, "shade weight": 7, "weight": 7}
CUES |= {"colour shade weight": 7}


@dataclass(frozen=True)
class Theme:
    page: str  # A CSS colour, as are the next two.
    thin_line: str
    thick_line: str
    rules: dict[str, str]  # CSS declarations by a cell's classes. Later ones win.


def _hsl(hue: float, saturation: float, lightness: float, alpha: float = 1) -> str:
    return f"hsl({hue:.0f} {saturation:.0f}% {lightness:.0f}% / {alpha:.2f})"


def random_theme(rng: Random, is_tiled: bool) -> Theme:
    """A highlight is the variable `--tint`, which lies over the cell's own colour."""
    uniform = rng.uniform
    is_dark = rng.random() < 0.33
    cues = weighted(rng, CUES)
    hue = weighted(rng, {uniform(200, 230): 5, uniform(25, 50): 2, uniform(0, 360): 2})
    saturation = weighted(rng, {0: 4, uniform(5, 25): 3, uniform(25, 50): 2})
    accent = weighted(rng, {uniform(200, 230): 6, uniform(90, 190): 2, uniform(230, 300): 1, uniform(22, 45): 1})
    ground = uniform(4, 22) if is_dark else weighted(rng, {100: 3, uniform(90, 99): 2})

    def lightness(depth: float) -> float:
        """From the cells' at 0 to the furthest from it at 1."""
        return ground + depth * (100 * is_dark - ground)

    def neutral(depth: float) -> str:
        return _hsl(hue, saturation, lightness(depth))

    def tint(hue: float, alpha: float) -> str:
        return f"--tint:{_hsl(hue, uniform(55, 100), uniform(48, 60), alpha)};"

    strong, faint = neutral(uniform(0.76, 1)), neutral(uniform(0.48, 0.6))
    coloured = _hsl(accent, uniform(45, 100), uniform(58, 76) if is_dark else uniform(30, 42 + 14 * (accent > 200)))
    inks = {(strong, coloured): 15, (faint, coloured): 1.5, (faint, strong): 1, (coloured, strong): 0.6}
    inks[neutral(1), faint] = 1.5
    given, entry = weighted(rng, inks) if "colour" in cues else (strong, strong)
    rules = {".cell": f"background-color:{neutral(0)};color:{entry};", ".given": f"color:{given};"}
    rules[".note"] = f"color:var(--note,{one_of(rng, (faint, faint, entry))});font-weight:normal"
    if "weight" in cues:
        rules[".given"] += "font-weight:bold;"
    elif rng.random() < 0.3:
        rules[".cell"] += "font-weight:bold;"
    if "shade" in cues:
        depth = uniform(0.06, 0.22)
        shade = weighted(rng, {neutral(depth): 3, _hsl(hue, uniform(30, 80), lightness(depth)): 1})
        rules[".given"] += f"background-color:{shade};" + weighted(rng, {"": 7, "border-radius:50%;": is_tiled})
    elif rng.random() < 0.18:
        rules[".chequered"] = f"background-color:{neutral(uniform(0.04, 0.12))}"

    light = weighted(rng, {accent: 5, uniform(38, 56): 2.5, hue: 1})
    opaque = "" if cues == "shade" else weighted(rng, {"": 1, f"background-color:{neutral(0)};": 1})
    if rng.random() < 0.65:
        grey = f"--tint:{_hsl(hue, saturation, 50, uniform(0.1, 0.2))}"
        rules[".peer"] = weighted(rng, {tint(light, uniform(0.08, 0.22)): 3, grey: 1})
    if rng.random() < 0.65:
        filled = opaque + tint(weighted(rng, {light: 3, uniform(0, 360): 1}), uniform(0.22, 0.5))
        rules[".equal"] = weighted(rng, {filled: 7, f"color:{coloured}": int("shade" in cues)})
    rules[".selected"] = weighted(
        rng,
        {
            opaque + tint(light, uniform(0.25, 0.6)): 6,
            f"box-shadow:inset 0 0 0 {uniform(0.07, 0.16):.2f}em {_hsl(light, 85, 52)}": 2,
            f"--tint:{_hsl(accent, uniform(55, 90), uniform(32, 44))};color:white;--note:white": 1.3,
        },
    )
    red = f"color:{_hsl(uniform(-10, 6), uniform(65, 100), uniform(62, 72) if is_dark else uniform(40, 56))};"
    wash = tint(uniform(-10, 6), uniform(0.15, 0.35))
    dot = "background-image:radial-gradient(circle at 82% 82%,#f44 8%,#0000 10%),linear-gradient(var(--tint) 0 0)"
    rules |= one_of(
        rng,
        (
            {},
            {".wrong": red},
            {".wrong": red + wash},
            {".clash": red},
            {".clash": wash, ".wrong": red},
            {".clash": dot},
        ),
    )
    page = neutral(uniform(0.1, 0.3) if is_tiled else weighted(rng, {0: 3, uniform(0, 0.15): 2}))
    if is_tiled and "shade" in cues:
        page = neutral(one_of(rng, (0, 0.35, 0.7)))
    thick = weighted(rng, {neutral(uniform(0.4, 1)): 7, coloured: 1, "black": 1})
    return Theme(page, neutral(uniform(0.16, 0.45)), thick, rules)
