"""The trained cell model, installed as `edge.models`."""
