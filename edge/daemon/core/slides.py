"""Which part of a hint the screen shows. A game knows its stage; a stage may have several slides, a press apart."""

import msgspec

from edge.contract.hint import STAGES, Slide
from edge.contract.messages import HintCommand
from edge.daemon.core.effects import Effects
from edge.daemon.core.hints import Hints
from edge.games.game import Game
from edge.mqtt.commands import Command

UNASKED_STAGE = STAGES - 1  # With no button to ask with, the screen tells all but the digit.
MANY_SLIDES = 8  # With more than this still to come in a stage, a hold skips them. A killer can have forty.


class Slides:
    def __init__(self, hints: Hints) -> None:
        self._hints = hints
        self._turned_to: tuple[str, Slide] | None = None  # A game's id, and the slide that the button last turned to.

    def prepare(self, game: Game) -> Effects:
        yield from self._hints.prepare(game)

    def current(self, game: Game) -> Slide | None:
        return next(iter(self._remaining(game)), None)

    def has_more_in_stage(self, game: Game) -> bool:
        return len(self._remaining(game)) > 1

    def is_long(self, game: Game) -> bool:
        return len(self._remaining(game)) > MANY_SLIDES

    def is_at_the_end(self, game: Game) -> bool:
        hint = self._hints.at_stage(game, game.hint_stage)
        return hint is not None and hint.stage >= hint.stages and not self.has_more_in_stage(game)

    def unturned(self, game: Game, is_unasked: bool) -> tuple[Slide, ...]:
        """For a screen with no button: all the slides of the stage."""
        hint = self._hints.at_stage(game, max(game.hint_stage, UNASKED_STAGE if is_unasked else 0))
        return tuple(hint.slides) if hint else ()

    def turn(self, game: Game, by_stage: bool, now: float) -> Effects:
        """To the next slide, or with `by_stage` the next stage. The stage is published either way. Raises Refusal."""
        if self.has_more_in_stage(game) and not by_stage:
            self._turned_to = game.id, self._remaining(game)[1]
            asked = HintCommand(game=game.id, stage=game.hint_stage)
        else:
            self._turned_to = self._turned_to if self.is_at_the_end(game) else None
            asked = HintCommand(game=game.id, stage="next")
        yield from self._hints.ask(Command("hint", None, msgspec.json.encode(asked)), now)

    def _remaining(self, game: Game) -> list[Slide]:
        """The slide on the screen, and those after it in its stage."""
        slides = list(self.unturned(game, is_unasked=False))
        game_id, turned_to = self._turned_to or (None, None)
        return slides[slides.index(turned_to) :] if game_id == game.id and turned_to in slides else slides
