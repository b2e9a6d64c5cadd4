import json

import pytest
from jsonschema import Draft202012Validator, ValidationError

from edge.contract.grid import Repair
from scripts.reference import ROOT
from tests.support.puzzles import EVERY_SHAPE, generated, known_grid, known_result

SCHEMA = json.loads((ROOT / "docs/result.schema.json").read_text())


@pytest.fixture
def result():
    return json.loads(known_result(known_grid(generated(), repairs=[Repair(1, 1, 8, 9)])).to_json())


@pytest.mark.parametrize(("kind", "size"), EVERY_SHAPE)
def test_every_shape_fits_it(kind, size):
    result = json.loads(known_result(known_grid(generated(kind, size=size))).to_json())
    Draft202012Validator(SCHEMA).validate(result)


def test_it_is_open_to_new_keys_and_words(result):
    Draft202012Validator.check_schema(SCHEMA)
    result |= {"status": "novel", "trigger": "timer", "extra": 1}
    result["puzzles"][0] |= {"kind": "killer", "cages": []}
    Draft202012Validator(SCHEMA).validate(result)


@pytest.mark.parametrize("change", [{"givens": "123"}, {"mistakes": [{"row": 0, "col": 1}]}, {"status": None}])
def test_it_refuses_what_is_never_sent(result, change):
    result["puzzles"][0] |= change
    with pytest.raises(ValidationError):
        Draft202012Validator(SCHEMA).validate(result)
