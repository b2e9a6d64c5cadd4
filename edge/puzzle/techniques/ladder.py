"""Every technique, the easiest first, with its rating on Sudoku Explainer's scale."""

from edge.puzzle.techniques import cages, chains, clues, forcing, single_digit, uniqueness, wings
from edge.puzzle.techniques.base import Technique
from edge.puzzle.techniques.locked import Direct, LockedCandidates, SeenByAll
from edge.puzzle.techniques.singles import HiddenSingle, LastCell, NakedSingle
from edge.puzzle.techniques.subsets import Fish, HiddenSubset, NakedSubset

SINGLES = (
    LastCell(),
    cages.LastOfSum(cages.CageCombinations(1.0), "a cage that has one empty cell"),
    HiddenSingle(in_regions=True),
    cages.LastOfSum(cages.InniesAndOuties(1.2), "an innie or an outie: one cell left over when the cages are added up"),
    clues.LastOfClue(1.2),
    HiddenSingle(in_regions=False),
    NakedSingle(),
)

_POINTING = LockedCandidates(pointing=True)
_CLAIMING = LockedCandidates(pointing=False)
_NAKED_PAIR = NakedSubset(2, 3.0)
_HIDDEN_PAIR = HiddenSubset(2, 3.4)
_HIDDEN_TRIPLE = HiddenSubset(3, 4.0)

_PATTERNS = (
    Direct(_POINTING, 1.7),
    Direct(_CLAIMING, 1.9),
    Direct(_HIDDEN_PAIR, 2.0),
    Direct(_HIDDEN_TRIPLE, 2.5),
    _POINTING,
    _CLAIMING,
    SeenByAll(),
    _NAKED_PAIR,
    Fish(2, 3.2),
    _HIDDEN_PAIR,
    NakedSubset(3, 3.6),
    Fish(3, 3.8),
    _HIDDEN_TRIPLE,
    single_digit.Skyscraper(),
    single_digit.Kite(),
    single_digit.TurbotFish(),
    wings.PivotWing(2, 4.2),
    single_digit.GroupedTurbotFish(),
    wings.PivotWing(3, 4.4),
    uniqueness.RectangleWithOneWayOut(),
    uniqueness.RectangleWithLockedDigit(),
    NakedSubset(4, 5.0),
    Fish(4, 5.2),
    HiddenSubset(4, 5.4),
    single_digit.Colouring(),
    wings.WWing(),
    wings.SetWing(3, 5.5),
    uniqueness.UniversalGrave(),
    wings.SetWing(4, 6.3),
    chains.XChain(),
    chains.XYChain(),
    chains.AlternatingChain(),
    chains.BranchingChains(),
)

# Sudoku Explainer has no killers. These stand beside the patterns that take a person about as long.
_SUMS = (
    cages.CageCombinations(1.2, fewest=2, most=2),
    cages.SoleCombination(1.2, fewest=3),
    cages.CageLockedDigit(1.2, fewest=2, most=2),
    cages.CageCombinations(1.5, fewest=3, most=3),
    cages.CageLockedDigit(1.5, fewest=3, most=3),
    cages.InniesAndOuties(1.5, fewest=2, most=2),
    cages.CageCombinations(2.6, fewest=4),
    cages.CageLockedDigit(2.6, fewest=4),
    cages.InniesAndOuties(3.0, fewest=3, most=3),
    cages.InniesLessOuties(3.4, most=2),
    cages.InniesAndOuties(4.0, fewest=4, most=4),
    cages.LeftoverLockedDigit(4.2, fewest=2, most=4),
    cages.InniesLessOuties(4.5, fewest=3, most=4),
    cages.InniesAndOuties(5.0, fewest=5),
    cages.InniesLessOuties(6.0, fewest=5),
)

# Nor has it any other rule. A clue with one empty cell needs no notes, and one with more rates as a cage does.
_NO_REPEAT = clues.NoRepeat(1.0)
_CLUES = (
    _NO_REPEAT,
    clues.Narrowing(1.2, most=1),
    clues.Narrowing(1.5, fewest=2, most=3),
    clues.Narrowing(1.5, most=3, outside=True),
    clues.Narrowing(2.6, fewest=4),
    clues.Narrowing(2.6, fewest=4, outside=True),
    clues.LookAhead(4.0),
)

_SIMPLE_AIDS = (
    clues.Narrowing(1.5),
    cages.CageCombinations(1.5),
    clues.Narrowing(1.5, outside=True),
    cages.CageLockedDigit(1.5),
    cages.InniesAndOuties(2.0, most=3),
)
_AIDS = (
    *_SIMPLE_AIDS,
    _POINTING,
    _CLAIMING,
    _NAKED_PAIR,
    _HIDDEN_PAIR,
    cages.InniesAndOuties(4.0, fewest=4),
    cages.InniesLessOuties(4.5, most=4),
)
_NESTED_NET = forcing.ForcingNet(10.0, (*_AIDS, forcing.InnerNet(8.5, _SIMPLE_AIDS)))
_NETS = (
    forcing.Nishio(7.5, compared=20),
    forcing.ForcingNet(8.5, _SIMPLE_AIDS, compared=40),
    forcing.ForcingNet(9.0, _AIDS, compared=4),
    _NESTED_NET,
)

LADDER: tuple[Technique, ...] = tuple(
    sorted((*SINGLES, *_PATTERNS, *_SUMS, *_CLUES, *_NETS), key=lambda each: each.rating)
)

SINGLES_FIRST = (*SINGLES, *(technique for technique in LADDER if technique not in SINGLES))
"""For one hint: a naked single is less to read than two steps that rate lower."""

SHORT_CUT = (*SINGLES, _NO_REPEAT, *_AIDS, forcing.ForcingNet(9.0, _AIDS), _NESTED_NET)
"""For when time is short: the first argument that is found, though it may not be the easiest."""
