"""From what was seen, and the rules, to a result."""
