"""One file for each network: its layers, the batches that it is taught with, its loss and its scores."""
