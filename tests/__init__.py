"""Tests, laid out like `edge`."""
