"""Reads the corpus scores, as JSON on standard input, and fails if one has passed its bound."""

import json
import math
import sys

# The sets, taken together; the least shares right and exact; the greatest share accused.
BOUNDS = (
    ("newspaper book tilted page", 0.98, 0.98, 0),
    ("pencil filled", 0.97, 0.85, 0.05),
    ("mistakes", 0.95, 0.95, 0.05),
    ("wild", 0.9, 0.8, 0.04),
    ("refuse", 1, 1, 0),
    ("jigsaw diagonal cube", 1, 1, 0),
    ("hands press", 0.92, 0.8, 0.03),
    ("screens", 0.89, 0.77, 0),
    ("sizes windoku samurai", 0.88, 0.8, 0),
    ("killer", 0.88, 0.88, 0),
    ("kinds-camera killer-camera", 0.8, 0.8, 0),
    ("other-rules", 0.85, 0.7, 0),
)


def main() -> int:
    scores = json.load(sys.stdin)
    failed = False
    for sets, right, exact, accused in BOUNDS:
        total = {key: sum(scores[name][key] for name in sets.split()) for key in scores["refuse"]}
        holds = (
            total["wrong"] == 0
            and total["right"] >= math.ceil(right * total["photos"])
            and total["exact"] >= math.ceil(exact * total["photos"])
            and total["accused"] <= accused * total["photos"]
        )
        print("ok  " if holds else "FAIL", sets, total)
        failed |= not holds
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
