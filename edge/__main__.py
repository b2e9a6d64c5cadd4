"""`python -m edge` is the `sudoku-edge` command."""

import sys

from edge.cli.main import main

sys.exit(main())
