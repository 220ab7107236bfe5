"""Keyword arguments as the text of a game file, so that one reader checks every game."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from typing import Any

from ._arrays import has_default_index, is_series, plain
from ._engine import Error, written


def document(rules: Mapping[str, Any]) -> str:
    """A TOML file. An entry of a table has its own line, so that an error can show it."""
    tables = {key: value for key, value in rules.items() if isinstance(value, Mapping)}
    lines = _entries({key: value for key, value in rules.items() if key not in tables})
    for key, table in tables.items():
        lines += [f"[{_key(key)}]", *_entries(table)]
    return "".join(f"{line}\n" for line in lines)


def settings(rules: Mapping[str, Any]) -> list[str]:
    """Changes as for `--set`. A dict changes only the entries that it lists, and `None` removes one."""
    changes = {}
    for key, value in rules.items():
        # The faces of a roll are one value, not rules to pick from.
        if isinstance(value, Mapping) and key != "roll":
            changes.update({f"{key}.{inner}": entry for inner, entry in _items(value)})
        else:
            changes[key] = value
    return [f"{key}={'' if value is None else _value(value)}" for key, value in changes.items()]


def _items(table: Mapping[Any, Any]) -> Iterable[tuple[Any, Any]]:
    if isinstance(table, defaultdict) and table.default_factory and table.default_factory():
        raise Error("a defaultdict's default would be left out\nhelp: give a dict that lists every entry")
    return table.items()


def _entries(table: Mapping[Any, Any]) -> list[str]:
    return [f"{_key(key)} = {_value(value)}" for key, value in _items(table) if value is not None]


def _key(key: object) -> str:
    text = ", ".join(map(str, key)) if isinstance(key, tuple | range) else str(key)
    return text if text.isascii() and text.isalnum() else _value(text)


def _value(value: Any) -> str:
    if isinstance(value, Mapping):
        return f"{{{', '.join(_entries(value))}}}"
    if isinstance(value, Set):
        raise Error("a set has no order and no repeats\nhelp: give a list")
    if hasattr(value, "iloc") and not _is_list(value):
        raise Error("a series or a frame could stand for a list or for a dict\nhelp: give .tolist() or .to_dict()")
    if isinstance(value, Iterable) and not isinstance(value, str):
        return f"[{', '.join(map(_value, plain(value)))}]"
    if isinstance(value, int):
        return str(value).lower()
    # The reader takes a number in quotes as it is written, be it 0.1 or 1/3.
    return json.dumps(str(value) if value is None else written(value), ensure_ascii=False)


def _is_list(data: Any) -> bool:
    """Whether it is a series whose labels say nothing, unlike those of `value_counts`."""
    return is_series(data) and has_default_index(data) and data.name not in ("count", "proportion")
