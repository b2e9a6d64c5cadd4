"""Many apps shade the givens' cells. A digit on the paper of the empty cells is then the player's.

The role network sees this too, but takes such a cell for a selected one when its digit is red.
"""

import numpy as np

from edge.vision.arrays import median
from edge.vision.types import Floats

SAME_LEVELS = 2.5  # Between two cells that a screen paints alike.
LEAST_SHADE_LEVELS = 8
LEAST_SHARE = 0.6  # Of the givens, and of the empty cells, that must have one paper. The rest may be highlighted.
SURE_GIVEN_ODDS = 2
UNSHADED_ODDS = -3  # Added to the log odds that a digit is a given.


def unshaded_odds(paper: Floats, odds: Floats, is_filled: Floats) -> Floats:
    """For each cell, from its paper's colour, the role network's odds, and whether it holds a symbol."""
    nothing = np.zeros_like(odds)
    is_given = is_filled & (odds > SURE_GIVEN_ODDS)
    if is_filled.all() or not is_given.any():
        return nothing
    bare, shade = median(paper[~is_filled]), median(paper[is_given])
    if abs(bare - shade).max() < LEAST_SHADE_LEVELS:
        return nothing
    is_bare, is_shaded = (abs(paper - colour).max(axis=1) < SAME_LEVELS for colour in (bare, shade))
    is_plain = min(is_bare[~is_filled].mean(), is_shaded[is_given].mean()) > LEAST_SHARE
    if not is_plain or (is_bare & is_given).any() or (is_shaded & ~is_filled).any():
        return nothing
    return np.where(is_bare & is_filled, np.float32(UNSHADED_ODDS), nothing)
