"""What must hold of games over random mixes of looks, taps, corrections, undos, copies and restarts."""

import pytest

from edge.contract.grid import Cell
from edge.puzzle.layout import with_digits
from tests.support.players import Players
from tests.support.puzzles import generated, known_grid

PUZZLE = generated(size=6, level="medium")


@pytest.mark.parametrize("seed", range(4))
def test_three_people_play_their_copies(device, seed):
    def show(paper, hidden, unsure):
        """The reader takes the solution's digit for an unclear one, and makes something up for a hidden one."""
        guesses = [(place, PUZZLE.solution[place]) for place in (*hidden, *unsure)]
        entries = with_digits(PUZZLE.rules.layout.blank, [*paper.items(), *guesses])
        doubtful, unseen = ([Cell.at(place, 6) for place in sorted(places)] for places in ({*hidden, *unsure}, hidden))
        device.see(known_grid(PUZZLE, entries=entries, doubtful=doubtful, unseen=unseen))
        return device.last("result")

    device.show = show
    device.send("reveal/set", "check")
    Players(device, PUZZLE, seed).play(steps=40)
    assert not device.heard("error")
