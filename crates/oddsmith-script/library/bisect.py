def bisect_right(a: Sequence, x: object, lo: int = 0, hi: int = None) -> int:
    return _first(lambda index: x < a[index], lo, len(a) if hi is None else hi)


def bisect_left(a: Sequence, x: object, lo: int = 0, hi: int = None) -> int:
    return _first(lambda index: not a[index] < x, lo, len(a) if hi is None else hi)


def _first(holds: Callable, low: int, high: int) -> int:
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if holds(middle) else (middle + 1, high)
    return low


def insort(a: list, x: object) -> None:
    a.insert(bisect_right(a, x), x)


bisect = bisect_right
