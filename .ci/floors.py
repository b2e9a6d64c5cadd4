"""Reads the corpus scores, as JSON on standard input, and fails if one has passed its bound."""

import json
import math
import sys

# The sets, taken together; the least shares right and exact; the greatest share accused. Each lies below the worst of
# several trainings, so that an honest one passes. No answer may be wrong.
BOUNDS = (
    ("newspaper book tilted page", 0.98, 0.98, 0),
    ("pencil filled", 0.97, 0.9, 0.04),
    ("mistakes", 0.95, 0.7, 0.05),
    ("refuse", 1, 1, 0),
    ("jigsaw diagonal cube", 0.97, 0.97, 0),
    ("hands press", 0.92, 0.75, 0.03),
    ("screens wild", 0.83, 0.7, 0.03),
    ("assorted", 0.9, 0.85, 0.02),
    ("sizes windoku samurai", 0.8, 0.72, 0),
    ("killer", 0.94, 0.9, 0),
    ("kinds-camera killer-camera", 0.88, 0.88, 0),
    ("other-rules", 0.85, 0.8, 0),
    ("marked", 0.6, 0.4, 0),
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
