"""From an image to grids, cells and what the model makes of them."""
