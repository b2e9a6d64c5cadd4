"""Grids, rules, solving, hints and generating. Knows nothing of images."""
