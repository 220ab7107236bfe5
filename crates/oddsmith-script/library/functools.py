def reduce(function: Callable, iterable: Iterable, *initial: object) -> object:
    items = iter(iterable)
    value = initial[0] if initial else next(items)
    for item in items:
        value = function(value, item)
    return value


def partial(function: Callable, *first: object, **named: object) -> Callable:
    return lambda *rest, **more: function(*first, *rest, **(named | more))


def cache(function: Callable, most: int | None = None) -> Callable:
    known = {}

    def cached(*values: object, **named: object) -> object:
        key = values, tuple(named.items())
        value = known[key] if key in known else function(*values, **named)
        if most is not None:
            known.pop(key, None)
        known[key] = value
        if most is not None and len(known) > most:
            del known[next(iter(known))]
        return value

    return cached


def lru_cache(maxsize: int | Callable | None = 128) -> Callable:
    return cache(maxsize, 128) if callable(maxsize) else lambda function: cache(function, maxsize)


def wraps(wrapped: Callable) -> Callable:
    return lambda wrapper: wrapper


def total_ordering(cls: type) -> type:
    if "__lt__" not in _members(cls):
        _unsupported("`total_ordering` without `__lt__`")
    implied = {
        "__le__": lambda a, b: a < b or a == b,
        "__gt__": lambda a, b: not a < b and a != b,
        "__ge__": lambda a, b: not a < b,
    }
    for name in implied.keys() - _members(cls).keys():
        setattr(cls, name, implied[name])
    return cls
