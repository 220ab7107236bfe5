"""Several answers together, for programs and for people."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from . import _engine


@dataclass(frozen=True, eq=False, repr=False)
class Report(Mapping[str, Any]):
    """Answers by the keys of the command's JSON. It prints as the command does."""

    _answers: dict[str, Any]
    _text: str
    #: The rules and the unit, as they were understood.
    rules: list[str]
    #: Remarks that are no answers, such as what was left out.
    notes: list[str]

    @classmethod
    def of(cls, report: _engine.Report, state: Callable[[str], Any]) -> Report:
        """From the engine's report, in which `state` gives what each name stands for."""
        return cls(report.answers(state), report.text(), report.rules, report.notes)

    def __getitem__(self, key: str) -> Any:
        return self._answers[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._answers)

    def __len__(self) -> int:
        return len(self._answers)

    def __repr__(self) -> str:
        return "\n".join([self._text.rstrip(), *(f"note: {note}" for note in self.notes)])
