def fmean(data: Iterable) -> float:
    data = list(data)
    return sum(data) / len(data)


def mean(data: Iterable) -> float:
    data = list(data)
    total, count = sum(data), len(data)
    return total // count if isinstance(total, int) and total % count == 0 else total / count


def median(data: Iterable) -> float:
    data = sorted(data)
    middle = len(data) // 2
    return data[middle] if len(data) % 2 else (data[middle - 1] + data[middle]) / 2


def mode(data: Iterable) -> object:
    data = list(data)
    return max(data, key=data.count)
