"""`sudoku-edge bench`: what each kind of work costs on this computer, beside a yardstick and its budget."""

import argparse
import json
import statistics
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from edge.cli.terminal import OK, complain
from edge.puzzle.formats import TypedPuzzle, read_puzzles
from edge.puzzle.generator import Generated, generate
from edge.reading.files import scan
from edge.tools.bench import live, processes, scenes, work
from edge.vision.loading import ImageError, is_picture

# Each row's label, and its budget: in yardsticks for times, and as it stands for the others.
TIMES = {
    "scan": ("A whole scan", 0.95),
    "killer": ("A scan of a killer", 12),
    "sixteen": ("A scan of a 16 x 16", 12),
    "samurai": ("A scan of a samurai", 12),
    "room": ("A frame of a moving room with no puzzle", 0.2),
    "boards": ("The same with chess, go and a form", 0.3),
    "tracked": ("A tracked 1280 x 720 frame, drawn", 0.3),
    "unchanged": ("A frame in which nothing changed", 0.03),
    "solving": ("Solving, with proof of uniqueness", 0.5),
    "first_answer": ("From start to first answer", 32),
}
OTHERS = {
    "refusal": ("No puzzle, in its own yardsticks", 0.7),
    "large_photo": ("12 megapixels against 1.2, times", 4),
    "peak_mb": ("The daemon's peak memory, display on, MB", 120),
    "upload_peak_mb": ("The same with the costliest upload, MB", 250),
}
GENERATED_PUZZLES = 8
Figures = dict[str, float]
Puzzles = list[TypedPuzzle | Generated]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", type=Path, help="photos to scan (default: rendered ones)")
    parser.add_argument(
        "--puzzles", type=Path, metavar="FILE", help="puzzles to solve, one a line (default: generated)"
    )
    parser.add_argument(
        "--rounds", type=int, default=3, choices=range(1, 100), metavar="N", help="to take the median of"
    )
    parser.add_argument("--json", action="store_true", help="print the figures as one object")


def run(args: argparse.Namespace) -> int:
    if sys.platform != "linux":
        return complain("bench runs on Linux only")
    try:
        with tempfile.TemporaryDirectory() as scratch, work.one_core():
            figures, stages = _measure(args, Path(scratch))
            is_answered = live.answers_short_showing()
    except (OSError, ImageError, work.BenchError) as error:
        return complain(error)
    everything = {**figures, "short_showing_answered": is_answered, "stages": stages}
    print(json.dumps(everything) if args.json else table(figures, stages, is_answered))
    return OK


def table(figures: Figures, stages: Figures, is_answered: bool) -> str:
    def row(label: str, ms: float) -> str:
        return f"{label:<42}{ms:>9.2f}{ms / figures['yardstick']:>12.3f}"

    lines = [f"{'Work, on one core':<42}{'CPU ms':>9}{'yardsticks':>12}{'budget':>8}"]
    lines.append(row("Yardstick: decode, blur, Canny, Hough", figures["yardstick"]))
    for name, (label, budget) in TIMES.items():
        lines.append(row(label, figures[name]) + _verdict(figures[name] / figures["yardstick"], budget))
        lines += [row(f"  {stage} (elapsed)", ms) for stage, ms in stages.items() if name == "scan"]
    for name, (label, budget) in OTHERS.items():
        value = f"{figures[name]:>21.2f}{_verdict(figures[name], budget)}" if name in figures else "  needs Mosquitto"
        lines.append(f"{label:<42}{value}")
    lines.append(f"{'A puzzle shown for 1.5 s among the boards':<42}{'answered' if is_answered else 'MISSED':>21}")
    return "\n".join(lines)


def _measure(args: argparse.Namespace, scratch: Path) -> tuple[Figures, Figures]:
    photos = _list_photos(args.folder) if args.folder else scenes.save_photos(scratch / "photos")
    puzzles = _read_puzzles(args.puzzles) if args.puzzles else _generate_puzzles()
    print(f"Timing {len(photos)} photos and {len(puzzles)} puzzles; rounds: {args.rounds}", file=sys.stderr)
    sizes = scenes.save_in_two_sizes(photos[0], scratch)
    large_puzzles = scenes.save_large_puzzles(scratch)
    without_puzzles = scenes.save_without_puzzles(scratch)

    def one_round(held: live.HeldPage) -> Figures:
        return {
            "yardstick": work.cpu_ms(work.yardstick, photos),
            "scan": work.cpu_ms(scan, photos),
            **{name: work.solved_scan_ms(photo) for name, photo in large_puzzles.items()},
            "room": live.room_ms(has_boards=False),
            "boards": live.room_ms(has_boards=True),
            "tracked": held.tracked_ms(),
            "unchanged": held.unchanged_ms(),
            "solving": work.solving_ms(puzzles),
            "first_answer": processes.first_answer_ms(photos[0]),
            "refusal": work.refusal_ratio(without_puzzles),
            "large_photo": work.large_photo_ratio(*sizes),
        }

    with closing(live.HeldPage(work.blank_screen(scratch / "screen"))) as held:
        rounds = [one_round(held) for _ in range(args.rounds)]
    figures = {name: statistics.median(one[name] for one in rounds) for name in rounds[0]}
    figures["peak_mb"], upload_peak_mb = processes.daemon_peaks_mb(photos[0], scratch)
    if upload_peak_mb is not None:
        figures["upload_peak_mb"] = upload_peak_mb
    return figures, work.stage_ms(photos)


def _list_photos(folder: Path) -> list[Path]:
    """Those that the yardstick, too, can decode."""
    files = (path for path in sorted(folder.iterdir()) if path.is_file() and is_picture(path) and path.stat().st_size)
    photos = [path for path in files if scenes.decoded(path) is not None]
    if not photos:
        raise work.BenchError(f"there are no photos in {folder}")
    return photos


def _read_puzzles(path: Path) -> Puzzles:
    found = read_puzzles(path.read_text(errors="replace"))
    puzzles: Puzzles = [puzzle for puzzle in found if isinstance(puzzle, TypedPuzzle)]
    if not puzzles:
        raise work.BenchError(f"{path} has no puzzle in it")
    return puzzles


def _generate_puzzles() -> Puzzles:
    return [generate("classic", seed, "medium") for seed in range(GENERATED_PUZZLES)]


def _verdict(figure: float, budget: float) -> str:
    return f"{budget:>8g}  {'ok' if figure <= budget else 'OVER'}"
