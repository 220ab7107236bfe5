add = lambda a, b: a + b
sub = lambda a, b: a - b
mul = lambda a, b: a * b
truediv = lambda a, b: a / b
floordiv = lambda a, b: a // b
mod = lambda a, b: a % b
pow = lambda a, b: a**b
and_ = lambda a, b: a & b
or_ = lambda a, b: a | b
xor = lambda a, b: a ^ b
eq = lambda a, b: a == b
ne = lambda a, b: a != b
lt = lambda a, b: a < b
le = lambda a, b: a <= b
gt = lambda a, b: a > b
ge = lambda a, b: a >= b
neg = lambda a: -a
not_ = lambda a: not a


def itemgetter(*keys: object) -> Callable:
    return lambda owner: owner[keys[0]] if len(keys) == 1 else tuple(owner[key] for key in keys)


def attrgetter(*names: str) -> Callable:
    return lambda owner: getattr(owner, names[0]) if len(names) == 1 else tuple(getattr(owner, name) for name in names)
