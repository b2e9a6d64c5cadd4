"""A puzzle's rules, as they are printed for someone who has never seen its kind."""

from edge.puzzle.rules import Rules


def instructions(rules: Rules) -> list[str]:
    """A sentence for each rule."""
    symbols = rules.layout.symbols
    noun = "digit" if all(len(symbol) == 1 and symbol.isdigit() for symbol in symbols) else "symbol"
    groups = "every row, every column and every area with a heavy border"
    sentences = [f"Fill the empty cells so that {groups} has each {noun} from {symbols[0]} to {symbols[-1]} once."]
    if rules.layout.gaps:
        sentences.append("This holds in each of the grids. Where two overlap, the cells belong to both.")
    if extra := rules.houses_of_role("extra"):
        shaded = "diagonal" if all("diagonal" in house.name for house in extra) else "area"
        sentences.append(f"Each shaded {shaded} also has each {noun} once.")
    return sentences + rules.statements
