"""`sudoku-edge check`: compares photos with the truth files beside them."""

import argparse
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal

from edge.cli import photos
from edge.cli.terminal import BAD_INPUT, NOT_SOLVED, OK, Progress, complain, printable
from edge.cli.truth import FORMATS, Format, Truth, as_text, differences, predict, read_truth, truth_file
from edge.contract.result import Result
from edge.contract.summary import describe

_CELLS_SHOWN = 20  # So many of a photo's differences are printed. --json has them all.


@dataclass
class _Finding:
    source: str
    outcome: Literal["match", "differs", "no_truth", "error"] = "no_truth"
    checked: bool = False  # It has a truth file.
    reason: str | None = None
    differences: list[str] = field(default_factory=list)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="photos, each with NAME_gt.txt or NAME.txt beside it")
    add("--out", type=Path, metavar="DIR", help="write what was read to DIR/NAME_predicted.txt")
    add("--format", choices=FORMATS, help="of the predictions; needed for photos that have no truth file")
    add("--json", action="store_true", help="print one JSON object")
    photos.add_model_argument(parser)


def run(args: argparse.Namespace) -> int:
    if not photos.is_folder(args.folder):
        return complain(args.folder, "there is no such folder")
    paths = photos.find_photos(args.folder, expected_suffix=".txt")
    if not paths:
        return complain(args.folder, "there are no photos in this folder")
    progress = Progress(paths)
    findings: list[_Finding] = []
    written: set[Path] = set()
    for path in paths:
        findings.append(_check(path, args, written))
        progress.step(None if args.json else _report(findings[-1]))
    checked = sum(finding.checked for finding in findings)
    matched = sum(finding.outcome == "match" for finding in findings)
    if args.json:
        print(json.dumps({"checked": checked, "matched": matched, "photos": [asdict(f) for f in findings]}))
    else:
        unchecked = f"; {len(paths) - checked} with no truth file" if checked < len(paths) else ""
        print(f"{matched} of {checked} matched{unchecked}" + (f"; {len(written)} written" if args.out else ""))
    if not checked and not (args.out and args.format):
        return complain("no photo has NAME_gt.txt or NAME.txt beside it; for predictions alone give --out and --format")
    return BAD_INPUT if any(f.outcome == "error" for f in findings) else OK if matched == checked else NOT_SOLVED


def _check(path: Path, args: argparse.Namespace, written: set[Path]) -> _Finding:
    beside = truth_file(path)
    finding = _Finding(printable(photos.name_of(path)), checked=beside is not None)
    if beside is None and not (args.out and args.format):
        finding.reason = "give --format to write its prediction" if args.out else None
        return finding
    try:
        truth = read_truth(beside) if beside else None
    except (ValueError, OSError) as error:
        return _failed(finding, f"{printable(photos.name_of(beside or path))}: {error}")
    pages = [scan.result for scan in photos.read(path)]
    if failure := next((page for page in pages if page.status == "error"), None):
        return _failed(finding, describe(failure))
    if truth:
        _compare(finding, truth, pages)
    if args.out:
        form: Format = truth.format if truth and not args.format else args.format
        if (found := predict(pages, form, truth)) is None:
            finding.reason = _nothing_found(form, pages[0])
            return finding
        try:
            _write(args.out / path.relative_to(args.folder), as_text(found), written)
        except OSError as error:
            return _failed(finding, f"cannot save {printable(error.filename)}: {error.strerror}")
    return finding


def _compare(finding: _Finding, truth: Truth, pages: list[Result]) -> None:
    found = predict(pages, truth.format, truth)
    finding.differences = differences(truth, found) if found else []
    finding.outcome = "match" if found and not finding.differences else "differs"
    if found is None:
        finding.reason = _nothing_found(truth.format, pages[0])
    elif finding.differences:
        finding.reason = (pages[0].main_grid or pages[0]).reason


def _nothing_found(form: Format, result: Result) -> str:
    return f"no cube was found ({describe(result)})" if form == "cube" else describe(result)


def _failed(finding: _Finding, reason: str) -> _Finding:
    finding.outcome = "error"
    finding.reason = reason
    return finding


def _write(place: Path, text: str, written: set[Path]) -> None:
    """Of 1.jpg and 1.png, the second gets 1.png_predicted.txt."""
    path = place.with_name(f"{place.stem}_predicted.txt")
    if path in written:
        path = place.with_name(f"{place.name}_predicted.txt")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="ascii")
    written.add(path)


def _report(finding: _Finding) -> str:
    head = ": ".join(filter(None, (finding.source, finding.outcome.replace("_", " "), finding.reason)))
    hidden = len(finding.differences) - _CELLS_SHOWN
    return "\n  ".join([head, *finding.differences[:_CELLS_SHOWN], *([f"and {hidden} more"] if hidden > 0 else [])])
