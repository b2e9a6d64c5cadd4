"""The short film of the demo and the README: the last few cells of a game, with a slip that is put right."""

from collections.abc import Iterator

import numpy as np

from edge.puzzle.generator import generate
from edge.render.film.paper import PENS, Printed, printed_paper
from edge.render.film.player import Player
from edge.render.film.stage import Shot

SEED = 3
CELLS_LEFT = 6


def end_of_a_game(fps: float) -> Iterator[Shot]:
    """About twenty seconds."""
    random = np.random.default_rng(SEED)
    made = generate("classic", SEED, "easy")
    paper = printed_paper(Printed(made.rules, made.givens, made.solution), PENS["blue"], random)
    open_places = random.permutation([place for place, given in enumerate(made.givens) if not given]).tolist()
    for place in open_places[CELLS_LEFT:]:
        paper.write(place, made.solution[place])
    slip, *others = sorted(open_places[:CELLS_LEFT])
    player = Player(paper, random, fps)
    yield from player.wait(2)
    yield from player.write(slip, made.solution[slip] % 9 + 1)
    for place in others[:3]:
        yield from player.write(place, made.solution[place])
        yield from player.wait(0.7)
    yield from player.lean_back(2)
    yield from player.mend(slip, by_crossing_out=False)
    for place in others[3:]:
        yield from player.write(place, made.solution[place])
        yield from player.wait(0.7)
    yield from player.lean_back(4)
