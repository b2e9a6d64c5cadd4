"""What the outputs of the two markings models mean."""

from enum import IntEnum


class Mark(IntEnum):
    """The marks model gives the log odds of each of these at each *site*.

    Sites lie half a cell apart, from half a cell outside the grid: in cells, on segments, and on crossings.
    """

    CAGE_LINE = 0  # A dashed, dotted or inset line along a segment.
    DOT = 1  # On a segment or a crossing.
    SIGN = 2  # Greater than, on a segment.
    BAR = 3
    LETTER = 4  # X or V, on a segment. A V that points across its segment is a SIGN, which looks the same.
    LINE = 5  # Running from one cell to the next, over a segment or a crossing.
    CIRCLE = 6  # In a cell, as are the next three.
    SQUARE = 7
    ARROWHEAD = 8
    SPLIT = 9  # A kakuro's clue cell.
    CLUE = 10  # A number outside the grid, in line with a row or a column.
    # The rest say which known mark one of the above is. A dot with a number in it, say, is a DOT and none of these.
    WHITE_DOT = 11
    BLACK_DOT = 12  # Or any other filled one.
    X = 13
    V = 14
    POINTS_UP = 15
    POINTS_LEFT = 16
    POINTS_DOWN = 17
    POINTS_RIGHT = 18
    FALLING = 19  # A line over a crossing, from the top left.
    RISING = 20
    BULB = 21
    RING = 22  # A hollow circle.
    ODD = 23  # A filled circle by itself.
    EVEN = 24  # A filled square.
    PILL = 25  # On the segment between the two cells of an arrow's two-digit number.
    SYMBOL = 26  # In a cell: a printed or written digit, which a mark may lie under or look like.


# Each in the order in which a quarter turn, anticlockwise, makes one into the next:
POINTINGS = slice(Mark.POINTS_UP, Mark.POINTS_RIGHT + 1)
SLANTS = slice(Mark.FALLING, Mark.RISING + 1)


class Corner(IntEnum):
    """What the top left corner of a cell holds."""

    NOTHING = 0
    SUM = 1
    OPERATION = 2  # A number with an arithmetic sign, as in a KenKen.


# The sums model gives a row of logits for each cell:
CORNER = slice(0, 3)
TENS = slice(3, 13)  # Supposing that there is a sum. A sum of one figure has 0 tens.
UNITS = slice(13, 23)
FIGURES = slice(TENS.start, UNITS.stop)
SUM_OUTPUTS = 23
