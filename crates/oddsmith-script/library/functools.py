def reduce(function: Callable, iterable: Iterable, *initial: object) -> object:
    items = iter(iterable)
    value = initial[0] if initial else next(items)
    for item in items:
        value = function(value, item)
    return value


def partial(function: Callable, *first: object, **named: object) -> Callable:
    return lambda *rest, **more: function(*first, *rest, **(named | more))


def cache(function: Callable) -> Callable:
    known = {}

    def cached(*values: object, **named: object) -> object:
        key = values, tuple(named.items())
        if key not in known:
            known[key] = function(*values, **named)
        return known[key]

    return cached


def lru_cache(maxsize: int | Callable | None = 128) -> Callable:
    return cache(maxsize) if callable(maxsize) else cache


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
