"""A puzzle's title and rules, as they are printed for someone who has never seen its kind."""

from edge.puzzle.rules import Rules
from edge.puzzle.variants import variant_for


def title_of(rules: Rules) -> str:
    return variant_for(rules.kind).title


def instructions(rules: Rules) -> list[str]:
    """A sentence for each rule."""
    symbols = rules.layout.symbols
    noun = "number" if "".join(symbols).isdigit() else "symbol"
    groups = "every row, every column and every area with a heavy border"
    sentences = [f"Fill the empty squares so that {groups} has each {noun} from {symbols[0]} to {symbols[-1]} once."]
    if rules.layout.gaps:
        sentences.append("This holds in each of the grids. Where two overlap, the squares belong to both.")
    if extra := rules.houses_of_role("extra"):
        shaded = "diagonal" if all("diagonal" in house.name for house in extra) else "area"
        sentences.append(f"Each shaded {shaded} also has each {noun} once.")
    if rules.cages:
        sentences.append("The numbers in a dashed cage add up to the sum in its corner, and are all different.")
    return sentences
