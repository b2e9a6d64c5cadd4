"""Searches the ways to read a page, likeliest first, and adds up the weight of each thing that the page may be.

It starts with all the readings of each casting, under each candidate's rules. Each step takes the heaviest set of
readings that is left (see `weights.py`) and solves its likeliest one. The solver's verdict holds for many more: a
unique solution stands whatever the cells that it did not need hold, a clash stands whatever all other cells hold, and
two solutions stand without the cells in which they differ. That part is weighed at once, and the rest of the set is
split up and put back. A clear page so takes one step.
"""

import heapq
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from itertools import count, product

import numpy as np

from edge.contract.grid import USUAL_SIZE
from edge.puzzle.layout import Digits, with_digits
from edge.puzzle.rules import Rules
from edge.puzzle.solver import DEFAULT_GUESSES, Outcome, solve
from edge.reading.chances import GIVEN_SHARE, Chances
from edge.reading.findings import Findings, Reading
from edge.reading.rules_reading import Candidate
from edge.reading.weights import agreeing_states, chances_of_no_clash, split, state_weights, total_weight
from edge.vision.types import Floats

# What a reading weighs, beside one with exactly one solution.
MISPRINT_WEIGHT = 0.73  # It has none. This is shared among all cells and digits, any of which may be the misprint.
AMBIGUOUS_WEIGHT = 0.05  # It has several: the setter left a given out.
UNTRIED_WEIGHT = 0.06  # It has not been solved: about one changed digit in twenty leaves another sound puzzle.
SECOND_FAULT = 0.2  # For each further given that contradicts the best solution. Another solution may explain it.
LONE_ENTRY_SETTLES = 0.3  # The chance that the first entry in such a puzzle leaves it one solution.
COINCIDENCE = 0.02  # The chance that a faulty puzzle has exactly one solution under rules that are not its own.
NEGLIGIBLE_SHARE = 3e-3  # The search ends when what is untried weighs this share of what is known.
NEGLIGIBLE_FAULT_SHARE = 0.04  # The same for a faulty puzzle, which is reported on less evidence than an answer.
MOST_EFFORT = 3000  # In guesses. Each solve counts as `STEP_EFFORT` more, and two more for each cage.
STEP_EFFORT = 25


class Search:
    """One grid's search. Sets of readings whose solution is not known are weighed by the best solution so far."""

    def __init__(self, castings: Sequence[Chances], candidates: Sequence[Candidate], covered: float = 0) -> None:
        """`covered` is the chance that part of the grid is hidden, and with it givens that a reading may lack."""
        self._candidates = candidates
        self._outcomes: dict[tuple[Digits, Rules], Outcome] = {}
        self._tables: dict[tuple[Chances, Digits | None], Floats] = {}
        self._effort = 0
        self._misprint_weight = MISPRINT_WEIGHT / max(castings[0].givens.size, USUAL_SIZE**3)
        self._covered = covered
        self._ambiguous_weight = max(AMBIGUOUS_WEIGHT, covered * GIVEN_SHARE)
        givens = castings[0].likeliest
        self.first = Reading(0, candidates[0], castings[0], givens, self._solve(givens, candidates[0].rules))
        """The likeliest by the picture alone."""
        self._priors = {each: each.weight for each in castings}
        if len(castings) > 1 and self.first.outcome.solution:
            self._discount_clashes()

    def _discount_clashes(self) -> None:
        """The role network has weighed the clashes that it saw, so no casting pays for them again as slips."""
        seen = tuple(self.first.casting.digits.argmax(axis=1).tolist())
        clashing = self.first.candidate.rules.conflicts(seen)
        for casting in self._priors:
            weights = self._weights(casting, self.first.outcome.solution)[clashing]
            self._priors[casting] /= total_weight(weights, np.ones(weights.shape, bool))

    def run(self) -> Findings:
        guide = self.first
        findings = self._explore(guide)
        while findings.best and _supersedes(findings.best, guide):
            guide = findings.best
            self._effort //= 2  # The new solution needs some effort of its own.
            findings = self._explore(guide)
        if guide.weight and not findings.weight_of("solved", guide.outcome.solution):
            findings.readings.append(guide)  # The search ended before it came upon this reading again.
        if best := findings.best:
            sound = findings.weight_of("solved", best.outcome.solution)
            weight = sound * self._ambiguous_weight * self._odds_of_resting_on_entries(best)
            findings.readings.append(replace(best, weight=weight, outcome=Outcome("ambiguous")))
        return findings

    def _odds_of_resting_on_entries(self, reading: Reading) -> float:
        """The odds that the solution is unique only with digits that are really the player's.

        Digits that look alike are misjudged together, so these odds do not add up over the cells. They are those of
        the least sure given that is needed, when the givens are taken from the surest down. Beside a cover,
        where a neat slip could stand in for a hidden given, they are trusted less: 1 in 100 counts as 1 in 10.
        """
        givens, played = reading.givens, reading.casting.entries.sum(axis=1)
        odds = (played / reading.casting.givens.sum(axis=1)) ** (1 - self._covered / 2)
        unsure = (np.array(givens) > 0) & (odds < 1) & (self._ambiguous_weight * odds > NEGLIGIBLE_SHARE)
        cells = sorted(np.flatnonzero(unsure).tolist(), key=odds.__getitem__)

        def is_enough(kept: int) -> bool:
            fewer = with_digits(givens, ((cell, 0) for cell in cells[kept:]))
            return self._solve(fewer, reading.candidate.rules).status == "solved"

        needed = bisect_left(range(len(cells)), True, key=is_enough)
        if not needed:
            return 0
        return float(odds[cells[needed - 1]]) * (1 if played.max() > 1 / 2 else LONE_ENTRY_SETTLES)

    def _explore(self, guide: Reading) -> Findings:
        """Stops early if the best solution is a new one, by which everything must be weighed again."""
        answer = guide.outcome.solution
        everything = np.ones(guide.casting.printed.shape, bool)
        prospects = {casting: self._prospects(casting, guide) for casting in self._priors}
        wholes = {
            casting: prior * total_weight(self._weights(casting, answer), everything)
            for casting, prior in self._priors.items()
        }
        numbers = count()
        heap = [
            (-candidate.chance * wholes[casting], next(numbers), candidate, casting, everything)
            for candidate, casting in product(self._candidates, wholes)
        ]
        heapq.heapify(heap)
        left = -sum(entry[0] for entry in heap)
        unlisted = max(1 - sum(each.chance for each in self._candidates), 0)
        findings = Findings(untried=UNTRIED_WEIGHT * unlisted * sum(wholes.values()))
        rivals: list[bool] = []  # Whether each set that was tried had another solution than the guide's.
        while heap and self._is_worth_more(findings, left):
            lightness, _, candidate, casting, readings = heapq.heappop(heap)
            left += lightness
            prior = candidate.chance * self._priors[casting]
            weights = prospects[casting] if candidate is guide.candidate else self._weights(casting, answer)
            givens = tuple((weights * readings).argmax(axis=1).tolist())
            outcome = self._solve(givens, candidate.rules)
            reading = Reading(prior, candidate, casting, givens, outcome)
            settled = self._settled(readings, reading)
            self._weigh(findings, settled, reading, guide)
            if answer:
                rivals.append(outcome.solution not in (None, answer))
            if outcome.solution and findings.best and _supersedes(findings.best, guide):
                break
            least = NEGLIGIBLE_SHARE**2 * findings.known / prior
            for weight, part in split(weights, readings, settled, least):
                heapq.heappush(heap, (-weight * prior, next(numbers), candidate, casting, part))
                left += weight * prior
        rival_rate = (1 + sum(rivals)) / (1 / UNTRIED_WEIGHT + len(rivals))
        findings.untried -= rival_rate * sum(entry[0] for entry in heap)
        return findings

    def _prospects(self, casting: Chances, guide: Reading) -> Floats:
        """The weights by which untried readings count. One that repeats a sure given can be only a misprint."""
        weights = self._weights(casting, guide.outcome.solution)
        if not guide.outcome.solution:
            return weights
        no_clash = chances_of_no_clash(weights, guide.givens, guide.candidate.rules)
        return np.asarray(weights * np.maximum(no_clash, self._misprint_weight / UNTRIED_WEIGHT))

    def _is_worth_more(self, findings: Findings, left: float) -> bool:
        if not findings.readings:
            return True
        faults = findings.weight_of("invalid") + findings.weight_of("ambiguous")
        negligible = max(NEGLIGIBLE_SHARE * findings.known, NEGLIGIBLE_FAULT_SHARE * faults)
        return self._effort < MOST_EFFORT and UNTRIED_WEIGHT * left > negligible

    def _weights(self, casting: Chances, solution: Digits | None) -> Floats:
        if (casting, solution) not in self._tables:
            self._tables[casting, solution] = state_weights(casting, solution)
        return self._tables[casting, solution]

    def _solve(self, givens: Digits, rules: Rules) -> Outcome:
        """The first solve has the solver's own limit, and is not counted. All others share `MOST_EFFORT`."""
        if not self._outcomes:
            self._outcomes[givens, rules] = solve(givens, rules, DEFAULT_GUESSES)
        elif (givens, rules) not in self._outcomes:
            outcome = solve(givens, rules, max(MOST_EFFORT - self._effort, len(givens)) + self.first.outcome.work)
            self._outcomes[givens, rules] = outcome
            self._effort += STEP_EFFORT + outcome.work + 2 * len(rules.cages)
        return self._outcomes[givens, rules]

    def _settled(self, readings: Floats, likeliest: Reading) -> Floats:
        """Those of the readings for which the outcome of their likeliest one holds."""
        givens, outcome, size = likeliest.givens, likeliest.outcome, likeliest.candidate.rules.layout.size
        settled: Floats = readings.copy()
        if outcome.status == "ambiguous":
            one, other = outcome.examples
            settled &= agreeing_states(one, size) & agreeing_states(other, size)
        elif outcome.status != "gave_up":
            needed = self._needed(likeliest)
            settled[needed] = False
            settled[needed, [givens[cell] for cell in needed]] = True
        return settled

    def _needed(self, reading: Reading) -> list[int]:
        """Cells whose givens are enough for the outcome, and as sure as can be found in a few solves."""
        givens, outcome, rules = reading.givens, reading.outcome, reading.candidate.rules
        weights = self._weights(reading.casting, outcome.solution)
        doubts = (1 - weights[np.arange(len(givens)), givens] / weights.sum(axis=1)).tolist()
        surest_first = sorted((cell for cell, digit in enumerate(givens) if digit), key=doubts.__getitem__)
        clashing = sorted(outcome.conflicts, key=doubts.__getitem__)
        for count_before, cell in enumerate(clashing):
            for other in clashing[:count_before]:
                if givens[other] == givens[cell] and other in rules.peers[cell]:
                    return [cell, other]
        spare = sum(UNTRIED_WEIGHT * doubts[cell] > NEGLIGIBLE_SHARE for cell in surest_first)
        while spare:
            fewer = with_digits(givens, ((cell, 0) for cell in surest_first[-spare:]))
            if self._solve(fewer, rules).status == outcome.status:
                return surest_first[:-spare]
            spare //= 2
        return surest_first

    def _weigh(self, findings: Findings, settled: Floats, reading: Reading, guide: Reading) -> None:
        """Adds a settled set to the findings. `reading` comes with the weight of its rules and casting alone."""
        outcome = reading.outcome
        answer = guide.outcome.solution
        weights = self._weights(reading.casting, answer)
        by_chance = COINCIDENCE if answer and reading.candidate is not guide.candidate else 1

        def add(weight: float, givens: Digits, verdict: Outcome) -> None:
            findings.readings.append(replace(reading, weight=reading.weight * weight, givens=givens, outcome=verdict))

        if outcome.solution:
            own = self._weights(reading.casting, outcome.solution)
            sound = settled & agreeing_states(outcome.solution, weights.shape[1] - 1)
            add(total_weight(own, sound), tuple((own * sound).argmax(axis=1).tolist()), outcome)
            # In the rest of the set, a cell that the solution did not need holds a given that contradicts it.
            rest = _faulty_weight(weights, settled, answer) - _faulty_weight(weights, sound, answer)
            add(self._misprint_weight * rest, reading.givens, Outcome("invalid"))
        elif outcome.status == "invalid":
            add(self._misprint_weight * by_chance * _faulty_weight(weights, settled, answer), reading.givens, outcome)
        elif outcome.status == "ambiguous":
            add(self._ambiguous_weight * by_chance * total_weight(weights, settled), reading.givens, outcome)
        else:
            findings.untried += UNTRIED_WEIGHT * reading.weight * total_weight(weights, settled)
            add(0, reading.givens, outcome)


def _supersedes(best: Reading, guide: Reading) -> bool:
    return best.outcome.solution != guide.outcome.solution and best.weight > guide.weight


def _faulty_weight(weights: Floats, readings: Floats, answer: Digits | None) -> float:
    """The weight of readings that have no solution, of which those with one fault are the likeliest."""
    if answer is None:
        return total_weight(weights, readings)
    discounts = np.where(agreeing_states(answer, weights.shape[1] - 1), 1, SECOND_FAULT)
    return total_weight(weights * discounts, readings) / SECOND_FAULT
