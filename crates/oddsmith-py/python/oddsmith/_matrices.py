"""Lists, dicts, arrays, sparse matrices and frames as states and transitions.

They are told apart by what they can do, so that none of their packages is imported.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

from ._engine import Error

Layout: TypeAlias = Literal["edges", "matrix"]


class Transitions(NamedTuple):
    """A chain's states, and `(from, to, chance)` between their numbers."""

    states: Sequence[Any]
    edges: Iterable[tuple[int, int, object]]
    #: Whether the format itself says that repeats add up.
    sums_repeats: bool = False


def transitions(data: Any, layout: Layout | None) -> Transitions:
    """Read `data`. Rows are a matrix unless `layout` or a frame's header says that they are edges."""
    if layout == "edges" and (hasattr(data, "tocoo") or isinstance(data, Mapping)):
        raise Error(f'layout="edges" is for rows of from, to and probability, not a {type(data).__name__}')
    if hasattr(data, "tocoo"):
        return _sparse(data.tocoo())
    if hasattr(data, "columns") and hasattr(data, "iloc"):
        return _frame(data, layout)
    if isinstance(data, Mapping):
        return _nested(data)
    if not isinstance(data, Iterable):
        raise Error(f"a chain is a path, a matrix, a dict of dicts or a list of edges, not {type(data).__name__}")
    # A row of `numpy.matrix` is again a matrix.
    rows = list(getattr(data, "A", data))
    return _edges(map(_plain, rows)) if layout == "edges" else _matrix(rows)


def _plain(values: Any) -> list[Any]:
    if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        raise Error(f"a row must be a list or an array, not {type(values).__name__}")
    dtype: Any = getattr(values, "dtype", None)
    if dtype is None:
        return list(values)
    # `tolist` would widen a float32 that prints as 0.1 into a double that does not.
    array: Any = values
    return list(array.__array__()) if dtype.kind == "f" and dtype.itemsize != 8 else list(array.tolist())


def _not_square(fault: str) -> Error:
    return Error(f'the matrix is not square: {fault}\nhelp: for rows of from, to and probability, use layout="edges"')


def _matrix(rows: list[Any]) -> Transitions:
    def edges() -> Iterator[tuple[int, int, object]]:
        for source, row in enumerate(map(_plain, rows)):
            if len(row) != len(rows):
                raise _not_square(f"it has {len(rows)} rows, and row {source} has {len(row)} entries")
            yield from ((source, to, chance) for to, chance in enumerate(row) if _is_written(chance))

    return Transitions(range(len(rows)), edges())


def _is_written(chance: object) -> bool:
    """For speed only: most of a dense matrix is zeros."""
    return not isinstance(chance, int | float) or chance != 0


def _sparse(matrix: Any) -> Transitions:
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise _not_square(f"its shape is {matrix.shape}")
    edges = zip(matrix.row.tolist(), matrix.col.tolist(), _plain(matrix.data), strict=True)
    return Transitions(range(matrix.shape[0]), edges, sums_repeats=True)


def _edges(rows: Iterable[Sequence[Any]], first: Iterable[Any] = ()) -> Transitions:
    """States are numbered as they appear, after those in `first`."""
    numbers = {state: number for number, state in enumerate(first)}
    edges = []
    for row in rows:
        if len(row) != 3:
            raise Error(f"an edge is from, to and probability, but one has {len(row)} entries")
        source, to, chance = row
        if source != source or to != to:
            raise Error(f"a state is missing in the edge {list(row)}")
        edges.append((numbers.setdefault(source, len(numbers)), numbers.setdefault(to, len(numbers)), chance))
    return Transitions(list(numbers), edges)


def _nested(rows: Mapping[Any, Any]) -> Transitions:
    for state, row in rows.items():
        if not isinstance(row, Mapping):
            raise Error(f"the row of `{state}` must be a dict of next states and their chances")
    return _edges(((state, to, chance) for state, row in rows.items() for to, chance in row.items()), first=rows)


def _frame(frame: Any, layout: Layout | None) -> Transitions:
    header, index = frame.columns.tolist(), frame.index.tolist()
    columns = [_plain(frame.iloc[:, place]) for place in range(len(header))]
    headings = [str(name).lower() for name in header]
    ends = next((ends for ends in (["from", "to"], ["source", "target"]) if set(ends) <= set(headings)), [])
    if layout == "edges" or (layout is None and ends and len(header) == 3):
        order = sorted(range(len(header)), key=lambda place: [*ends, headings[place]].index(headings[place]))
        return _edges(zip(*(columns[place] for place in order), strict=True))
    if len(set(header)) < len(header) or len(set(index)) < len(index):
        raise Error("the frame names a row or a column twice")
    strays = set(index) - set(header)
    if strays and index == list(range(len(index))):
        # Rows without labels are in the order of the columns.
        if len(index) != len(header):
            raise _not_square(f"its shape is {frame.shape}")
        index = header
    elif len(strays) == len(index):
        raise Error(f"no row of the frame has the label of a column: they begin {index[:2]} and {header[:2]}")
    elif strays:
        raise Error(f"the row `{next(label for label in index if label in strays)}` has no column")
    cells = (zip(index, column, strict=True) for column in columns)
    edges = (
        (source, to, chance)
        for to, column in zip(header, cells, strict=True)
        for source, chance in column
        if _is_written(chance)
    )
    return _edges(edges, first=dict.fromkeys(index + header))
