"""The module stands for every generator too. An upper end is left out, unlike that of `random.randint`."""

import random as _random

import numpy

seed = _random.seed


def default_rng(seed: object = None) -> object:
    return _import("numpy.random")


RandomState = Generator = default_rng


def _sized(draw: Callable, size: int | tuple | None) -> object:
    return draw() if size is None else numpy.ndarray([draw() for _ in range(numpy._length(size))])


def _lazily(draw: Callable, size: int | tuple | None) -> object:
    """The same for a single draw, which can wait until its item is looked at."""
    return draw() if size is None else _sized(lambda: _later(draw), size)


def random(size: int = None) -> object:
    return _sized(_random.random, size)


random_sample = ranf = sample = random


def rand(*shape: int) -> object:
    return random(shape or None)


def uniform(low: float = 0, high: float = 1, size: int = None) -> object:
    return _sized(lambda: _random.uniform(low, high), size)


def integers(low: int, high: int = None, size: int = None, dtype: type = int, endpoint: bool = False) -> object:
    if high is None:
        low, high = 0, low
    low, high = int(low), int(high) - 1 + endpoint
    return _lazily(lambda: _random.randint(low, high), size)


randint = integers


def random_integers(low: int, high: int = None, size: int = None) -> object:
    return integers(1, low + 1, size) if high is None else integers(low, high + 1, size)


def _population(items: int | Iterable) -> Sequence:
    return range(items) if isinstance(items, int) else numpy._uniform_items(items)


def choice(a: int | Iterable, size: int = None, replace: bool = True, p: Iterable = None) -> object:
    items = _population(a)
    if p is not None:
        p = tuple(p)
        if abs(sum(p) - 1) > 1.5e-8:
            raise ValueError("probabilities do not sum to 1")
    if replace or size is None:
        return _lazily(lambda: _random.choice(items) if p is None else _random._weighted(items, p), size)
    if p is None:
        return numpy.array(_random.sample(items, numpy._length(size)))
    items, p, picked = list(items), list(p), []
    for _ in range(numpy._length(size)):
        index = _random._weighted(range(len(p)), tuple(p))
        p.pop(index)
        picked.append(items.pop(index))
    return numpy.array(picked)


def shuffle(x: list) -> None:
    _random.shuffle(x.__items__ if isinstance(x, numpy.ndarray) else x)


def permutation(x: int | Iterable) -> object:
    items = numpy.array(_population(x))
    shuffle(items)
    return items


def binomial(n: int, p: float, size: int = None) -> object:
    return _sized(lambda: _random.binomialvariate(n, p), size)


def geometric(p: float, size: int = None) -> object:
    def tries() -> int:
        count = 1
        while _random.random() >= p:
            count += 1
        return count

    return _sized(tries, size)


def hypergeometric(ngood: int, nbad: int, nsample: int, size: int = None) -> object:
    return _sized(lambda: sum(_random.sample([1] * ngood + [0] * nbad, nsample)), size)


def multinomial(n: int, pvals: Sequence) -> object:
    weights = (*list(pvals)[:-1], max(0, 1 - sum(list(pvals)[:-1])))
    counts = [0] * len(weights)
    for _ in range(n):
        counts[_random._weighted(range(len(weights)), weights)] += 1
    return numpy.array(counts)
