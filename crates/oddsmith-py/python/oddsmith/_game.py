"""What races and peg boards share: they are files, with changes laid over them."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias

from . import _engine, _rules
from ._chain import Chain
from ._questions import Terms
from ._report import Report

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

Source: TypeAlias = str | os.PathLike[str] | Mapping[str, Any] | None


def examples() -> dict[str, str]:
    """The file of each bundled game, by its name."""
    return dict(_engine.bundled())


def compare(a: Game, b: Game, **terms: Unpack[Terms]) -> Report:
    """The summaries of two versions of a game side by side, with their differences."""
    position = a._position(terms)
    report = a._engine.compare(b._engine, position, terms.get("exact"))
    return Report(report, _square, lambda: a._engine.draw_beside(b._engine, report, position))


def _square(name: str) -> int | str:
    return int(name) if name.isdecimal() else name


class Game:
    """A race or a peg board. It holds the text of its file, so its pickle needs no file."""

    _IS_RACE: ClassVar[bool]

    def __init__(self, name: str, text: str, settings: Sequence[str] = ()) -> None:
        self._file = (name, text, tuple(settings))
        self._engine = _engine.Game(self._IS_RACE, *self._file)

    @classmethod
    def _read(cls, source: Source, rules: Mapping[str, Any]) -> Self:
        untitled = "A race" if cls._IS_RACE else "A peg board"
        if source is None:
            return cls(untitled, _rules.document(rules))
        if isinstance(source, Mapping):
            name, text = untitled, _rules.document(source)
        elif isinstance(source, str) and "\n" in source:
            name, text = untitled, source
        else:
            name, text = _engine.source(os.fsdecode(source), isinstance(source, os.PathLike))
        return cls(name, text, _rules.settings(rules))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._file

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}>"

    @property
    def name(self) -> str:
        """The name that its file gives it, or else the file's own."""
        return self._engine.title

    def replace(self, /, **rules: Any) -> Self:
        """The same game with other rules. A dict changes only the entries that it lists, and `None` removes one."""
        name, text, settings = self._file
        return type(self)(name, text, [*settings, *_rules.settings(rules)])

    def summary(self, **terms: Unpack[Terms]) -> Report:
        """The answers that are most likely wanted."""
        report, position = self._report("summary", terms), self._position(terms)
        return Report(report, _square, lambda: self._engine.draw(report, position))

    def svg(self, **terms: Unpack[Terms]) -> str:
        """The picture of the board that the command's `--plot` writes, and that a notebook shows."""
        return self._engine.draw(None, self._position(terms))

    def _repr_svg_(self) -> str:
        return self.svg()

    def worth(self, **terms: Unpack[Terms]) -> Report:
        """What each square's action or each peg is worth: the change in the mean without it."""
        return Report(self._engine.worth(self._position(terms), terms.get("exact")), _square)

    def simulate(
        self, games: int | None = None, *, seed: int = 1, rounds: int | None = None, **terms: Unpack[Terms]
    ) -> Report:
        """Estimates from seeded games of at most `rounds` rounds, beside the computed answers."""
        report = self._engine.simulate((games, seed, rounds), self._position(terms), terms.get("exact"))
        return Report(report, _square)

    def play(self, *, seed: int = 1, rounds: int | None = None, **terms: Unpack[Terms]) -> list[str]:
        """One seeded game, move by move."""
        return self._engine.play((None, seed, rounds), self._position(terms))

    def chain(self, **terms: Unpack[Terms]) -> Chain:
        """The chain of one player or one ball."""
        return Chain(self._engine.model(self._position(terms)), self.name)

    def _position(self, terms: Terms) -> _engine.Position:
        raise NotImplementedError

    def _report(self, topic: str, terms: Terms) -> _engine.Report:
        return self._engine.report(topic, self._position(terms), terms.get("exact"))

    def _entry(self, topic: str, key: str, terms: Terms) -> Any:
        """The answer `key` among those that the command gives for the flag `topic`."""
        return self._report(topic, terms).answers(_square)[key]
