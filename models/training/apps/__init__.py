"""Screenshots of Sudoku programs in known states, with their labels."""
