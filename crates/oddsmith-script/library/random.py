"""`random`, `randint`, `randrange`, `choice` and `shuffle` are in Rust."""


def seed(*values: object, **options: object) -> None:
    pass


def uniform(a: float, b: float) -> float:
    return a + (b - a) * random()


def getrandbits(k: int) -> int:
    return randint(0, 2**k - 1)


def choices(population: Sequence, weights: Iterable = None, *, cum_weights: Sequence = None, k: int = 1) -> list:
    if cum_weights is not None:
        weights = [now - before for before, now in zip([0, *cum_weights], cum_weights)]
    if weights is None:
        return [choice(population) for _ in range(k)]
    weights = tuple(weights)
    if k == 1:
        return [_weighted(population, weights)]
    return [_weighted(population, weights) for _ in range(k)]


def sample(population: Sequence, k: int, *, counts: Iterable = None) -> list:
    if counts is not None:
        population = [item for item, count in zip(population, counts) for _ in range(count)]
    cards = list(population)
    if not 0 <= k <= len(cards):
        raise ValueError("Sample larger than population or is negative")
    shuffle(cards)
    return cards[:k]


def binomialvariate(n: int = 1, p: float = 0.5) -> int:
    return sum(random() < p for _ in range(n))


def Random(seed: object = None) -> object:
    """All generators are alike, so the module stands for each."""
    return _import("random")


SystemRandom = Random
