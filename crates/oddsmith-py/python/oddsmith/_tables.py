"""Frames, and rows with words in them, as tables for the reader of CSV files."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from ._arrays import has_default_index, is_frame, is_series, plain
from ._engine import Error, Model, is_number, written
from ._matrices import Layout


class Table(NamedTuple):
    """Rows of cells. `None` is a blank."""

    rows: Sequence[Sequence[Any]]
    #: Whether the first row is known to be a header.
    has_header: bool

    def states(self, model: Model) -> list[Any]:
        """The values that `model` has turned into names. Those beside the rows go before those above them."""
        missing = set(map(str, model.states()))
        found = {}
        body = self.rows[self.has_header :]
        cells = chain((row[0] for row in body if row), *self.rows)
        # A chance of 1.0 must not pass for the state "1".
        for cell in sorted(cells, key=lambda cell: isinstance(cell, float)):
            name = unicodedata.normalize("NFC", written(cell).strip())
            if name in missing:
                missing.remove(name)
                found[name] = cell
            if not missing:
                break
        return [found.get(str(name), name) for name in model.states()]


def table(data: Any, layout: Layout | None) -> Table | None:
    """`data` as a table, unless it is a bare matrix or bare edges, whose states may be any values."""
    if is_series(data) and data.index.nlevels > 1:
        data = data.to_frame("probability")
    if is_frame(data):
        return _frame(data, layout)
    if hasattr(data, "tolist") and getattr(data.dtype, "kind", None) in ("O", "U"):
        data = plain(data)
    if not isinstance(data, Sequence) or not data:
        return None
    if all(isinstance(row, Mapping) and all(isinstance(key, str) for key in row) for row in data):
        header = list(dict.fromkeys(key for row in data for key in row))
        return Table([header, *([row.get(key) for key in header] for row in data)], has_header=True)
    top = [plain(row) for row in data[:2]]
    numbers = top[0][2:] if layout == "edges" else chain(*top)
    if any(isinstance(cell, str) and not is_number(cell) for cell in numbers):
        return Table([plain(row) for row in data], has_header=False)
    return None


def _frame(frame: Any, layout: Layout | None) -> Table:
    if frame.index.nlevels > frame.columns.nlevels:
        return _frame(frame.reset_index(), layout)
    header = frame.columns.tolist()
    index = frame.index.tolist()
    if len(set(header)) < len(header):
        raise Error("the frame names a column twice")
    columns = [_blanked(frame.iloc[:, place]) for place in range(len(header))]
    labels = set(map(written, index))
    headings = set() if layout == "edges" else set(map(written, header))
    # In a frame that was read without `index_col`, the first column holds the labels.
    if has_default_index(frame) and not (header and labels <= headings and is_number(written(header[0]))):
        return Table([header, *zip(*columns, strict=True)], has_header=True)
    # This heading tells the reader that numbers are labels, and do not just count the rows.
    corner = "from" if labels & headings else frame.index.name
    return Table([[corner, *header], *zip(index, *columns, strict=True)], has_header=True)


def _blanked(column: Any) -> Iterable[Any]:
    """The values of `column`, with a blank for each that is missing, as in a pivot."""
    return [None if is_missing else value for value, is_missing in zip(plain(column), column.isna(), strict=True)]
