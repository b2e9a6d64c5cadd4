"""`sudoku-edge export`: a device's latest sheets, labelled as they were read and corrected, to teach the networks."""

import argparse
from pathlib import Path

import msgspec

from edge.cli.run import add_config_arguments, config_of
from edge.cli.terminal import NOT_SOLVED, OK, complain, printable
from edge.tools.export import sheets_on
from edge.tools.labelled import save_cells


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="the sheets are added to those that it has")
    add_config_arguments(parser, "--broker", "--device-id")


def run(args: argparse.Namespace) -> int:
    try:
        config = config_of(args)
        counts = [save_cells(photo, result, args.folder, config.device_id) for photo, result in sheets_on(config)]
    except (ValueError, msgspec.DecodeError) as error:
        return complain(error)
    except OSError as error:
        return complain(args.folder, "cannot save the sheets", error.strerror)
    if not any(counts):
        complain("the device has no photo of a solved puzzle: show it one, and correct what it misreads")
        return NOT_SOLVED
    print(f"Saved {sum(counts)} cells of {sum(map(bool, counts))} pictures in {printable(args.folder)}")
    return OK
