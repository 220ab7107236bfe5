"""Lists, dicts, arrays and sparse matrices as states and transitions."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

from ._arrays import plain
from ._engine import Error

Layout: TypeAlias = Literal["edges", "matrix"]


class Transitions(NamedTuple):
    """A chain's states, and `(from, to, chance)` between their numbers."""

    states: Sequence[Any]
    edges: Iterable[tuple[int, int, object]]
    layout: Layout
    #: So many of the first states have a row, even if it is empty.
    rows: int
    #: Whether the format itself says that repeats add up.
    sums_repeats: bool = False


def transitions(data: Any, layout: Layout | None) -> Transitions:
    """Read `data`. Rows are a matrix unless `layout` says that they are edges."""
    if layout == "edges" and (hasattr(data, "tocoo") or isinstance(data, Mapping)):
        raise Error(f'layout="edges" is for rows of from, to and probability, not a {type(data).__name__}')
    if hasattr(data, "tocoo"):
        return _sparse(data.tocoo())
    if isinstance(data, Mapping):
        return _nested(data)
    if not isinstance(data, Iterable):
        raise Error(f"a chain is a path, a matrix, a dict of dicts or a list of edges, not {type(data).__name__}")
    # A row of `numpy.matrix` is again a matrix.
    rows = list(getattr(data, "A", data))
    return _edges(map(plain, rows)) if layout == "edges" else _matrix(rows)


def _not_square(fault: str) -> Error:
    return Error(f'the matrix is not square: {fault}\nhelp: for rows of from, to and probability, use layout="edges"')


def _matrix(rows: list[Any]) -> Transitions:
    def edges() -> Iterator[tuple[int, int, object]]:
        for source, row in enumerate(map(plain, rows)):
            if len(row) != len(rows):
                raise _not_square(f"it has {len(rows)} rows, and row {source} has {len(row)} entries")
            yield from ((source, to, chance) for to, chance in enumerate(row) if _is_written(chance))

    return Transitions(range(len(rows)), edges(), "matrix", len(rows))


def _is_written(chance: object) -> bool:
    """For speed only: most of a dense matrix is zeros."""
    return not isinstance(chance, int | float) or chance != 0


def _sparse(matrix: Any) -> Transitions:
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise _not_square(f"its shape is {matrix.shape}")
    edges = zip(matrix.row.tolist(), matrix.col.tolist(), plain(matrix.data), strict=True)
    return Transitions(range(matrix.shape[0]), edges, "matrix", matrix.shape[0], sums_repeats=True)


def _edges(rows: Iterable[Sequence[Any]], first: Iterable[Any] = ()) -> Transitions:
    """States are numbered as they appear, after those in `first`."""
    numbers: dict[Any, int] = {}

    def number(state: Any) -> int:
        # Both ways to encode an accent are one name.
        state = unicodedata.normalize("NFC", state) if type(state) is str else state
        return numbers.setdefault(state, len(numbers))

    listed = len({number(state) for state in first})
    edges = []
    for row in rows:
        if len(row) != 3:
            raise Error(f"an edge is from, to and probability, but one has {len(row)} entries")
        source, to, chance = row
        if source != source or to != to:
            raise Error(f"a state is missing in the edge {list(row)}")
        edges.append((number(source), number(to), chance))
    _check_types(list(numbers), {source for source, _, _ in edges}.union(range(listed)))
    return Transitions(list(numbers), edges, "edges", listed)


def _check_types(states: list[Any], with_row: set[int]) -> None:
    """Refuse a state with no row that is another but for its type, as when JSON has made `"1"` of the key `1`."""
    rowless = {str(state): state for number, state in enumerate(states) if number not in with_row}
    for number in with_row if rowless else ():
        if (name := str(states[number])) in rowless:
            raise Error(
                f"{rowless[name]!r} has no row, and looks like a misspelling of {states[number]!r}\n"
                "help: give both one type; or, if it is a state of its own, give it a row"
            )


def _nested(rows: Mapping[Any, Any]) -> Transitions:
    for state, row in rows.items():
        if not isinstance(row, Mapping):
            raise Error(f"the row of `{state}` must be a dict of next states and their chances")
    return _edges(((state, to, chance) for state, row in rows.items() for to, chance in row.items()), first=rows)
