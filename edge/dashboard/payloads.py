"""What the dashboard accepts from the broker: messages of a bounded size that the contract's own structs describe.

A newer device may send keys and words that this version lacks. Both reach the page.
"""

import logging
import operator
from collections.abc import Callable
from functools import cache, reduce
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import msgspec
from msgspec import Struct

from edge.contract import topics
from edge.contract.commands import PAYLOADS
from edge.contract.grid import LONGEST_SIDE, MOST_SYMBOLS, Grid
from edge.contract.messages import MAX_REQUEST_CHARS

log = logging.getLogger(__name__)

MAX_BYTES = 4 * 2**20
SMALLER_LIMITS = {topics.REVEAL_STATE: 2**7, topics.STATUS: 2**14, topics.ERROR: 2**14, topics.RESULT: 2**20}
MOST_HOUSES = 256  # A samurai has 131.
JPEG_START = b"\xff\xd8"
JPEG_COMMENT = 0xFE
JPEG_SCAN = 0xDA
MAX_JPEG_SEGMENTS = 64  # So many are searched for the comment. An ordinary file has about ten.


@cache
def _with_any_words(kind: Any, inside: tuple[type, ...] = ()) -> Any:
    """The same type, but taking any text wherever it lists the words that this version knows."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Literal:
        return type(parts[0])
    if origin is Annotated:
        return Annotated[(_with_any_words(parts[0], inside), *parts[1:])]
    if origin is not None:
        opened = tuple(_with_any_words(part, inside) for part in parts)
        return reduce(operator.or_, opened) if origin in (Union, UnionType) else origin[opened]
    if not (isinstance(kind, type) and issubclass(kind, Struct)) or kind in inside:
        return kind
    fields = [
        (field.name, _with_any_words(field.type, (*inside, kind)), _default_of(field))
        for field in msgspec.structs.fields(kind)
    ]
    return msgspec.defstruct(kind.__name__, fields, bases=(kind,), kw_only=True)


def _default_of(field: msgspec.structs.FieldInfo) -> Any:
    if field.default_factory is not msgspec.NODEFAULT:
        return msgspec.field(default_factory=field.default_factory, name=field.encode_name)
    return msgspec.field(default=field.default, name=field.encode_name)


def _completed(sent: Any, checked: Any) -> Any:
    """All that was `sent`, with the contract's defaults for the keys that it left out."""
    if isinstance(checked, list) and checked and isinstance(checked[0], Struct):
        return [_completed(*pair) for pair in zip(sent, checked, strict=True)]
    if not isinstance(checked, Struct):
        return sent
    if isinstance(checked, Grid):
        _check_drawable(checked)
    for name, key in zip(checked.__struct_fields__, checked.__struct_encode_fields__, strict=True):
        value = getattr(checked, name)
        if value is not msgspec.UNSET:
            sent[key] = _completed(sent[key], value) if key in sent else value
    return sent


def _check_drawable(grid: Grid) -> None:
    layers = [rows for rows in (grid.givens, grid.entries, grid.solution) if rows is not None]
    shapes = {(len(rows), len(row.split(" "))) for rows in layers for row in rows or [""]}
    if len(shapes) > 1 or not all(0 < side <= LONGEST_SIDE for side in shapes.pop()):
        raise ValueError("the rows do not make one rectangle")
    if not 0 < len(grid.symbols) <= MOST_SYMBOLS or len(grid.houses) > MOST_HOUSES:
        raise ValueError("no puzzle has so many symbols or houses")
    cells = range(grid.rows * grid.columns)
    if any(len(house.cells) > MOST_SYMBOLS or not all(at in cells for at in house.cells) for house in grid.houses):
        raise ValueError("a house does not lie in the grid")


def _json(kind: type) -> Callable[[bytes], object]:
    decoder = msgspec.json.Decoder(_with_any_words(kind))
    return lambda payload: _completed(msgspec.json.decode(payload), decoder.decode(payload))


def _picture(jpeg: bytes) -> object:
    if not jpeg.startswith(JPEG_START):
        raise ValueError("not a JPEG")
    return {"jpeg": jpeg, "result": _comment(jpeg)}


def _comment(jpeg: bytes) -> str | None:
    """A snapshot's comment is the id of its result."""
    at = len(JPEG_START)
    for _ in range(MAX_JPEG_SEGMENTS):
        if len(jpeg) < at + 4 or jpeg[at + 1] == JPEG_SCAN:
            break
        end = at + 2 + int.from_bytes(jpeg[at + 2 : at + 4])
        if jpeg[at + 1] == JPEG_COMMENT:
            return jpeg[at + 4 : end][:MAX_REQUEST_CHARS].decode(errors="replace").rstrip("\0")
        at = end
    return None


def _one_of(*words: str) -> Callable[[bytes], object]:
    return lambda payload: words[words.index(payload.decode())]


READERS: dict[str, Callable[[bytes], object]] = {
    topics.AVAILABILITY: _one_of(topics.ONLINE, topics.OFFLINE),
    topics.REVEAL_STATE: bytes.decode,
    topics.AUTO_STATE: _one_of(topics.ON, topics.OFF),
    topics.SNAPSHOT: _picture,
    topics.PREVIEW: _picture,
    **{name: _json(kind) for name, kind in PAYLOADS.items() if name not in (topics.EVENT, topics.PROGRESS)},
}


def read(name: str, payload: bytes) -> Any:
    """What the payload of the topic `name` says, as plain data; None when it is empty, too large or malformed."""
    if not 0 < len(payload) <= SMALLER_LIMITS.get(name, MAX_BYTES):
        return None
    try:
        return READERS[name](payload)
    except (msgspec.MsgspecError, ValueError, RecursionError) as error:
        log.debug("Ignored a malformed %s: %s", name, type(error).__name__)
        return None
