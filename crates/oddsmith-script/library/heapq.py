"""The order within a heap would be CPython's own, so only these are here."""


def nlargest(n: int, iterable: Iterable, key: Callable = None) -> list:
    return sorted(iterable, key=key, reverse=True)[: max(n, 0)]


def nsmallest(n: int, iterable: Iterable, key: Callable = None) -> list:
    return sorted(iterable, key=key)[: max(n, 0)]
