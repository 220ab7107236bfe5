class defaultdict(dict):
    def __init__(self, default_factory: Callable = None, contents: Iterable = ()) -> None:
        self.default_factory = default_factory
        self.update(contents)

    def __missing__(self, key: object) -> object:
        if self.default_factory is None:
            raise KeyError(key)
        value = self[key] = self.default_factory()
        return value

    def copy(self) -> defaultdict:
        return defaultdict(self.default_factory, self)


class OrderedDict(dict):
    def move_to_end(self, key: object) -> None:
        self[key] = self.pop(key)

    def __eq__(self, other: object) -> bool:
        return list(self.items()) == list(other.items()) if isinstance(other, OrderedDict) else NotImplemented


class Counter(dict):
    def __init__(self, items: Iterable = (), **counts: int) -> None:
        self.update(items, **counts)

    def __missing__(self, key: object) -> int:
        return 0

    def _count(self, items: Iterable, sign: int) -> None:
        if isinstance(items, dict):
            for item, count in list(items.items()):
                self[item] = self.get(item, 0) + sign * count
        else:
            for item in items:
                self[item] = self.get(item, 0) + sign

    def update(self, items: Iterable = (), **counts: int) -> None:
        self._count(items, 1)
        self._count(counts, 1)

    def subtract(self, items: Iterable = ()) -> None:
        self._count(items, -1)

    def __delitem__(self, key: object) -> None:
        self.__value__.pop(key, None)

    def most_common(self, n: int = None) -> list:
        return sorted(self.items(), key=lambda pair: pair[1], reverse=True)[:n]

    def elements(self) -> Iterator:
        return (item for item, count in self.items() for _ in range(count))

    def total(self) -> int:
        return sum(self.values())

    def copy(self) -> Counter:
        return Counter(self)

    def _combined(self, other: Counter, operation: Callable) -> Counter:
        counts = [(item, operation(self[item], other[item])) for item in {**self, **other}]
        return Counter({item: count for item, count in counts if count > 0})

    def __add__(self, other: Counter) -> Counter:
        return self._combined(other, lambda a, b: a + b)

    def __sub__(self, other: Counter) -> Counter:
        return self._combined(other, lambda a, b: a - b)

    def __and__(self, other: Counter) -> Counter:
        return self._combined(other, min)

    def __or__(self, other: Counter) -> Counter:
        return self._combined(other, max)

    def __le__(self, other: Counter) -> bool:
        return all(self[item] <= other[item] for item in {**self, **other})

    def __ge__(self, other: Counter) -> bool:
        return other <= self

    def __eq__(self, other: object) -> bool:
        return self <= other <= self if isinstance(other, Counter) else NotImplemented

    def __repr__(self) -> str:
        return f"Counter({dict(self.most_common())})" if self else "Counter()"


class deque(list):
    def __init__(self, iterable: Iterable = (), maxlen: int = None) -> None:
        self.maxlen = maxlen
        self.extend(iterable)

    def append(self, item: object) -> None:
        self.__value__.append(item)
        if self.maxlen is not None and len(self) > self.maxlen:
            self.pop(0)

    def appendleft(self, item: object) -> None:
        self.insert(0, item)
        if self.maxlen is not None and len(self) > self.maxlen:
            self.pop()

    def extend(self, items: Iterable) -> None:
        for item in list(items):
            self.append(item)

    def extendleft(self, items: Iterable) -> None:
        for item in list(items):
            self.appendleft(item)

    def __iadd__(self, items: Iterable) -> deque:
        self.extend(items)
        return self

    def __add__(self, items: Iterable) -> deque:
        return deque([*self, *items], self.maxlen)

    def popleft(self) -> object:
        return self.pop(0)

    def rotate(self, n: int = 1) -> None:
        cut = -n % max(1, len(self))
        self[:] = self[cut:] + self[:cut]

    def copy(self) -> deque:
        return deque(self, self.maxlen)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, deque) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"deque({list(self)})" if self.maxlen is None else f"deque({list(self)}, maxlen={self.maxlen})"


class _Named(tuple):
    def __init__(self, *values: object, **named: object) -> None:
        given = self._field_defaults | named
        rest = self._fields[len(values) :]
        if len(values) > len(self._fields) or not named.keys() <= set(rest) <= given.keys():
            raise TypeError(f"{type(self).__name__}() takes the arguments {self._fields}")
        self.__value__ = values + tuple(given[name] for name in rest)

    @classmethod
    def _make(cls, values: Iterable) -> _Named:
        return cls(*values)

    def _asdict(self) -> dict:
        return dict(zip(self._fields, self))

    def _replace(self, **changes: object) -> _Named:
        return type(self)(**(self._asdict() | changes))

    def __repr__(self) -> str:
        return type(self).__name__ + "(" + ", ".join([f"{k}={v!r}" for k, v in self._asdict().items()]) + ")"


def _name_fields(cls: type, names: tuple, defaults: dict) -> type:
    cls._fields = cls.__match_args__ = names
    cls._field_defaults = defaults
    for index, name in enumerate(names):
        setattr(cls, name, property(lambda self, index=index: self[index]))
    return cls


def namedtuple(typename: str, field_names: str | Iterable, *, defaults: Sequence = ()) -> type:
    names = tuple(field_names.replace(",", " ").split() if isinstance(field_names, str) else field_names)
    return _name_fields(_class(typename, (_Named,)), names, dict(zip(names[::-1], defaults[::-1])))
