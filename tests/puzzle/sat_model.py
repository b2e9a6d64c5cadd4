"""Each rule written a second time, as plainly as can be, and a SAT solver over that. It shares no logic with ours."""

from functools import cache
from itertools import combinations, groupby, pairwise, permutations, product

from pysat.solvers import Solver


@cache
def pairs_apart(layout, distances):
    """By so many rows and columns."""
    side = layout.columns
    pairs = combinations(layout.cells, 2)
    return [(a, b) for a, b in pairs if (abs(a // side - b // side), abs(a % side - b % side)) in distances]


def conditions(constraint, constraints, rules):
    """Pairs of some cells and a test of their digits."""
    size, side = rules.layout.size, rules.layout.columns
    cells, values = constraint.cells, constraint.values

    def apart(*distances):
        return pairs_apart(rules.layout, distances)

    def marked(*names):
        return [set(each.cells) for each in constraints if each.rule in names]

    def unmarked(test, *names):
        excused = marked(*names)
        return [(pair, test) for pair in apart((0, 1), (1, 0)) if set(pair) not in excused]

    def differ(group):
        return [(pair, lambda a, b: a != b) for pair in combinations(group, 2)]

    def along(test):
        return [(pair, test) for pair in pairwise(cells)]

    def around(test):
        pairs = [pair for pair in apart((0, 1), (1, 0)) if cells[0] in pair]
        others = [sum(pair) - cells[0] for pair in pairs]
        return [((cells[0], other), test) for other in others if {other} not in marked(constraint.rule)]

    def is_sandwich(*digits):
        start, end = sorted((digits.index(1), digits.index(size)))
        return sum(digits[start + 1 : end]) == values[0]

    def has_equal_pieces(*digits):
        pieces = groupby(zip(cells, digits, strict=True), lambda pair: rules.regions[pair[0]])
        return len({sum(digit for _, digit in piece) for _, piece in pieces}) == 1

    def disjoint():
        height, width = rules.box
        groups = product(range(height), range(width))
        places = {cell: (cell // side % height, cell % side % width) for cell in rules.layout.cells}
        return [each for group in groups for each in differ([cell for cell in places if places[cell] == group])]

    ratios = values or (2,)
    return {
        "thermometer": lambda: along(lambda a, b: a < b),
        "inequality": lambda: along(lambda a, b: a < b),
        "arrow": lambda: [(cells, lambda circle, *shaft: circle == sum(shaft))],
        "two-digit-arrow": lambda: [(cells, lambda tens, units, *shaft: 10 * tens + units == sum(shaft))],
        "white-dot": lambda: along(lambda a, b: abs(a - b) == (values or (1,))[0]),
        "black-dot": lambda: along(lambda a, b: ratios[0] in (a / b, b / a)),
        "consecutive-bar": lambda: along(lambda a, b: abs(a - b) == 1),
        "xv": lambda: along(lambda a, b: a + b == values[0]),
        "non-consecutive": lambda: unmarked(lambda a, b: abs(a - b) != 1),
        "all-white-dots": lambda: unmarked(lambda a, b: abs(a - b) != 1, "white-dot", "black-dot"),
        "all-black-dots": lambda: unmarked(lambda a, b: not {a / b, b / a} & set(ratios), "white-dot", "black-dot"),
        "all-bars": lambda: unmarked(lambda a, b: abs(a - b) != 1, "consecutive-bar"),
        "all-xv": lambda: unmarked(lambda a, b: a + b not in (5, 10), "xv"),
        "odd": lambda: [(cells, lambda a: a % 2)],
        "even": lambda: [(cells, lambda a: not a % 2)],
        "minimum": lambda: around(lambda a, b: a < b),
        "maximum": lambda: around(lambda a, b: a > b),
        "quadruple": lambda: [(cells, lambda *four: all(four.count(each) >= values.count(each) for each in values))],
        "german-whispers": lambda: along(lambda a, b: abs(a - b) >= (values[0] if values else size / 2)),
        "renban": lambda: [*differ(cells), (cells, lambda *line: max(line) - min(line) == len(line) - 1)],
        "palindrome": lambda: [(cells, lambda *line: line == line[::-1])],
        "between-line": lambda: [
            ((cells[0], inner, cells[-1]), lambda a, b, c: a < b < c or a > b > c) for inner in cells[1:-1]
        ],
        "region-sum-line": lambda: [(cells, has_equal_pieces)],
        "sandwich": lambda: [(cells, is_sandwich)],
        "little-killer": lambda: [(cells, lambda *line: sum(line) == values[0])],
        "cage": lambda: [*differ(cells), (cells, lambda *held: sum(held) == values[0])],
        "cage-without-sum": lambda: differ(cells),
        "extra-region": lambda: differ(cells),
        "falling-diagonal": lambda: differ(range(0, side * side, side + 1)),
        "rising-diagonal": lambda: differ(range(side - 1, side * side - 1, side - 1)),
        "disjoint-groups": disjoint,
        "anti-knight": lambda: [each for pair in apart((1, 2), (2, 1)) for each in differ(pair)],
        "anti-king": lambda: [each for pair in apart((1, 1)) for each in differ(pair)],
    }[constraint.rule]()


def are_kept(constraints, plain, digits, among=None):
    every = (condition for each in constraints for condition in conditions(each, among or constraints, plain))
    return all(test(*(digits[cell] for cell in cells)) for cells, test in every)


def first_two_solutions(givens, plain, constraints):
    """`plain` has the rows, columns and regions."""
    size = plain.layout.size
    digits = range(1, size + 1)
    houses = [house.cells for house in plain.houses]

    def holds(cell, digit):
        return cell * size + digit

    choices = [[holds(cell, digit) for digit in digits] for cell in plain.layout.cells]
    choices += [[holds(cell, digit) for cell in house] for house in houses for digit in digits]
    clauses = choices + [[-one, -other] for choice in choices for one, other in combinations(choice, 2)]
    clauses += [[holds(cell, digit)] for cell, digit in enumerate(givens) if digit]
    for constraint in constraints:
        for cells, test in conditions(constraint, constraints, plain):
            ways = permutations(digits) if cells in houses else product(digits, repeat=len(cells))
            clauses += [[-each for each in map(holds, cells, way)] for way in ways if not test(*way)]
    found = []
    with Solver(name="minisat22", bootstrap_with=clauses) as solver:
        while len(found) < 2 and solver.solve():
            true = {literal for literal in solver.get_model() if literal > 0}
            held = {cell: digit for cell in plain.layout.cells for digit in digits if holds(cell, digit) in true}
            found.append(tuple(held.get(place, 0) for place in range(len(givens))))
            solver.add_clause([-holds(cell, digit) for cell, digit in held.items()])
    return found
