def tqdm(iterable: Iterable, **options: object) -> Iterable:
    return iterable


def trange(*ends: int, **options: object) -> range:
    return range(*ends)
