"""The rules of a link as its setter tells them in words.

The words are not understood. Mostly they repeat what the link's data says, but they may add a rule or change the
meaning of a mark. So a link whose words say anything unfamiliar counts only if its data alone gives one solution.
"""

import re

from edge.puzzle.grids import TOLD
from edge.puzzle.layout import Symbols, alphabets
from edge.puzzle.rules import Rules

__all__ = ["TOLD", "changed_meanings", "in_words", "named_alphabet", "says_more_than"]

# Under these, the marks or the digits mean something else, so even a unique solution would be a coincidence.
_CHANGED_MEANING = re.compile(
    r"\b(multipl(y|ies|ied|ication)|products?|averages?|modulo|doublers?|halvers?|negators?|schr(ö|oe?)dinger"
    r"|liars?|lying|wrogn|knapp daneben|rules (do not|don.t) apply)\b",
    re.IGNORECASE,
)
_RANGE = re.compile(r"\b([01A]) ?(?:-|\u2013|to|through) ?(\w\w?)\b")
_USUAL = re.compile(
    "a|all|an|and|appear|apply|are|box(es)?|cells?|classic|columns?|contains?|default|digits?|each|empty|every|exactly"
    "|fill|from|grid|in|into|irregular|jigsaw|must|normal|numbers?|once|outlined|place|regions?|rows?|rules?|so"
    "|standard|sudoku|that|the|through|to|usual|x"
)


def in_words(rules: Rules, may_have_more: bool = False) -> str:
    """For the links that we write."""
    symbols = rules.layout.symbols
    sentences = [f"Each row, column and outlined region of a grid holds {symbols[0]} to {symbols[-1]} once."]
    if extra := rules.houses_of_role("extra"):
        sentences.append(f"So do these: {', '.join(house.name for house in extra)}.")
    sentences += rules.statements
    if may_have_more:
        sentences.append("The original may have more rules, which could not be read.")
    return " ".join(sentences)


def named_alphabet(words: str, size: int) -> Symbols | None:
    """The first of this size that they name, as "the digits 0-8" does."""
    by_ends = {(symbols[0], symbols[-1]): symbols for symbols in alphabets(size)}
    return next((by_ends[ends] for ends in _RANGE.findall(words) if ends in by_ends), None)


def changed_meanings(words: str) -> str | None:
    found = _CHANGED_MEANING.search(words)
    return found[0].lower() if found else None


def says_more_than(words: str, rules: Rules) -> bool:
    """False for our own words for these rules, and for a mere "Normal Sudoku rules apply" in any of its forms."""
    return words != in_words(rules) and not all(map(_USUAL.fullmatch, re.findall(r"[^\W\d_]+", words.lower())))
