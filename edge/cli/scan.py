"""`sudoku-edge scan`: reads and solves photos."""

import argparse
import gc
import sys
from collections import Counter
from pathlib import Path

from edge.cli import corrections, outputs, photos, reports
from edge.cli.terminal import BAD_INPUT, OK, Progress, complain, exit_code, printable
from edge.contract.result import Result
from edge.reading.pipeline import scan_photo


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="a photo, a PDF, a TIFF, or a folder of them")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print one line of JSON for each photo or page")
    form.add_argument("--csv", action="store_true", help="print a table for a spreadsheet, one row for each grid")
    add("--out", type=Path, metavar="DIR", help="save annotated pictures, and gather failures in DIR/failed")
    add("--stages", type=Path, metavar="DIR", help="save a picture of each stage of the reading")
    corrections.add_arguments(parser)
    add("--save-cells", type=Path, metavar="DIR", help="save the labelled cells of solved puzzles, to retrain with")
    photos.add_model_argument(parser)


def run(args: argparse.Namespace) -> int:
    folders = [folder for folder in (args.out, args.stages, args.save_cells) if folder]
    try:
        for folder in folders:
            folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        return complain(error.filename, "cannot make this folder", error.strerror)
    paths = photos.expanded(args.paths, folders)
    if args.csv:
        print(reports.csv_header(paths))
    report = Result.to_json if args.json else reports.csv_rows if args.csv else reports.for_people
    progress = Progress(paths)
    statuses = Counter[str]()
    code = OK
    for path in paths:
        for scan in photos.read(path):
            if scan.result.page == 1:
                progress.expect_more(scan.page_count - 1)
            result, outcome = _process(Path(path), scan, args, alone=len(paths) == scan.page_count == 1)
            progress.step(report(result))
            statuses[result.status] += 1
            code = max(code, outcome)
            del scan  # Otherwise its pixels are held while the next are loaded.
            if result.page:
                gc.collect()  # The solver's tables for earlier pages wait for a full collection.
    if statuses.total() > 1:
        counts = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
        print(f"{statuses.total()} photos: {counts}", file=sys.stderr)
    return code


def _process(path: Path, scan: photos.Scan, args: argparse.Namespace, alone: bool) -> tuple[Result, int]:
    """The result and the exit code. A full disk costs the saved files, but not the answer."""
    result = scan.result
    code = OK
    if result.status == "error":
        complain(photos.label(result), result.reason)
    else:
        try:
            result = corrections.apply(result, args)
        except ValueError as error:
            complain(photos.label(result), error)
            code = BAD_INPUT if result.grids else OK
    try:
        _save(path, result, scan, args, alone)
    except OSError as error:
        code = complain(photos.name_of(error.filename or path), "cannot save", error.strerror or error)
    return result, max(code, exit_code(result.status))


def _save(path: Path, result: Result, scan: photos.Scan, args: argparse.Namespace, alone: bool) -> None:
    photo = scan.photo
    if args.out:
        outputs.save_result(args.out, path, result, photo)
    if args.stages and photo:
        from edge.render.stages import Stages

        stages = Stages(outputs.stages_folder(args.stages, outputs.stem_for(path, result), alone))
        scan_photo(photo, stages)  # This is a second scan, since saving would spoil the times of the first.
    if args.save_cells and photo:
        from edge.tools.labelled import save_cells

        labels = corrections.as_inked(scan.result, result, args)
        saved = save_cells(photo, labels, args.save_cells, outputs.stem_for(path, result))
        print(f"{printable(photos.label(result))}: {saved} cells saved", file=sys.stderr)
