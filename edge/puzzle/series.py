"""Several puzzles from consecutive seeds, in the order of a booklet."""

import secrets
from collections.abc import Iterator, Sequence
from itertools import cycle, islice, product
from random import Random
from typing import cast

from edge.puzzle.difficulty import DIFFICULTIES, Difficulty
from edge.puzzle.generator import KINDS, Generated, generate
from edge.puzzle.layout import PuzzleError
from edge.puzzle.variants import VARIANTS, Plan
from edge.puzzle.variants.classic import Classic

_RANDOM_SEEDS = 1_000_000  # One picked at random is short enough to copy from a page.


def random_seed() -> int:
    return secrets.randbelow(_RANDOM_SEEDS)


def series(
    kinds: Sequence[str], levels: Sequence[str] | None, rising: bool, count: int, first_seed: int, plan: Plan
) -> Iterator[Generated]:
    """Kinds and levels take turns. With `rising`, each level has an equal share of the puzzles, the easiest first.

    Without `levels` all are easy, or they rise from the gentlest to hard. Raises PuzzleError.
    """
    levels = levels or (DIFFICULTIES[:-1] if rising else ["easy"])
    for noun, chosen, known in (("kind", kinds, list(KINDS)), ("difficulty", levels, DIFFICULTIES)):
        if unknown := [name for name in chosen if name not in known]:
            raise PuzzleError(f"the {noun} must be one of {', '.join(known)}, not {unknown[0][:20]!r}")
    for kind in kinds:  # A kind that lacks this size fails now, and not in the middle of a booklet.
        variant = VARIANTS.get(kind, Classic())  # The other kinds are marks on a classic.
        variant.rules_without_cages(variant.random_plan(plan, Random(0)))
    if rising:
        ladder = [level for level in DIFFICULTIES if level in levels]
        turns = [(ladder[place * len(ladder) // count], kinds[place % len(kinds)]) for place in range(count)]
    else:
        turns = list(islice(cycle(product(cast(Sequence[Difficulty], levels), kinds)), count))
    return (generate(kind, seed, level, plan) for seed, (level, kind) in enumerate(turns, first_seed))
