"""Checks and times `edge.solve` on links to puzzles of many rules.

Usage: python scripts/links_benchmark.py FILE
Each line of the file is {"link": ..., "solution": rows}. The solution is null where the link's data does not hold all
its rules: such a link must be refused as having other rules. Exits 1 if any answer is wrong, or a target is missed.
"""

import argparse
import json
import math
import statistics
import sys
import time
from collections import Counter
from pathlib import Path

import edge
from edge.puzzle import solver
from edge.puzzle.links import puzzle_in_link
from edge.puzzle.solve_text import TIME_LIMIT_S

LEAST_SOLVED = 0.95
LEAST_REFUSED = 0.9


def verdict(link: str, solution: list[str] | None) -> str:
    try:
        answer = edge.solve(link)
    except ValueError as error:
        return "other rules" if "other rules" in str(error) else "error"
    if answer.status == "solved":
        return "right" if answer.grid and answer.grid.solution == solution else "wrong"
    return "other rules" if answer.reason_code == "unknown_rules" else answer.status


def proof_seconds(link: str) -> float:
    """From the link to the proof that its solution is the only one, without the grading that `edge.solve` adds."""
    start = time.process_time()
    puzzle = puzzle_in_link(link)
    assert puzzle
    solver.solve(puzzle.givens, puzzle.rules, math.inf, TIME_LIMIT_S)
    return time.process_time() - start


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    rows = [json.loads(line) for line in parser.parse_args().file.read_text().splitlines()]
    solvable: Counter[str] = Counter()
    refusable: Counter[str] = Counter()
    times: dict[str, list[float]] = {"proof": [], "proof and difficulty": []}
    for number, row in enumerate(rows, 1):
        start = time.process_time()
        found = verdict(row["link"], row["solution"])
        (solvable if row["solution"] else refusable)[found] += 1
        if found == "right":
            times["proof and difficulty"].append(time.process_time() - start)
            times["proof"].append(proof_seconds(row["link"]))
        elif row["solution"] or found != "other rules":
            print(f"line {number}: {found}")
    print(f"with a solution: {dict(solvable)}\nto be refused: {dict(refusable)}")
    for name, seconds in times.items():
        if seconds:
            print(f"{name}: median {statistics.median(seconds):.3f} s, worst {max(seconds):.2f} s of CPU time")
    are_solved = solvable["right"] >= LEAST_SOLVED * solvable.total()
    are_refused = refusable["other rules"] >= LEAST_REFUSED * refusable.total()
    return 0 if are_solved and are_refused and not (solvable + refusable)["wrong"] else 1


if __name__ == "__main__":
    sys.exit(main())
