"""Screenshots to train on, in the one font that the tests install."""

import edge
from edge.contract.puzzles import packed
from edge.vision.flatten import cell_size, grey_of
from edge.vision.locate.finder import find_grids
from models.training import photos
from models.training.apps import web
from models.training.apps.__main__ import write


def test_boards_in_chromium_show_what_their_labels_say(tmp_path):
    write(tmp_path, {web.SOURCE: web.shots(6, "builtin")})
    train, val = (list(photos.sheets(tmp_path, split)) for split in ("train", "val"))
    assert (len(train), len(val)) == (5, 1)
    for image, crossings, label in train + val:
        grid = edge.scan(image).grids[0]
        assert "".join(map(max, packed(grid.givens), packed(grid.entries))) == label["digits"]
        found = find_grids(grey_of(image))[0].crossings
        assert abs(found - crossings).mean() < 0.03 * cell_size(crossings)
