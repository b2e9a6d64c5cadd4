"""Scenes for the finder network: puzzles among other things, seen from afar and from close by."""
