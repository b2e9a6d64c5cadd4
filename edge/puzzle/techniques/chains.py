"""Chains: each link follows from the one before it alone. A true candidate makes its rivals false, and a false one
makes the other of an either-or true."""

from abc import abstractmethod
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from edge.puzzle.techniques.base import Deduction, Technique, chain_order, length_surcharge
from edge.puzzle.techniques.position import Position
from edge.puzzle.techniques.tables import Candidates, Demand, members, union
from edge.puzzle.techniques.words import Words


class Link(NamedTuple):
    """An either-or, read one way."""

    false: int
    true: int
    demand: Demand


Links = dict[int, list[Link]]
"""The links that start from each candidate."""


def _links(either_or: list[tuple[Demand, Candidates]]) -> Links:
    links: Links = {}
    for demand, left in either_or:
        first, second = members(left)
        links.setdefault(first, []).append(Link(first, second, demand))
        links.setdefault(second, []).append(Link(second, first, demand))
    return links


def _consequences(position: Position, start: int, links: Links, starts: Candidates) -> Iterator[tuple[int, list[Link]]]:
    """Each candidate that is true if `start` is, with the links that lead to it. The nearest come first."""
    queue: list[tuple[int, list[Link]]] = [(start, [])]
    known = {start}
    for true, way in queue:
        yield true, way
        fallen = position.tables.rivals(true) & starts
        starts ^= fallen
        for false in members(fallen):
            for link in links[false]:
                if link.true not in known:
                    known.add(link.true)
                    queue.append((link.true, [*way, link]))


def _pattern(way: list[Link]) -> Candidates:
    return union(1 << link.false | 1 << link.true for link in way)


def _needs(position: Position, way: list[Link]) -> Candidates:
    return position.absent(union(link.demand.candidates for link in way))


def _link(link: Link, words: Words) -> tuple[str, str]:
    words.arrow(link.false, link.true)
    return words.is_false(link.false), words.forced(link.true, link.demand)


def _told(true: int, way: list[Link], words: Words) -> Iterator[str]:
    """The links that follow from a true candidate."""
    for link in way:
        words.arrow(true, link.false, dashed=True)
        yield "Then {}, so {}.".format(*_link(link, words))
        true = link.true


class Chain(Technique):
    """One end or the other of the chain is true, so a rival of both is false."""

    is_chain = True

    @abstractmethod
    def uses(self, demand: Demand) -> bool:
        """Whether this either-or may be a link."""

    def reach(self, position: Position, suspect: int) -> Candidates:
        """The candidates that the chain may pass through."""
        return position.open

    def find(self, position: Position) -> Iterator[Deduction]:
        links = _links([(demand, left) for demand, left in position.either_or if self.uses(demand)])
        starts = union(1 << candidate for candidate in links)
        found: list[Deduction] = []
        for suspect in position.suspects:
            position.effort.check_time()
            rivals = position.tables.rivals(suspect)
            for true, way in _consequences(position, suspect, links, starts & self.reach(position, suspect)):
                if found and length_surcharge(2 * len(way) + 2) > found[-1].surcharge:
                    break
                if rivals >> true & 1:
                    found.append(self._deduction(position, way))
                    break
        return iter(sorted(found, key=lambda chain: chain_order(chain, position)))

    def _deduction(self, position: Position, way: list[Link]) -> Deduction:
        removes = position.open & position.tables.seen_by_all(1 << way[0].false | 1 << way[-1].true)
        surcharge = length_surcharge(2 * len(way) + 2)
        reason = partial(self._reason, way)
        return Deduction(self, reason, _pattern(way), _needs(position, way), removes, surcharge=surcharge)

    @staticmethod
    def _reason(way: list[Link], words: Words) -> Iterator[str]:
        first = way[0]
        yield "If {}, then {}.".format(*_link(first, words))
        yield from _told(first.true, way[1:], words)
        if first.false == way[-1].true:
            yield "So it is that in any case."
        else:
            yield f"So either {words.is_true(first.false)}, or {words.is_true(way[-1].true)}."


class XChain(Chain):
    name = "x_chain"
    idea = "an X-chain: follow one digit from place to place, wherever it has only two"
    rating = 6.6

    def uses(self, demand: Demand) -> bool:
        return demand.house is not None

    def reach(self, position: Position, suspect: int) -> Candidates:
        return position.tables.of_digit(position.tables.digit(suspect))


class XYChain(Chain):
    name = "xy_chain"
    idea = "an XY-chain: follow cells that have two digits left, each deciding the next"
    rating = 6.6

    def uses(self, demand: Demand) -> bool:
        return demand.house is None


class AlternatingChain(Chain):
    name = "alternating_chain"
    idea = "a chain through cells with two digits left and digits with two places left, each deciding the next"
    rating = 7.0

    def uses(self, demand: Demand) -> bool:
        return True


class BranchingChains(Technique):
    """Chains from one candidate rule out every digit of a cell, or every place of a digit in a house."""

    name = "forcing_chains"
    idea = "forcing chains: a candidate from which separate chains rule out all that a cell or a digit has left"
    rating = 8.0
    is_chain = True

    def find(self, position: Position) -> Iterator[Deduction]:
        links = _links(position.either_or)
        starts = union(1 << candidate for candidate in links)
        found = []
        for suspect in position.suspects:
            position.effort.check_time()
            if deduction := self._refute(position, suspect, _consequences(position, suspect, links, starts)):
                found.append(deduction)
        return iter(sorted(found, key=lambda chains: chain_order(chains, position)))

    def _refute(self, position: Position, suspect: int, results: Iterator[tuple[int, list[Link]]]) -> Deduction | None:
        tables = position.tables
        possible = position.possible
        ways: dict[int, list[Link]] = {}
        for true, way in results:
            fallen = tables.rivals(true) & possible
            possible ^= fallen
            ways.update(dict.fromkeys(members(fallen), way))
            for demand in (demand for false in members(fallen) for demand in tables.demands_of(false)):
                if not demand.candidates & possible:
                    branches = {false: ways[false] for false in members(demand.candidates & position.open)}
                    every_link = [link for branch in branches.values() for link in branch]
                    pattern = _pattern(every_link) | demand.candidates & position.open
                    needs = _needs(position, every_link) | position.absent(demand.candidates)
                    surcharge = length_surcharge(2 * (len(every_link) + len(branches)))
                    reason = partial(self._reason, suspect, branches, demand)
                    return Deduction(self, reason, pattern, needs, 1 << suspect, surcharge=surcharge)
        return None

    @staticmethod
    def _reason(suspect: int, branches: dict[int, list[Link]], demand: Demand, words: Words) -> Iterator[str]:
        yield f"Suppose that {words.is_true(suspect)}."
        told: list[Link] = []
        for false, way in branches.items():
            trues = [suspect, *(link.true for link in way)]
            known = sum(link in told for link in way)  # Branches share their first links.
            yield from _told(trues[known], way[known:], words)
            words.arrow(trues[-1], false, dashed=True)
            yield f"So {words.is_false(false)}."
            told += way
        yield f"Now {words.emptied(demand)}, which cannot be."
