"""The coach: what to tell a player who is stuck, and how much of it. The reasoning is in `edge.puzzle.techniques`."""

from edge.puzzle.hints.coach import hint_key, next_hint
from edge.puzzle.hints.stages import at_slide, at_stage

__all__ = ["at_slide", "at_stage", "hint_key", "next_hint"]
