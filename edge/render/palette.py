"""The colours of what is drawn on a puzzle."""

from edge.render.lettering import Colour

GREEN: Colour = (72, 140, 0)
RED: Colour = (40, 35, 220)
AMBER: Colour = (0, 130, 225)
VIOLET: Colour = (200, 55, 130)
BLUE: Colour = (215, 110, 20)
YELLOW: Colour = (0, 215, 255)
INK: Colour = (20, 20, 20)
WHITE: Colour = (255, 255, 255)
STATUS_COLOURS = {"solved": GREEN, "invalid": RED, "error": RED}  # Anything else is AMBER.
