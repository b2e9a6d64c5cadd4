"""The order in which a person reads the grids of a page."""

from collections.abc import Sequence

import numpy as np

from edge.vision.types import Floats


def reading_order(outlines: Sequence[Floats]) -> list[int]:
    """Row by row, each from left to right, whichever way the page lies. Corners start at each puzzle's top left."""
    if len(outlines) < 2:
        return list(range(len(outlines)))
    corners = np.array(outlines)
    across = (corners[:, 1] - corners[:, 0] + corners[:, 2] - corners[:, 3]).sum(axis=0)
    down = (corners[:, 3] - corners[:, 0] + corners[:, 2] - corners[:, 1]).sum(axis=0)
    # The pseudo-inverse also copes with grids that lie head to head, whose directions cancel.
    upright = corners @ np.linalg.pinv(np.array([across, down]))
    lefts = upright[..., 0].mean(axis=1)
    tops = upright[..., 1].min(axis=1)
    middles = upright[..., 1].mean(axis=1)
    rows: list[list[int]] = []
    for index in np.argsort(tops).tolist():
        if rows and tops[index] < middles[rows[-1][0]]:
            rows[-1].append(index)
        else:
            rows.append([index])
    return [index for row in rows for index in sorted(row, key=lambda each: lefts[each])]
