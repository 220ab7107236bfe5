"""The types that answers come in."""

from __future__ import annotations

import numbers
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, cast

from ._engine import digits

if TYPE_CHECKING:
    import numpy
    import pandas
    from numpy.typing import DTypeLike, NDArray

Number: TypeAlias = Fraction | float
"""An exact `Fraction`, an `Approximate`, or `math.inf` for a wait that may never end."""


class _Bounds(NamedTuple):
    low: Fraction
    high: Fraction


class Approximate(float):
    """A float whose true value is proven to lie from `low` to `high`.

    The bounds are fractions, so they hold even where the float is 0.0 or inf. It prints only the
    digits that they support. Arithmetic gives plain floats.
    """

    __slots__ = ("_bounds",)
    _bounds: _Bounds

    def __new__(cls, value: float, low: Fraction, high: Fraction) -> Approximate:
        return bounded(value, _Bounds(low, high))

    @property
    def low(self) -> Fraction:
        """The true value is at least this."""
        return self._bounds.low

    @property
    def high(self) -> Fraction:
        """The true value is at most this."""
        return self._bounds.high

    def __reduce__(self) -> tuple[Any, ...]:
        return Approximate, (float(self), self.low, self.high)

    def __str__(self) -> str:
        return digits(self.low, self.high)

    def __repr__(self) -> str:
        return f"Approximate({self})"


def bounded(value: float, bounds: _Bounds) -> Approximate:
    """The engine passes bounds of its own, which have the same two names."""
    number = float.__new__(Approximate, value)
    number._bounds = bounds
    return number


class _Floats:
    """Conversions for a collection of answers. NumPy and pandas are imported only when asked for."""

    def _numbers(self) -> list[Number]:
        raise NotImplementedError

    def to_numpy(self, dtype: DTypeLike = float) -> NDArray[Any]:
        """The numbers as an array of floats. `dtype=object` keeps fractions and bounds."""
        import numpy

        return numpy.array(self._numbers(), dtype=dtype)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[numpy.float64]:
        return self.to_numpy(float if dtype is None else dtype)


class Series(list[Number], _Floats):
    """A list with a number for each turn, slot or seat."""

    def _numbers(self) -> list[Number]:
        return list(self)

    def to_pandas(self, dtype: DTypeLike = float) -> pandas.Series[Any]:
        """The numbers as a series of floats. `dtype=object` keeps fractions and bounds."""
        import pandas

        return pandas.Series(self.to_numpy(dtype))


class Table(dict[Any, Number], _Floats):
    """A dict with a number for each square or state."""

    def _numbers(self) -> list[Number]:
        return list(self.values())

    def to_pandas(self, dtype: DTypeLike = float) -> pandas.Series[Any]:
        """The numbers as a series of floats, by square or state. `dtype=object` keeps fractions and bounds."""
        import pandas

        return pandas.Series(self.to_numpy(dtype), index=pandas.Index(list(self), tupleize_cols=False))


class _Terms(NamedTuple):
    numerator: int
    denominator: int


numbers.Rational.register(_Terms)


def in_lowest_terms(numerator: int, denominator: int) -> Fraction:
    """`Fraction(a, b)` takes a gcd, which is quadratic. It trusts a `Rational` to be reduced already."""
    return Fraction(cast("numbers.Rational", _Terms(numerator, denominator)))
