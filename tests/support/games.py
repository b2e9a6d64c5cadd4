"""Games as values, for tests that need one without a daemon."""

from datetime import UTC, datetime

from edge.daemon.core.paper import seen_in_grid
from edge.games.game import Game
from edge.games.journal import Cover, Step

NOON = datetime(2026, 3, 2, 12, tzinfo=UTC)


def new_game(grid, game_id="game"):
    """The game that this solved grid starts, with its entries as the ink."""
    return Game.folded(Cover(id=game_id, revision=1, corners=grid.corners), [seen_in_grid(grid).first_step()])


def tapped(game, places, seconds_each=5, time=NOON):
    """The game after a right tap in each place."""
    for number, place in enumerate(places):
        step = Step(source="tap", entries={place: game.board.solution[place]})
        game = game.played(step, (game.running_since or 0) + seconds_each * bool(number), time)
    return game
