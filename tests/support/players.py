"""Several people play copies of one puzzle at random, and what must always hold is checked after every step.

It knows only what they wrote and tapped, and what the device said. It works with a Simulation and with a real daemon.
"""

import random
from dataclasses import dataclass, field

from edge.contract.grid import split_rows
from tests.support.simulation import open_places

FIRST_MARKS = 5


@dataclass
class Copy:
    """One sheet, and its owner."""

    paper: dict[int, int]  # The digit that is written in each place.
    game: str | None = None
    results: list[str] = field(default_factory=list)
    read: dict[int, str] = field(default_factory=dict)  # What the device last read there for sure.
    own: set[tuple[int, str]] = field(default_factory=set)  # All that was ever written or tapped.


class Players:
    """`device` has `ask(command, payload)`, `restart()` and `show(paper, hidden, unsure)`, which gives the result."""

    def __init__(self, device, puzzle, seed):
        self.device, self.puzzle, self.chance = device, puzzle, random.Random(seed)
        self.open = open_places(puzzle)
        self.columns = puzzle.rules.layout.columns
        start = self.chance.sample(self.open, 3 * FIRST_MARKS)
        self.copies = [Copy({place: puzzle.solution[place] for place in start[at::3]}) for at in range(3)]
        self.first_marks = set(start)  # These stay as they are, so that the copies can be told apart.

    def play(self, steps):
        for copy in self.copies:
            self.look(copy)
        acts = [self.look, self.write, self.write, self.tap, self.tap, self.mark, self.correct, self.undo, self.reopen]
        for _ in range(steps):
            copy = self.chance.choice(self.copies)
            others = [(other, self.board(other)) for other in self.copies if other is not copy]
            self.chance.choices([*acts, self.restart], [3] * len(acts) + [1])[0](copy)
            self.check(copy)
            assert all(self.board(other) == board for other, board in others), "one sheet changed another's game"
        assert len({copy.game for copy in self.copies}) == len(self.copies)

    def state(self, copy):
        return self.device.ask("game", {"game": copy.game})

    def board(self, copy):
        """For each place: its entry, its notes, and whether it is doubtful and a mistake."""
        game = self.state(copy)
        entries = split_rows(game["grid"]["entries"])
        notes = {self.place(cell): cell["symbols"] for cell in game["notes"]}
        doubtful, mistakes = (set(map(self.place, game["grid"][key])) for key in ("doubtful", "mistakes"))
        return {at: (entries[at], notes.get(at, []), at in doubtful, at in mistakes) for at in self.open}

    def check(self, copy):
        game, board = self.state(copy), self.board(copy)
        entries = {place: symbol for place, (symbol, *_) in board.items() if symbol != "."}
        assert entries.items() <= copy.own, "a digit that the player never wrote"
        wrong = {place for place, symbol in entries.items() if symbol != str(self.puzzle.solution[place])}
        assert wrong == {place for place, cell in board.items() if cell[3]}
        assert game["checked"] == len(entries) == len(self.open) - game["left"]
        assert game["unchecked"] == len(game["grid"]["doubtful"]) + len(game["unseen"])
        assert game["finished"] == (len(entries) == len(self.open) and not wrong)

    # What a person may do.

    def look(self, copy):
        free = [place for place in self.open if place not in self.first_marks]
        hidden = self.chance.sample(free, self.chance.choice([0, 0, 3]))
        unsure = [place for place in free if place in copy.paper and self.chance.random() < 0.15]
        before = copy.game and self.board(copy)
        result = self.device.show(copy.paper, hidden, unsure)
        game = self.device.ask("game", {"id": result["id"], "grid": 0})
        assert game["id"] == (copy.game or game["id"]), "the sheet lost its game"
        copy.game = game["id"]
        copy.results.append(result["id"])
        copy.own |= {(place, str(digit)) for place, digit in copy.paper.items()}
        grid, after = result["grids"][0], self.board(copy)
        entries, doubtful = split_rows(grid["entries"]), set(map(self.place, grid["doubtful"]))
        for place in self.open if before else ():
            if place in set(map(self.place, grid["unseen"])):
                assert after[place] == before[place], "a cell that could not be seen has changed"
            elif place in doubtful:
                assert after[place] == before[place] or after[place][2], "a doubt became a certainty"
            elif entries[place] == copy.read.get(place, ".") and not before[place][2]:
                assert after[place] == before[place], "unchanged ink outranked the player"
            assert after[place][1] == before[place][1], "a picture changed notes"
        copy.read |= {place: entries[place] for place in self.open if place not in doubtful}

    def write(self, copy):
        """Writes, overwrites or rubs out one cell, and shows the sheet until the device has seen that."""
        place = self.chance.choice([place for place in self.open if place not in self.first_marks])
        copy.paper[place] = self.digit(place)
        if self.chance.random() < 0.2:
            del copy.paper[place]
        for _ in range(4):
            self.look(copy)
            if copy.read.get(place) == str(copy.paper.get(place, ".")):
                return

    def tap(self, copy):
        cell = self.cell(copy, self.chance.choice(self.open))
        self.undoable(copy, lambda: self.device.ask("move", {"game": copy.game} | cell))

    def mark(self, copy):
        cells = [self.cell(copy, place) | {"as": "note"} for place in self.chance.sample(self.open, 3)]
        self.undoable(copy, lambda: self.device.ask("move", {"game": copy.game, "cells": cells}))

    def correct(self, copy):
        asked = {"id": self.state(copy)["result"], "cells": [self.cell(copy, self.chance.choice(self.open))]}
        asked["cells"][0]["as"] = "entry"
        self.undoable(copy, lambda: copy.results.append(self.device.ask("correct", asked)["id"]))

    def undo(self, copy):
        before = self.board(copy)
        if self.state(copy)["can_undo"]:
            self.device.ask("undo", {"game": copy.game})
            if self.chance.random() < 0.5:
                self.device.ask("redo", {"game": copy.game})
                assert self.board(copy) == before

    def reopen(self, copy):
        assert self.device.ask("game", {"id": self.chance.choice(copy.results), "grid": 0})["id"] == copy.game
        replayed = {place: (".", [], False, False) for place in self.open}
        for step in self.device.ask("journal", {"game": copy.game})["steps"]:
            for cell in step["cells"]:
                replayed[self.place(cell)] = (cell["symbol"], cell["notes"], cell["doubtful"], cell["mistake"])
        assert replayed == self.board(copy)

    def restart(self, copy):
        before = self.board(copy)
        self.device.restart()
        assert self.board(copy) == before

    def undoable(self, copy, act):
        before = self.board(copy)
        act()
        after = self.board(copy)
        if after != before:
            if self.chance.random() < 0.1:
                self.device.restart()
            for command, expected in (("undo", before), ("redo", after)):
                self.device.ask(command, {"game": copy.game})
                assert self.board(copy) == expected, f"{command} was not exact"

    def digit(self, place):
        right = self.puzzle.solution[place]
        return right if self.chance.random() < 0.7 else right % self.puzzle.rules.layout.size + 1

    def cell(self, copy, place):
        symbol = str(self.digit(place)) if self.chance.random() < 0.9 else "."
        copy.own.add((place, symbol))
        return {"row": place // self.columns + 1, "col": place % self.columns + 1, "symbol": symbol}

    def place(self, cell):
        return (cell["row"] - 1) * self.columns + cell["col"] - 1
