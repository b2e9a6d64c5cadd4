"""Reads a Sudoku from a photo and solves it."""

__version__ = "0.1.0"
