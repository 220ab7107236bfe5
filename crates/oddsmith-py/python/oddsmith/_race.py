"""Race boards."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, cast

from ._answers import Number, Series, Table
from ._game import Game, Source
from ._questions import Questions, Terms, check_terms

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._engine import Position


def race(source: Source = None, /, **rules: Any) -> Race:
    """A race from a bundled name, a path, a file's text, a dict, or keyword arguments alone.

    The keywords are the keys of a race file. With a `source`, they change it as `Race.replace` does.

    >>> race(finish=4, roll="d2", overshoot="finish", squares={1: "miss"}).within(2)
    Fraction(1, 4)
    """
    return Race._read(source, rules)


class Race(Game, Questions):
    """A race made by `race`.

    Questions take `per="roll"` to count rolls and not turns, and `start=`: a square by number or
    name, or a list with one for each player. Those about seats take `players=`, 2 by default.
    """

    _IS_RACE = True

    def wins(self, **terms: Unpack[Terms]) -> Series:
        """Each seat's chance of winning."""
        return cast("Series", self._entry("wins", "wins", terms))

    def draw(self, **terms: Unpack[Terms]) -> Number:
        """The chance that nobody ever finishes."""
        return cast("Number", self._entry("wins", "draw", terms))

    def rounds(self, **terms: Unpack[Terms]) -> Number | None:
        """The mean number of rounds in a game that somebody wins; `None` if nobody can."""
        return cast("Number | None", self._entry("wins", "rounds", terms))

    def landings(self, **terms: Unpack[Terms]) -> Table:
        """The expected landings on each square. On a ring, each square's share of all landings."""
        return cast("Table", self._entry("landings", "landings", terms))

    def ever_landing(self, **terms: Unpack[Terms]) -> Table:
        """The chance of ever landing on each square."""
        return cast("Table", self._entry("landings", "ever_landing", terms))

    def _position(self, terms: Terms) -> Position:
        check_terms(terms, "start", "per", "players")
        start = terms.get("start")
        squares = (
            [] if start is None else [start] if isinstance(start, str) or not isinstance(start, Iterable) else start
        )
        return terms.get("players"), [str(square) for square in squares], terms.get("per", "turn"), None

    def _ask(self, question: str, argument: object, terms: Terms) -> Any:
        # A square may have several states, which the report adds up.
        if question in ("visits", "turns_left", "long_run"):
            return self._entry(question, question, terms)
        return self._engine.ask((question, argument), self._position(terms), terms.get("exact"))
