"""Several answers together, for programs and for people."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from html import escape
from typing import Any

from . import _engine


class Report(Mapping[str, Any]):
    """Answers by the keys of the command's JSON. It prints as the command does, and a notebook shows its page."""

    #: The rules and the unit, as they were understood.
    rules: list[str]
    #: Remarks that are no answers, such as what was left out.
    notes: list[str]

    def __init__(
        self, report: _engine.Report, draw: Callable[[], str] | None = None, states: Sequence[Any] = ()
    ) -> None:
        self._answers, self._text = report.answers(states), report.text()
        self.rules, self.notes = report.rules, report.notes
        # Drawing waits until the page is wanted.
        self._page: Callable[[], str] | str = draw or f"<pre>{escape(repr(self))}</pre>"
        self._has_pictures = draw is not None

    def html(self) -> str:
        """The page that the command's `--report` writes. A report without pictures gives its text."""
        if callable(self._page):
            self._page = self._page()
        return self._page

    def __getstate__(self) -> dict[str, Any]:
        # The finished page travels, because the game behind it may not pickle.
        return {**vars(self), "_page": self.html()}

    def __getitem__(self, key: str) -> Any:
        return self._answers[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._answers)

    def __len__(self) -> int:
        return len(self._answers)

    def __repr__(self) -> str:
        return "\n".join([self._text.rstrip(), *(f"note: {note}" for note in self.notes)])

    def _repr_html_(self) -> str:
        if not self._has_pictures:
            return self.html()
        # A frame keeps the page's styles and script apart from the notebook's.
        style = "width: 100%; height: 45em; border: 0; resize: vertical"
        return (
            f'<iframe title="Report" sandbox="allow-scripts" style="{style}" srcdoc="{escape(self.html())}"></iframe>'
        )
