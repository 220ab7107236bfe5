"""Arrays and series as plain lists.

They are told apart by what they can do, so that none of their packages is imported.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set
from typing import Any

from ._engine import Error


def plain(values: Any) -> list[Any]:
    """The entries of a list, an array or a series."""
    if isinstance(values, str | Mapping | Set) or is_frame(values) or not isinstance(values, Iterable):
        raise Error(f"a row must be a list or an array, not {type(values).__name__}")
    array: Any = values
    if not hasattr(array, "dtype"):
        return list(values)
    if hasattr(array, "filled") and array.mask.any():
        raise Error("the array has masked entries\nhelp: say what they stand for, as with .filled(0)")
    # `tolist` would widen a float32 that prints as 0.1 into a double that does not.
    if array.dtype.kind == "f" and (floats := array.__array__()).dtype.itemsize < 8:
        return list(floats)
    return list(array.tolist())


def is_frame(value: object) -> bool:
    return hasattr(value, "iloc") and hasattr(type(value), "columns")


def is_series(value: object) -> bool:
    """Whether it is a pandas series, which is like both a list and a dict."""
    return hasattr(value, "iloc") and not is_frame(value)


def has_default_index(data: Any) -> bool:
    """Whether the index of a frame or a series only counts its rows."""
    return data.index.name is None and bool(data.index.tolist() == list(range(len(data))))
