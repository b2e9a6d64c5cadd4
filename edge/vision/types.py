"""Array types shared by everything that handles pictures."""

from typing import Any

from numpy.typing import NDArray

# OpenCV's stubs promise no element type, so these names document rather than check it.
Image = NDArray[Any]
"""uint8, grey (h, w) or BGR (h, w, 3)."""
Floats = NDArray[Any]
