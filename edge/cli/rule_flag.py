"""`--rule`, for photos and typed puzzles alike. It is apart so that `scan` starts without the formats of text."""

import argparse

from edge.puzzle.constraints import rule_name, unmarked_rules
from edge.puzzle.layout import PuzzleError


def add_rule_argument(parser: argparse.ArgumentParser) -> None:
    rules = f"add a rule that has no marks; may be repeated: {', '.join(unmarked_rules())}"
    parser.add_argument("--rule", type=_rule, action="append", default=[], metavar="NAME", help=rules)


def _rule(text: str) -> str:
    try:
        return rule_name(text)
    except PuzzleError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
