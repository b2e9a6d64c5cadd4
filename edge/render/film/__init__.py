"""Seeded films of a person who solves a page under the camera. For the demo, the tests and the desk benchmark."""
