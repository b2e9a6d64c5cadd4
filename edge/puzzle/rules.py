"""What makes a grid right: a layout, its houses, and any number of constraints."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b

from edge.contract.grid import Shape
from edge.puzzle.constraints.base import Constraint
from edge.puzzle.constraints.cages import Cage
from edge.puzzle.houses import Box, House, Role
from edge.puzzle.layout import Digits, Layout

__all__ = ["Box", "Cage", "Constraint", "House", "Rules"]


@dataclass(frozen=True, eq=False)
class Rules:
    """`edge.puzzle.variants` builds and checks them. Two are equal if they have the same `id`."""

    kind: str  # Only for telling people: nothing decides by it.
    layout: Layout
    houses: tuple[House, ...]  # Those that the constraints add are put in here too.
    constraints: tuple[Constraint, ...] = ()
    box: Box | None = None  # None where the regions are irregular.

    def __post_init__(self) -> None:
        houses = {frozenset(house.cells): house for each in self.constraints for house in each.houses(self)}
        added = [house for cells, house in houses.items() if all(cells != set(own.cells) for own in self.own_houses)]
        object.__setattr__(self, "houses", (*self.own_houses, *added))

    @cached_property
    def id(self) -> str:
        """The same for the same rules, in whatever order they were listed, and in every process."""
        layout = self.layout
        houses = sorted((house.role, sorted(house.cells)) for house in self.own_houses)
        constraints = sorted((each.rule, each.cells, each.values) for each in self.constraints)
        content = (layout.rows, layout.columns, layout.symbols, self.box, houses, constraints)
        return blake2b(repr(content).encode(), digest_size=12).hexdigest()

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Rules) and self.id == other.id)

    def __hash__(self) -> int:
        return hash(self.id)

    @cached_property
    def own_houses(self) -> tuple[House, ...]:
        """Those that no constraint added, which are the wire's `houses`."""
        return tuple(house for house in self.houses if house.role != "added")

    def houses_of_role(self, role: Role) -> list[House]:
        return [house for house in self.houses if house.role == role]

    @cached_property
    def cages(self) -> tuple[Cage, ...]:
        """The constraints that are the wire's `cages`."""
        return tuple(each for each in self.constraints if isinstance(each, Cage))

    @cached_property
    def parts(self) -> tuple[Constraint, ...]:
        """The constraints as they narrow candidates: a rule of the whole grid is split into its pairs of cells."""
        return tuple(part for each in self.constraints for part in each.parts(self))

    @cached_property
    def regions(self) -> Digits:
        """Each cell's box or region, numbered from 1 in order of first appearance."""
        numbers = [0] * self.layout.places
        for number, house in enumerate(self.houses_of_role("region"), 1):
            for cell in house.cells:
                numbers[cell] = number
        return tuple(numbers)

    @cached_property
    def groups(self) -> list[tuple[int, ...]]:
        """Every set of cells that holds no digit twice: the houses, and cages, knight's moves and the like."""
        return [house.cells for house in self.houses] + [
            group for each in self.constraints for group in each.groups(self)
        ]

    @cached_property
    def peers(self) -> tuple[frozenset[int], ...]:
        """For each cell, those that may not hold the same digit."""
        shared: list[set[int]] = [set() for _ in range(self.layout.places)]
        for cells in self.groups:
            for cell in cells:
                shared[cell].update(cells)
        return tuple(frozenset(others - {cell}) for cell, others in enumerate(shared))

    @property
    def allows_uniqueness(self) -> bool:
        """Whether a coach may argue from the puzzle's having only one solution."""
        return all(each.allows_uniqueness for each in self.constraints)

    @property
    def statements(self) -> list[str]:
        """A sentence for each rule beside the houses."""
        sentences = list(dict.fromkeys(each.words(self) for each in self.constraints))
        return [*sentences, self.layout.counting] if self.layout.counting and self.parts else sentences

    def shapes(self) -> list[Shape]:
        """What to draw for the constraints, in order."""
        return [shape for each in self.constraints for shape in each.shapes(self)]

    def conflicts(self, digits: Digits) -> list[int]:
        """The cells whose digit stands twice where it may not, or breaks a constraint."""
        clashing: set[int] = set()
        for cells in self.groups:
            held = [digits[cell] for cell in cells if digits[cell]]
            if len(set(held)) < len(held):
                clashing.update(cell for cell in cells if held.count(digits[cell]) > 1)
        for part in self.parts:
            clashing.update(part.broken_by(digits, self))
        return sorted(clashing)
