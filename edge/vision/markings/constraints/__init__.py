"""Reads thermometers, arrows, marks between cells and odd and even cells, as constraints."""
