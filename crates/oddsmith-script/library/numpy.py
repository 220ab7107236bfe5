"""Arrays of one dimension."""

import math
import operator

import numpy.random

_builtin = _import("builtins")
inf, nan, pi, e = math.inf, math.nan, math.pi, math.e
int_ = int64 = int32 = int
float_ = float64 = float
bool_ = bool


def _length(size: int | tuple) -> int:
    if isinstance(size, int):
        return size
    if len(size) != 1:
        _unsupported("an array of several dimensions")
    return size[0]


def _is_many(value: object) -> bool:
    return isinstance(value, (ndarray, list, tuple, range))


def _uniform_items(values: Iterable, dtype: type = None) -> list:
    """The items as an array holds them: all of the widest type among them."""
    items = list(values)
    if dtype is None:
        kinds = _types_among(items)
        if kinds & {list, tuple, range, ndarray}:
            _unsupported("an array of several dimensions")
        if len(kinds) < 2 or kinds - {bool, int, float, str}:
            return items
        dtype = str if str in kinds else float if float in kinds else int
    return items if dtype is object else [dtype(item) for item in items]


def _elementwise(operation: Callable) -> Callable:
    def apply(a: object, b: object) -> object:
        if not _is_many(a):
            return array([operation(a, item) for item in b]) if _is_many(b) else operation(a, b)
        if not _is_many(b) or len(b) == 1:
            b = b[0] if _is_many(b) else b
            return array([operation(item, b) for item in a])
        if len(a) not in (1, len(b)):
            raise ValueError("operands could not be broadcast together")
        return apply(a[0], b) if len(a) == 1 else array([operation(x, y) for x, y in zip(a, b)])

    return apply


def _mapped(function: Callable) -> Callable:
    return lambda a: array([function(item) for item in a]) if _is_many(a) else function(a)


def _swapped(apply: Callable) -> Callable:
    return lambda a, b: apply(b, a)


def _in_place(apply: Callable) -> Callable:
    def update(a: object, b: object) -> object:
        a[:] = apply(a, b)
        return a

    return update


add = _elementwise(lambda a, b: a or b if isinstance(a, bool) and isinstance(b, bool) else a + b)
subtract = _elementwise(operator.sub)
multiply = _elementwise(operator.mul)
divide = _elementwise(lambda a, b: a / b if b else _unsupported("an array's division by zero"))
floor_divide = _elementwise(operator.floordiv)
mod = _elementwise(operator.mod)
power = _elementwise(operator.pow)
equal = _elementwise(operator.eq)
minimum = _elementwise(_builtin.min)
maximum = _elementwise(_builtin.max)
logical_and = _elementwise(lambda a, b: bool(a and b))
logical_or = _elementwise(lambda a, b: bool(a or b))
logical_not = _mapped(operator.not_)
abs = absolute = _mapped(_builtin.abs)
sqrt, exp, log = _mapped(math.sqrt), _mapped(math.exp), _mapped(math.log)
floor = _mapped(lambda x: float(math.floor(x)))
ceil = _mapped(lambda x: float(math.ceil(x)))
sign = _mapped(lambda x: type(x)((x > 0) - (x < 0)))


def array(object: Iterable, dtype: type = None) -> ndarray:
    return ndarray(_uniform_items(object, dtype))


copy = array


def asarray(a: Iterable, dtype: type = None) -> ndarray:
    return a if isinstance(a, ndarray) and dtype is None else array(a, dtype)


def full(shape: int, fill_value: object, dtype: type = None) -> ndarray:
    return array([fill_value] * _length(shape), dtype)


def zeros(shape: int, dtype: type = float) -> ndarray:
    return full(shape, 0, dtype)


def ones(shape: int, dtype: type = float) -> ndarray:
    return full(shape, 1, dtype)


empty = zeros


def arange(start: float, stop: float = None, step: float = 1, dtype: type = None) -> ndarray:
    if stop is None:
        start, stop = 0 * start, start
    return array([start + index * step for index in range(math.ceil((stop - start) / step))], dtype)


def linspace(start: float, stop: float, num: int = 50) -> ndarray:
    return array([start + (stop - start) * index / _builtin.max(1, num - 1) for index in range(num)])


def _items(a: object) -> Iterable:
    return a._items if isinstance(a, ndarray) else a if _is_many(a) else [a]


def sum(a: Iterable) -> float:
    return _builtin.sum(a if type(a) == "iterator" else _items(a))


def mean(a: Sequence) -> float:
    return sum(a) / len(_items(a))


average = mean


def prod(a: Iterable) -> float:
    return math.prod(_items(a))


def min(a: Iterable) -> float:
    return _builtin.min(_items(a))


def max(a: Iterable) -> float:
    return _builtin.max(_items(a))


amin, amax = min, max


def any(a: Iterable) -> bool:
    return _builtin.any(_items(a))


def all(a: Iterable) -> bool:
    return _builtin.all(_items(a))


def argmin(a: Sequence) -> int:
    return list(a).index(min(a))


def argmax(a: Sequence) -> int:
    return list(a).index(max(a))


def argsort(a: Sequence) -> ndarray:
    return array(sorted(range(len(a)), key=lambda index: a[index]))


def sort(a: Iterable) -> ndarray:
    return array(sorted(a))


def flip(a: Sequence) -> ndarray:
    return array(a[::-1])


def unique(a: Iterable, return_counts: bool = False) -> object:
    values = array(set(a))
    return (values, array([list(a).count(value) for value in values])) if return_counts else values


def bincount(a: Iterable, minlength: int = 0) -> ndarray:
    return array([list(a).count(value) for value in range(_builtin.max(minlength, max(a) + 1))])


def count_nonzero(a: Iterable) -> int:
    return _builtin.sum(bool(item) for item in _items(a))


def flatnonzero(a: Iterable) -> ndarray:
    return array([index for index, item in enumerate(a) if item])


def nonzero(a: Iterable) -> tuple:
    return (flatnonzero(a),)


def where(condition: object, *choices: object) -> object:
    if not choices or not _is_many(condition):
        return choices[not condition] if choices else nonzero(condition)
    yes, no = [choice if _is_many(choice) else [choice] * len(condition) for choice in choices]
    return array([a if holds else b for holds, a, b in zip(condition, yes, no)])


def cumsum(a: Iterable) -> ndarray:
    total = 0
    return array([total := total + item for item in a])


def diff(a: Sequence) -> ndarray:
    return subtract(a[1:], a[:-1])


def dot(a: Sequence, b: Sequence) -> float:
    return sum(multiply(a, b))


def clip(a: object, low: float, high: float) -> object:
    return minimum(maximum(a, low), high)


def round(a: object, decimals: int = 0) -> object:
    return _mapped(lambda item: _builtin.round(item, decimals))(a)


def concatenate(parts: Iterable) -> ndarray:
    return array([item for part in parts for item in _items(part)])


def append(a: Iterable, values: object) -> ndarray:
    return concatenate([a, values]).astype(float) if len(a) == 0 else concatenate([a, values])


def delete(a: Sequence, indexes: object) -> ndarray:
    gone = array(range(len(a)))[_items(indexes)]
    return array([item for index, item in enumerate(a) if index not in gone])


def repeat(a: object, repeats: int) -> ndarray:
    counts = repeats if _is_many(repeats) else [repeats] * len(_items(a))
    return array([item for item, count in zip(_items(a), counts) for _ in range(count)])


def tile(a: Iterable, reps: int) -> ndarray:
    return array(list(a) * reps)


def isin(a: object, among: Iterable) -> object:
    return _mapped(lambda item: item in among)(a)


def array_equal(a: Iterable, b: Iterable) -> bool:
    return list(a) == list(b)


def searchsorted(a: Iterable, v: float, side: str = "left") -> int:
    return _builtin.sum(item < v if side == "left" else item <= v for item in a)


class ndarray:
    def __init__(self, items: list) -> None:
        self._items = items

    size = property(lambda self: len(self._items))
    shape = property(lambda self: (len(self._items),))

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator:
        return iter(self._items)

    def __contains__(self, item: object) -> bool:
        return item in self._items

    def __repr__(self) -> str:
        return f"array({self._items})"

    def __str__(self) -> str:
        return "[" + " ".join([repr(item) for item in self._items]) + "]"

    def item(self) -> object:
        if len(self) != 1:
            raise ValueError("only an array of one item has a single value, or a truth")
        return self._items[0]

    def __bool__(self) -> bool:
        return bool(self.item())

    def __int__(self) -> int:
        return int(self.item())

    def __float__(self) -> float:
        return float(self.item())

    def _indexes(self, key: object) -> Sequence:
        if isinstance(key, slice):
            return range(len(self))[key]
        if isinstance(key, tuple):
            return self._indexes(_length(key))
        return flatnonzero(key) if len(key) and isinstance(key[0], bool) else key

    def __getitem__(self, key: object) -> object:
        if isinstance(key, int):
            return self._items[key]
        if isinstance(key, slice):
            return _View(self, key)
        return ndarray([self._items[index] for index in self._indexes(key)])

    def __setitem__(self, key: object, value: object) -> None:
        indexes = [key] if isinstance(key, int) else self._indexes(key)
        values = list(value) if _is_many(value) else [value]
        values = values * len(indexes) if len(values) == 1 else values
        if len(values) != len(indexes):
            raise ValueError("the shapes do not match")
        for index, value in zip(indexes, values):
            kind = type(self._items[index])
            self._items[index] = kind(value) if kind in (bool, int, float) else value

    def astype(self, dtype: type) -> ndarray:
        return array(self, dtype)

    def tolist(self) -> list:
        return list(self._items)

    def sort(self) -> None:
        self[:] = sorted(self._items)

    def fill(self, value: object) -> None:
        self[:] = value

    sum, mean, prod, min, max, any, all, copy = sum, mean, prod, min, max, any, all, copy
    argmin, argmax, argsort, cumsum, nonzero, dot = argmin, argmax, argsort, cumsum, nonzero, dot
    __add__, __radd__, __iadd__ = add, _swapped(add), _in_place(add)
    __sub__, __rsub__, __isub__ = subtract, _swapped(subtract), _in_place(subtract)
    __mul__, __rmul__, __imul__ = multiply, _swapped(multiply), _in_place(multiply)
    __truediv__, __rtruediv__, __itruediv__ = divide, _swapped(divide), _in_place(divide)
    __floordiv__, __ifloordiv__ = floor_divide, _in_place(floor_divide)
    __mod__, __imod__ = mod, _in_place(mod)
    __pow__, __rpow__, __ipow__ = power, _swapped(power), _in_place(power)
    __and__, __or__, __xor__ = [_elementwise(op) for op in (operator.and_, operator.or_, operator.xor)]
    __iand__, __ior__, __ixor__ = _in_place(__and__), _in_place(__or__), _in_place(__xor__)
    __eq__, __ne__ = equal, _elementwise(operator.ne)
    __lt__, __le__, __gt__, __ge__ = [_elementwise(op) for op in (operator.lt, operator.le, operator.gt, operator.ge)]
    __neg__, __abs__, __matmul__ = _mapped(operator.neg), abs, dot
    __invert__ = _mapped(lambda item: not item if isinstance(item, bool) else ~item)


class _View(ndarray):
    """A slice, which shares its items with the array that it is from."""

    def __init__(self, base: ndarray, part: slice) -> None:
        self._base = base
        self._part = range(len(base))[part]

    @property
    def _items(self) -> tuple:
        items = self._base._items
        return tuple([items[index] for index in self._part])

    def __setitem__(self, key: object, value: object) -> None:
        self._base[self._part[key] if isinstance(key, int) else [self._part[i] for i in self._indexes(key)]] = value
