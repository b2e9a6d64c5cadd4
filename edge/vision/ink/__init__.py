"""The ink on a page whose puzzle is known: what is hidden, what has changed, and what the new ink says."""
