"""Reads a TOML file into a struct of sections, and refuses a mistake with its name and the remedy."""

import difflib
import json
import re
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct, inspect, structs

from edge.config.text import decode

MAX_FILE_BYTES = 2**20
SECRET_KEYS = {"password", "broker", "source"}  # These are never quoted back, since a URL may hold a password.
SYNTAX_REMEDY = 'Write each key once, as key = "text" in plain quotes, key = 12 or key = true, under its [section]'
NO_BREAK_SPACE = re.compile(r"""(?m)^[^#"'\n]*\xa0""")  # Before any comment or text in quotes.
TYPE_WORDS = {
    inspect.BoolType: "true or false, without quotes",
    inspect.IntType: "a whole number",
    inspect.FloatType: "a number",
    inspect.StrType: "text in quotes",
    inspect.VarTupleType: 'a list, like ["a", "b"]',
    inspect.TupleType: "four numbers from 0 to 1, like [0.25, 0, 0.75, 1]",
}

S = TypeVar("S", bound=Struct)


class ConfigError(Exception):
    """The message is complete, and holds no password."""


def read_toml(path: Path) -> dict[str, Any]:
    text = _text_of(path)
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        pasted = NO_BREAK_SPACE.search(text)  # It comes with text from a web page, and looks like any other space.
        line = text.count("\n", 0, pasted.start()) + 1 if pasted else None
        remedy = f"Line {line} has a no-break space: type it again as a plain one" if line else SYNTAX_REMEDY
        raise ConfigError(f"{path} is not valid TOML: {error}. {remedy}") from None


def _text_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise ConfigError(f"cannot read {path}: {error.strerror}. Check the path and its permissions") from None
    if len(data) > MAX_FILE_BYTES:
        raise ConfigError(f"{path} is over 1 MB, so it is not a config file. Check the path")
    text = decode(data)
    if text is None:
        raise ConfigError(f"{path} is not text. Save it again as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def build(kind: type[S], table: Mapping[str, Any], origin: str, flags: Mapping[str, object]) -> S:
    """`kind` from the table that was read from `origin`, with the flags laid over it."""
    sections = {field.name: field.type for field in structs.fields(kind)}
    values: dict[str, dict[str, object]] = {name: {} for name in sections}
    for section, keys in table.items():
        if section not in sections or not isinstance(keys, dict):
            raise ConfigError(f"{origin}: {_misplaced(section, keys, sections)}")
        values[section] = {key: _checked(sections, section, key, value, origin) for key, value in keys.items()}
    for name, value in flags.items():
        section, key = name.split(".")
        values[section][key] = _checked(sections, section, key, value, "command line")
    flagged = {name.split(".")[0] for name in flags}
    origins = {name: "command line" if name in flagged else origin for name in sections}
    return kind(**{name: _section(sections[name], name, values[name], origins[name]) for name in sections})


def _section(kind: type[S], name: str, values: dict[str, object], origin: str) -> S:
    try:
        return kind(**values)
    except ValueError as error:  # from a check across the section's keys
        raise ConfigError(f"{origin}: [{name}] {error}") from None


def _checked(sections: Mapping[str, Any], section: str, key: str, value: object, origin: str) -> object:
    fields = {field.name: field for field in structs.fields(sections[section])}
    if key not in fields:
        remedy = _nearest(key, fields)
        if homes := _homes(key, sections):  # not for sure: `host` under [mqtt] is hardly the dashboard's
            remedy = f"Use one of: {', '.join(fields)}. If it is meant for {homes}, move it there"
        raise ConfigError(f"{origin}: [{section}] has no key {key!r}. {remedy}")
    try:
        return msgspec.convert(value, fields[key].type)
    except msgspec.ValidationError:
        shown = "" if key in SECRET_KEYS else f" = {toml_value(value)[:80]}"
        raise ConfigError(f"{origin}: [{section}] {key}{shown} is not allowed. {_remedy(fields[key])}") from None


def _misplaced(name: str, value: object, sections: Mapping[str, Any]) -> str:
    if name in sections:
        return f"{name} is a section. Write [{name}] once, on a line of its own, with its keys below"
    if isinstance(value, dict):
        return f"there is no section [{name}]. {_nearest(name, sections)}"
    remedy = f"Move it under {homes}" if (homes := _homes(name, sections)) else _nearest(name, sections)
    return f"{name!r} stands outside any section. {remedy}"


def _homes(key: str, sections: Mapping[str, Any]) -> str:
    """The sections that have this key, in words; empty if none has."""
    return " or ".join(f"[{name}]" for name, kind in sections.items() if key in kind.__struct_fields__)


def _nearest(name: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(name.lower(), list(known), n=1)
    return f"Did you mean {close[0]}?" if close else f"Remove it, or use one of: {', '.join(known)}"


def _remedy(field: structs.FieldInfo) -> str:
    return f"Use {_allowed(field)}, or leave it out for {toml_value(field.default)} ({description(field)})"


def _allowed(field: structs.FieldInfo) -> str:
    """The values that a key takes, in words."""
    kind = inspect.type_info(field.type)
    kind = kind.type if isinstance(kind, inspect.Metadata) else kind
    kind = kind.types[0] if isinstance(kind, inspect.UnionType) else kind
    if isinstance(kind, inspect.LiteralType):
        return "one of " + ", ".join(map(toml_value, kind.values))
    if isinstance(kind, inspect.StrType) and kind.pattern:
        return "text of the form described"
    bounds = {"ge": "at least {}", "gt": "over {}", "le": "at most {}", "max_length": "at most {} long"}
    limits = [words.format(limit) for name, words in bounds.items() if (limit := getattr(kind, name, None)) is not None]
    return TYPE_WORDS.get(type(kind), "another value") + (f" ({', '.join(limits)})" if limits else "")


def description(field: structs.FieldInfo) -> str:
    return str(msgspec.json.schema(field.type).get("description", "")).rstrip(".")


def toml_value(value: object) -> str:
    return json.dumps(value, default=str, ensure_ascii=False)
