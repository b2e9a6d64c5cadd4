"""The numbers by which the finder judges, each with its reason. Those of the line fit are in `snapping.py`."""

MOST_GRIDS = 30
MOST_OUTSIDE = 2  # Cells that may lie out of the picture in a grid that counts as whole.

# Wide views. Their sizes are the pixels of a square of the same area.
WIDE_PX = 138  # The first. It is also the live view's glimpse, and the most that takes under 25 million multiply-adds.
SMALL_GRID_PX = 55  # Beside a grid that is this small in it, or where it shows none, a second is taken.
SECOND_SHRINK = 3.5  # That gives the smallest legible grid some 35 pixels,
SECOND_PX = (256, 448)  # within these sizes.
SMALLEST_CELL_PX = 5  # In the picture. Nothing can be read in a smaller one.
LEAST_CORE_SITES = 4  # A patch has at least so many,
LEAST_CORE_LOGIT = 0.5  # and this is their least mean.
MOST_MISSES = 6  # Patches of one wide view that prove to hold no grid.
PLAIN_PITCH_SITES = 2.2  # The network knows the places within cells of this size, or larger.

# Close views, and the numbering of any view.
MOST_LOOKS = 4  # At one grid. Each is squared up by what the last one showed.
SETTLED_CELLS = 1.2  # If no corner was further than this from where it was expected, there is no other look.
SURE_LOGIT = 4.0  # No site counts for more than this, for or against.
CLEAR_LOGIT = 1.0  # A cell with less may be a sliver at the picture's edge.
CELL_COST = 0.03  # For each of its cells, in logits: a grid that goes out of view is no larger than it must be.
SIDES = {9: 0} | dict.fromkeys((4, 6, 12, 16, 21), 12) | dict.fromkeys((8, 10), 25)
SIDES |= dict.fromkeys((5, 7), 25) | dict.fromkeys((11, 13, 14, 15), 45)
"""The cells along a grid's side, and what each costs: the rarer, the more. 21 is a samurai. A clear cell earns 8."""
OUT_OF_VIEW_COST = 6  # For a grid that goes beyond what is seen, so that a 6 x 6 that fills the picture is no 9 x 9.
BOXES_OF = {4: 16, 8: 16, 7: 21}  # A grid of the first side may be just the boxes, or half boxes, of the second.
BOXES_ALONG = {16: 4, 21: 7}  # For each of those large sides, its boxes along it.
AFAR_CELLS = 5  # A patch of more cells a side, which no count fits, may be a faint 16 x 16.
LEAST_AGREEMENT = 0.5  # Between the places that the network gives and those of one smooth sheet; at best it is 1.
GOOD_AGREEMENT = 0.8  # With less, the cells may be uneven, or too faint to follow.
PLAIN_AGREEMENT = 0.88  # With less, or for another size than 9 x 9, the first look is not the last.
LEAST_SCORE = 0.2  # Of a whole grid's extent; at best it is 1.
SURE_SCORE = 0.65  # With less, lines that run on make the grid a part, however far the picture goes.
MOST_LEFT_OVER = 0.3  # Of the core. With more of it beyond the lattice's own, that is a part of something larger.
BOX_GAPS = (0, 1 / 4, 1 / 3, 1 / 2, 2 / 3, 1)  # In cells. In a terminal, the rule between boxes takes a character.
MOST_OVERLAP = 0.18  # Of the smaller of two grids.

# The line fit. Support is the share of the inner lines that is seen.
LEAST_SUPPORT = 0.55  # With less, the network's crossings stay, and the grid must show symbols to count.
GOOD_SUPPORT = 0.9  # With less, a typed grid's digits say where its cells are; and a grid needs symbols or borders.
MOST_PULL_CELLS = 0.3  # A fit that moves a crossing further has caught on something else.
STRAIGHT_CELLS = 0.03  # A screenshot's lines are made straight if most crossings are this near to that.
BORDER_SLACK_CELLS = 0.08  # Its border has caught on a frame if it is further from where the other lines have it.
RUNS_ON_SHARE = 0.55  # Of a line's depth. With so much of it beyond the border, it runs on.
STUB_CELLS = (0.09, 1.3)  # It counts where the picture ends this far beyond. With more in view, the network decides.
