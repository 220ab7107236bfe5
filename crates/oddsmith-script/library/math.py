"""`floor` and the transcendental functions are in Rust."""

inf, nan = float("inf"), float("nan")
pi, e, tau = 3.141592653589793, 2.718281828459045, 6.283185307179586
trunc = int


def ceil(x: float) -> int:
    return -floor(-x)


def fabs(x: float) -> float:
    return float(abs(x))


def sqrt(x: float) -> float:
    if x < 0:
        raise ValueError("math domain error")
    return x**0.5


def isqrt(n: int) -> int:
    root = n
    while root * root > n:
        root = (root + n // root) // 2
    return root


def pow(x: float, y: float) -> float:
    return float(x) ** y


def log(x: float, base: float = None) -> float:
    return _log(x) if base is None else _double(_log(x) / _log(base))


def hypot(*sides: float) -> float:
    return sqrt(sum(side * side for side in sides))


def prod(iterable: Iterable, *, start: float = 1) -> float:
    for factor in iterable:
        start = start * factor
    return start


def fsum(iterable: Iterable) -> float:
    return sum(iterable, 0.0)


def factorial(n: int) -> int:
    if n < 0:
        raise ValueError("factorial() not defined for negative values")
    return prod(range(2, n + 1))


def perm(n: int, k: int = None) -> int:
    k = n if k is None else k
    if min(n, k) < 0:
        raise ValueError("n and k must not be negative")
    return prod(range(n, n - k, -1))


def comb(n: int, k: int) -> int:
    return perm(n, k) // factorial(k)


def gcd(*numbers: int) -> int:
    common = 0
    for number in numbers:
        while number:
            common, number = number, common % number
    return abs(common)


def lcm(*numbers: int) -> int:
    multiple = 1
    for number in numbers:
        multiple = number and abs(multiple * number) // gcd(multiple, number)
    return multiple


def copysign(x: float, y: float) -> float:
    return -fabs(x) if y < 0 else fabs(x)


def isinf(x: float) -> bool:
    return x in (inf, -inf)


def isclose(a: float, b: float, *, rel_tol: float = 1e-9, abs_tol: float = 0) -> bool:
    return abs(a - b) <= max(rel_tol * max(abs(a), abs(b)), abs_tol)
