"""Decides what a grid is: solved if the chance that the answer is the page's passes one threshold, or else why not."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from edge.contract.grid import USUAL_SIZE
from edge.puzzle.layout import Digits, with_digits
from edge.puzzle.rules import Rules
from edge.puzzle.solver import Outcome, solve
from edge.puzzle.variants import VARIANTS, Plan, rules_for
from edge.reading.advice import fails_by_unseen_boxes, why_unreadable
from edge.reading.chances import SURE, Chances, with_only_sure_givens, with_print_as_givens
from edge.reading.findings import Findings, Reading
from edge.reading.marked_rules import has_rival_caption, read_marked_rules
from edge.reading.observation import GridObservation
from edge.reading.rules_reading import Candidate, RulesReading
from edge.reading.search import MOST_EFFORT, Search
from edge.vision.cells import tiles
from edge.vision.locate.parameters import LEAST_SUPPORT, MOST_OUTSIDE
from edge.vision.markings.page import FEW_DIGITS_SHARE

THRESHOLD = 0.98  # The chance from which a grid is called solved.
FAULT_CHANCE = 2 / 3  # Failing that, the chance from which the puzzle is blamed, and not the picture.
JIGSAW_COVER_CHANCE = 0.25  # That some cell is hidden. From there a jigsaw is refused.
SAME_SHADE_LEVELS = 3  # Of grey, between two cells that are drawn alike.
SAME_INK_LEVELS = 30  # The same for each colour of their strokes.
SPARSE_SHARE = 0.13  # Of the cells. With fewer givens and several solutions, no other reading is searched for.
CROWDED_SHARE = 0.8  # Of the cells. Hardly a setter prints more givens.


@dataclass(frozen=True)
class Decision:
    reading: Reading  # What is shown, even if it is refused.
    marks: RulesReading
    answer: Digits | None = None  # The likeliest solution, even if it is refused.
    probability: float = 0  # That `answer` is the page's.
    refusal: str | None = None  # A reason code.
    disputed: tuple[int, ...] = ()  # Cells in which a sound reading that may be the page's differs from the one shown.
    offer: Rules | None = None  # Rules that nothing on the grid announces, under which it has exactly one solution.

    @property
    def is_solved(self) -> bool:
        return self.refusal is None and self.reading.outcome.status == "solved"


def decide(observation: GridObservation) -> Decision:
    """The page's markings get a closer look only if the digits give no answer without one."""
    castings = observation.castings
    glance = None if observation.has_few_symbols else _under(observation.rules, observation, castings)
    if glance and glance.is_solved:
        decision = glance
    elif glance and observation.rules.has_same_choices(observation.thorough_rules):
        decision = replace(glance, marks=observation.thorough_rules)
    else:
        decision = _under(observation.thorough_rules, observation, castings)
    if decision.marks.shown.cages and not decision.is_solved:
        retry = _under(decision.marks, observation, [with_print_as_givens(observation.chances, observation.cells)])
        if not retry.is_solved and observation.markings.filled.any():
            retry = _under(decision.marks, observation, [with_only_sure_givens(observation.chances)])
        decision = retry if retry.is_solved else decision
    decision = replace(decision, refusal=_likeliest_cause(decision, observation))
    if decision.is_solved:
        return decision
    may_have_marks = decision.marks.unknown_chance > 1 - SURE or observation.markings.is_busy
    return _with_marks_read(decision, observation) if may_have_marks else decision


def _with_marks_read(plain: Decision, observation: GridObservation) -> Decision:
    """Only an answer changes the verdict. A mark may mean something else here, so the puzzle is never blamed.

    A grid that stays refused for its marks shows them as they were read, for a person to mend.
    """
    marks = read_marked_rules(observation.markings, plain.marks)
    if marks is None:
        return plain
    decision = _under(marks, observation, observation.castings)
    if not decision.is_solved and observation.markings.filled.mean() < FEW_DIGITS_SHARE:
        decision = _under(marks, observation, [with_print_as_givens(observation.chances, observation.cells)])
    if decision.is_solved and not has_rival_caption(decision.reading.givens, decision.reading.candidate.rules):
        return decision
    if plain.refusal != "unknown_rules":
        return plain
    reading = replace(plain.reading, candidate=marks.candidates[0])
    return replace(plain, reading=reading, marks=replace(plain.marks, doubtful=marks.doubtful))


def _likeliest_cause(decision: Decision, observation: GridObservation) -> str | None:
    """Several solutions are what an unknown rule would leave, so weaker marks then count.

    Blur, glare and fingers leave false marks, so a fault of the picture comes first.
    """
    marks = decision.marks
    is_settled = decision.probability > 1 / 2 or not (
        decision.refusal or decision.reading.outcome.status == "ambiguous"
    )
    has_marks = marks.unknown_chance > (SURE if is_settled else 1 - SURE)
    if decision.refusal in ("part_only", "cut_off") or not (has_marks or decision.refusal):
        return decision.refusal
    if decision.refusal == "unclear" and observation.lattice.rows < USUAL_SIZE and observation.fit < SURE:
        return "part_only"
    fault = why_unreadable(observation)
    if fault in ("cut_off", "glare", "too_dark", "blurred") or (fault == "covered" and marks.unknown_chance < SURE):
        return fault
    if has_marks and (fault != "too_small" or observation.lattice.support >= LEAST_SUPPORT):
        return "unknown_rules"
    # Cages that were not made out beside plenty of digits may be only the blur of a distant classic.
    is_vague = decision.refusal in (None, "unclear") or (fault == "too_small" and not observation.has_few_symbols)
    return fault if is_vague else decision.refusal


def _under(marks: RulesReading, observation: GridObservation, castings: Sequence[Chances]) -> Decision:
    if obstacle := _obstacle(marks, observation):
        unsolved = Reading(0, Candidate(marks.shown, 0), castings[0], castings[0].likeliest, Outcome("gave_up"))
        return Decision(unsolved, marks, refusal=obstacle)
    if not marks.unknown_marks:  # Hardly a plain puzzle has so few givens.
        castings = [castings[0], *(each for each in castings[1:] if not _is_sparse(each.likeliest, marks.shown))]
    search = Search(castings, marks.candidates, float(observation.hidden.max()))
    likeliest = Decision(search.first, marks)
    if search.first.outcome.status == "gave_up":
        return replace(likeliest, refusal="out_of_time")
    is_hopeless = search.first.outcome.status == "ambiguous" and _is_sparse(search.first.givens, marks.shown)
    findings = Findings([replace(likeliest.reading, weight=1)]) if is_hopeless else search.run()
    if findings.best and _is_misprint_under(marks.candidates[0].rules, findings.best):
        return _under(replace(marks, candidates=[replace(marks.candidates[0], chance=1)]), observation, castings)
    return _from_findings(findings, likeliest, observation)


def _is_misprint_under(shown: Rules, reading: Reading) -> bool:
    """Whether a puzzle that is sound without the extra houses that the page shows is one given from keeping to them.

    Hardly any classic is, so the shading is then no decoration, and the puzzle is sound without it only by chance.
    """
    if not shown.houses_of_role("extra") or reading.candidate.rules.houses_of_role("extra"):
        return False
    fewer = (with_digits(reading.givens, [(cell, 0)]) for cell in np.flatnonzero(reading.givens).tolist())
    return any(solve(givens, shown, MOST_EFFORT).status in ("solved", "ambiguous") for givens in fewer)


def _is_sparse(givens: Digits, rules: Rules) -> bool:
    """Such a grid is far from having one solution, and is the slowest of all to solve."""
    return not rules.constraints and np.count_nonzero(givens) < SPARSE_SHARE * len(rules.layout.cells)


def _obstacle(marks: RulesReading, observation: GridObservation) -> str | None:
    """Why there is nothing to search."""
    if observation.lattice.is_part or (observation.lattice.rows < USUAL_SIZE and observation.fit < 1 / 2):
        return "part_only"  # A printed 6 shows that four rows are not a 4 x 4.
    if observation.outside.sum() > MOST_OUTSIDE:
        return "cut_off"
    if marks.shown.box is None and marks.candidates and 1 - np.prod(1 - observation.hidden) > JIGSAW_COVER_CHANCE:
        return "covered"  # Whatever hides a cell may hide a region's border.
    if not marks.candidates:
        return marks.obstacle
    return "empty" if observation.is_empty else None


def _from_findings(findings: Findings, likeliest: Decision, observation: GridObservation) -> Decision:
    best = findings.best
    answer = best.outcome.solution if best else None
    probability = _calibrated(
        findings.chance_of("solved", answer) * observation.alphabet[1] * observation.fit, observation
    )
    if best:
        probability *= _chance_of_no_misprint(best, observation) * _chance_of_so_many_givens(best, observation)
    decision = replace(likeliest, answer=answer, probability=probability)
    if best and probability >= THRESHOLD:
        return replace(decision, reading=_without_additions(best))
    if decision.marks.obstacle:
        return replace(decision, refusal=decision.marks.obstacle)
    shown = likeliest.reading
    if shown.outcome.status == "ambiguous" and (offer := _offer(shown)):
        decision = replace(decision, offer=offer)
    if _chance_of_fault(findings, shown.outcome.status, observation) >= FAULT_CHANCE:
        return replace(decision, refusal="no_boxes" if fails_by_unseen_boxes(shown, observation) else None)
    least = (1 - THRESHOLD) * findings.known
    rivals = np.array([shown.givens, *(x.givens for x in findings.readings if x.outcome.solution and x.weight > least)])
    disputed = tuple(np.flatnonzero((rivals != shown.givens).any(axis=0)).tolist())
    return replace(decision, refusal="unclear", disputed=disputed)


def _calibrated(chance: float, observation: GridObservation) -> float:
    """On a page that is hard to read, the networks are too sure, and an answer is up to twice as often wrong."""
    unclear_cells = float((1 - observation.chances.digits.max(axis=1)).sum())
    return chance / (chance + (1 - chance) * (1 + min(unclear_cells, 1)))


def _chance_of_no_misprint(reading: Reading, observation: GridObservation) -> float:
    """An app paints both digits of a clash red, so a misprint looks just like a first, wrong entry.

    Unless some other cell is surely played, an answer therefore may not rest on telling two such twins apart.
    """
    played = observation.chances.entries.sum(axis=1)
    if played.max() <= 1 / 2 or np.count_nonzero(played >= SURE) > 1:
        return 1
    seen = observation.chances.digits.argmax(axis=1)
    shades = tiles.cut(observation.cells.flat)[:, tiles.MIDDLE, tiles.MIDDLE].mean(axis=(1, 2))
    strokes = observation.cells.strokes

    def look_alike(one: int, other: int) -> bool:
        has_same_ink = abs(strokes[one] - strokes[other]).max() < SAME_INK_LEVELS
        return bool(has_same_ink and abs(shades[one] - shades[other]) < SAME_SHADE_LEVELS)

    twins = [
        cell
        for cell in np.flatnonzero((np.array(reading.givens) == 0) & (seen > 0)).tolist()
        for peer in reading.candidate.rules.peers[cell]
        if reading.givens[peer] == seen[cell] and look_alike(cell, peer)
    ]
    others_played = float(np.delete(played, twins).max())
    return others_played if twins and others_played < SURE else 1


def _chance_of_so_many_givens(reading: Reading, observation: GridObservation) -> float:
    """A grid that is nearly all givens has one solution whoever wrote them, so the picture must vouch for them alone.

    Otherwise a finished page, whose handwriting is as neat as its print, would prove itself right.
    """
    most = CROWDED_SHARE * len(reading.candidate.rules.layout.cells)
    if np.count_nonzero(reading.givens) <= most:
        return 1
    chance = sum(each.weight for each in observation.castings if np.count_nonzero(each.likeliest) > most)
    return chance if chance < SURE else 1


def _without_additions(reading: Reading) -> Reading:
    """A speck that looks like the solution's digit does not become a given, unless the puzzle needs one there."""
    fewer = tuple(digit if seen else 0 for digit, seen in zip(reading.givens, reading.casting.likeliest, strict=True))
    if fewer != reading.givens and solve(fewer, reading.candidate.rules, MOST_EFFORT).solution:
        return replace(reading, givens=fewer)
    return reading


def _chance_of_fault(findings: Findings, status: str, observation: GridObservation) -> float:
    """A puzzle is not blamed for givens that are in doubt, nor for clashes that misreadings would explain."""
    digits = observation.chances.printed if status == "ambiguous" else observation.chances.digits
    if (1 - digits.max(axis=1)).sum() > (1 - SURE) * digits[:, 1:].sum() + 1 / 2:
        return 0
    if status == "ambiguous":
        in_view = 0 if observation.has_spot_of_glare else 1 - float(observation.hidden.max())
        return findings.chance_of(status) * in_view
    weights = [each.weight for each in findings.readings if each.outcome.status == status == "invalid"]
    return max(weights, default=0) / ((findings.known + findings.untried) or 1)


def _offer(reading: Reading) -> Rules | None:
    """A Sudoku X may be named only in its caption. Such a kind is offered to the person, and never picked for them."""
    rules = reading.candidate.rules
    is_classic = rules.box and not (rules.cages or rules.layout.gaps or rules.houses_of_role("extra"))
    if not is_classic or _is_sparse(reading.givens, rules):
        return None
    plan = Plan(rules.layout.size, rules.box, rules.layout.symbols)
    for variant in VARIANTS.values():
        if variant.announced_by == "shading" and plan.size in variant.sizes:
            other = rules_for(variant.name, plan)
            if solve(reading.givens, other, MOST_EFFORT).solution:
                return other
    return None
