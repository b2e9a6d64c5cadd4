"""Renders pages and trains the cell model. Not shipped."""
