"""Pages with marks drawn on them, and what is read from a page whose crossings are known."""

import cv2
import numpy as np

from edge.reading.rules_reading import read_rules
from edge.render.page import CELL, draw_page, page_crossings
from edge.vision.cells.read import read_cells
from edge.vision.markings.page import Markings

BLACK = (20, 20, 20)
WHITE = (255, 255, 255)
GREY = (190, 190, 190)


class Sheet:
    """A printed puzzle to draw on. Places are (x, y) in cells, from the grid's top left."""

    def __init__(self, givens, rules, entries=None):
        self.rules = rules
        self.image = draw_page(givens, rules, entries)
        self.crossings = page_crossings(rules.layout)

    def at(self, x, y):
        return tuple((self.crossings[0, 0] + np.array([x, y]) * CELL).round().astype(int).tolist())

    def line(self, places, colour=BLACK, width=2):
        cv2.polylines(self.image, [np.array([self.at(*place) for place in places])], False, colour, width, cv2.LINE_AA)

    def disc(self, place, radius, fill, outline=BLACK):
        cv2.circle(self.image, self.at(*place), round(radius * CELL), fill, -1, cv2.LINE_AA)
        cv2.circle(self.image, self.at(*place), round(radius * CELL), outline, 2, cv2.LINE_AA)

    def text(self, text, place, height, colour=BLACK):
        """Centred on the place."""
        scale = height * CELL / 22
        width = cv2.getTextSize(text, cv2.FONT_HERSHEY_DUPLEX, scale, 1)[0][0] / CELL
        start = self.at(place[0] - width / 2, place[1] + height / 2)
        cv2.putText(self.image, text, start, cv2.FONT_HERSHEY_DUPLEX, scale, colour, 1 + (height > 0.3), cv2.LINE_AA)

    def tint(self, cells, colour=GREY):
        """Behind whatever is printed there."""
        for cell in cells:
            y, x = divmod(cell, self.rules.layout.columns)
            (left, top), (right, bottom) = self.at(x, y), self.at(x + 1, y + 1)
            part = self.image[top:bottom, left:right]
            part[:] = part * (np.array(colour) / 255)

    def markings(self):
        gaps = self.rules.layout.gaps
        return Markings(self.image, read_cells(self.image, self.crossings, gaps=gaps), gaps)

    def read(self, thorough=True):
        return read_rules(self.markings(), self.rules.layout.symbols, thorough)
