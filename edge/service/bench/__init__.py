"""What `sudoku-edge bench` measures."""
