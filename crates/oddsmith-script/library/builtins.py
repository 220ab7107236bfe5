"""The builtins that are not in Rust. A name such as `list__copy` is the method `list.copy`."""


class _Object:
    pass


NotImplemented = _Object()
_nothing = _Object()


class BaseException:
    args = ()

    def __init__(self, *args: object) -> None:
        self.args = args

    def __str__(self) -> str:
        return str(self.args[0] if len(self.args) == 1 else self.args or "")

    def __repr__(self) -> str:
        return type(self).__name__ + "(" + ", ".join([repr(value) for value in self.args]) + ")"


Exception = _class("Exception", (BaseException,))
KeyboardInterrupt = _class("KeyboardInterrupt", (BaseException,))
SystemExit = _class("SystemExit", (BaseException,))
ArithmeticError = _class("ArithmeticError", (Exception,))
AssertionError = _class("AssertionError", (Exception,))
AttributeError = _class("AttributeError", (Exception,))
EOFError = _class("EOFError", (Exception,))
ImportError = _class("ImportError", (Exception,))
LookupError = _class("LookupError", (Exception,))
NameError = _class("NameError", (Exception,))
OSError = _class("OSError", (Exception,))
RuntimeError = _class("RuntimeError", (Exception,))
StopIteration = _class("StopIteration", (Exception,))
TypeError = _class("TypeError", (Exception,))
ValueError = _class("ValueError", (Exception,))
IndexError = _class("IndexError", (LookupError,))
KeyError = _class("KeyError", (LookupError,), "__str__", lambda self: ", ".join([repr(key) for key in self.args]))
NotImplementedError = _class("NotImplementedError", (RuntimeError,))
OverflowError = _class("OverflowError", (ArithmeticError,))
UnboundLocalError = _class("UnboundLocalError", (NameError,))
ZeroDivisionError = _class("ZeroDivisionError", (ArithmeticError,))


def print(*values: object, **options: object) -> None:
    pass


def any(items: Iterable) -> bool:
    return _any(items, True)


def all(items: Iterable) -> bool:
    return not _any(items, False)


def _any(items: Iterable, truth: bool) -> bool:
    for item in items:
        if bool(item) is truth:
            return True
    return False


def map(function: Callable, *iterables: Iterable) -> Iterator:
    if len(iterables) == 1:
        return (function(item) for item in iterables[0])
    return (function(*items) for items in zip(*iterables))


def filter(test: Callable | None, items: Iterable) -> Iterator:
    return (item for item in items if (test(item) if test else item))


def reversed(items: Sequence) -> Iterator:
    if _members(items) is not None and "__reversed__" in _members(type(items)):
        return items.__reversed__()
    if isinstance(items, range):
        return iter(items[::-1])
    if isinstance(items, dict) or type(items) == "view":
        items = list(items)
    return _backwards(items, len(items))


def _backwards(items: Sequence, index: int) -> Iterator:
    while 0 < index <= len(items):
        index -= 1
        yield items[index]


def _strict_zip(*iterables: Iterable) -> Iterator:
    iterators = [iter(iterable) for iterable in iterables]
    while iterators:
        items = [next(iterator, _nothing) for iterator in iterators]
        ended = [item is _nothing for item in items]
        if all(ended):
            return
        if any(ended):
            raise ValueError("the arguments of zip() differ in length")
        yield tuple(items)


def divmod(a: float, b: float) -> tuple:
    return a // b, a % b


def pow(base: float, exp: float, mod: int | None = None) -> float:
    if mod is not None and exp < 0:
        _unsupported("a modular inverse")
    return base**exp if mod is None else base**exp % mod


def bin(number: int) -> str:
    return "-" * (number < 0) + f"0b{abs(number):b}"


def hex(number: int) -> str:
    return "-" * (number < 0) + f"0x{abs(number):x}"


def issubclass(child: type, parent: type) -> bool:
    return parent is object or _any([one in _lineage(child) for one in _options(parent)], True)


def _options(classes: type | tuple) -> tuple:
    return classes if isinstance(classes, tuple) else (classes,)


def _by_next(iterator: object) -> Iterator:
    while True:
        try:
            item = iterator.__next__()
        except StopIteration:
            return
        yield item


def _by_index(items: object) -> Iterator:
    for index in range(2**62):
        try:
            item = items[index]
        except IndexError:
            return
        yield item


def _drained(function: Callable, items: Iterator, *others: object, **options: object) -> object:
    return function([item for item in items], *others, **options)


def _drained_into(function: Callable, owner: object, items: Iterator) -> object:
    return function(owner, [item for item in items])


def _streamed_sum(_: Callable, items: Iterator, start: object = 0) -> object:
    for item in items:
        start = start + item
    return start


def _streamed_next(function: Callable, items: Iterator, *default: object) -> object:
    for item in items:
        return item
    return function(iter(()), *default)


def _streamed_extreme(function: Callable, items: Iterator, **options: object) -> object:
    if options:
        return _drained(function, items, **options)
    for best in items:
        for item in items:
            best = function(best, item)
        return best
    return function(())


def _is_sequence(subject: object, count: int, has_star: int) -> bool:
    return isinstance(subject, (list, tuple, range)) and (
        len(subject) >= count - 1 if has_star else len(subject) == count
    )


def _has_keys(subject: object, keys: tuple) -> bool:
    return isinstance(subject, dict) and all([key in subject for key in keys])


def _without_keys(subject: dict, keys: tuple) -> dict:
    return {key: value for key, value in subject.items() if key not in keys}


def _matched(subject: object, kind: type, index: int) -> object:
    return subject if _members(kind) is None else getattr(subject, kind.__match_args__[index])


number__numerator = property(lambda number: _terms(number)[0])
number__denominator = property(lambda number: _terms(number)[1])
number__as_integer_ratio = _terms


def number__is_integer(number: float) -> bool:
    return number % 1 == 0


def number__bit_length(number: int) -> int:
    return len(f"{abs(number):b}") if number else 0


def number__bit_count(number: int) -> int:
    return f"{number:b}".count("1")


def number__item(number: float) -> float:
    return number


def list__copy(items: list) -> list:
    return items[:]


def list__clear(items: list) -> None:
    del items[:]


def _dict_of(*others: Iterable, **named: object) -> dict:
    return dict(*others) | named


def dict__update(table: dict, other: Iterable = (), **named: object) -> None:
    for key, value in other.items() if isinstance(other, dict) else other:
        table[key] = value
    for key in named:
        table[key] = named[key]


def dict__copy(table: dict) -> dict:
    return {key: value for key, value in table.items()}


def dict__clear(table: dict) -> None:
    for key in list(table):
        del table[key]


def dict__fromkeys(keys: Iterable, value: object = None) -> dict:
    return {key: value for key in keys}


def dict__setdefault(table: dict, key: object, default: object = None) -> object:
    if key not in table:
        table[key] = default
    return table[key]


def dict__pop(table: dict, key: object, default: object = _nothing) -> object:
    if key not in table and default is not _nothing:
        return default
    value = table[key]
    del table[key]
    return value


def dict__popitem(table: dict) -> tuple:
    if not table:
        raise KeyError("the dict is empty")
    key = list(table)[-1]
    return key, table.pop(key)


def _merged(first: dict, second: dict) -> dict:
    return {**first, **second}


def _same_dicts(first: dict, second: dict) -> bool:
    return len(first) == len(second) and all([key in second and first[key] == second[key] for key in first])


def _set_like(model: object, items: list) -> set:
    return frozenset(items) if isinstance(model, frozenset) else set(items)


def set__union(items: set, *others: Iterable) -> set:
    return _set_like(items, [item for part in (items, *others) for item in part])


def set__intersection(items: set, *others: Iterable) -> set:
    sets = [set(other) for other in others]
    return _set_like(items, [item for item in items if all([item in other for other in sets])])


def set__difference(items: set, *others: Iterable) -> set:
    gone = set().union(*others)
    return _set_like(items, [item for item in items if item not in gone])


def set__symmetric_difference(items: set, other: Iterable) -> set:
    other = set(other)
    return set__union(items, other) - set__intersection(items, other)


def set__copy(items: set) -> set:
    return _set_like(items, items)


def set__update(items: set, *others: Iterable) -> None:
    items |= set().union(*others)


def set__intersection_update(items: set, *others: Iterable) -> None:
    items &= items.intersection(*others)


def set__difference_update(items: set, *others: Iterable) -> None:
    items -= set().union(*others)


def set__clear(items: set) -> None:
    items &= set()


def set__remove(items: set, item: object) -> None:
    if item not in items:
        raise KeyError(item)
    items.discard(item)


def set__pop(items: set) -> object:
    for item in items:
        items.discard(item)
        return item
    raise KeyError("pop from an empty set")


def set__issubset(items: set, other: Iterable) -> bool:
    return items <= set(other)


def set__issuperset(items: set, other: Iterable) -> bool:
    return items >= set(other)


def set__isdisjoint(items: set, other: Iterable) -> bool:
    return not items.intersection(other)


def str__index(text: str, part: str) -> int:
    if part not in text:
        raise ValueError("substring not found")
    return text.find(part)


def str__capitalize(text: str) -> str:
    return text[:1].upper() + text[1:].lower()


def str__title(text: str) -> str:
    return "".join([letter.lower() if before.isalpha() else letter.upper() for before, letter in zip(" " + text, text)])


def str__isupper(text: str) -> bool:
    return text == text.upper() != text.lower()


def str__islower(text: str) -> bool:
    return text == text.lower() != text.upper()


str__isnumeric = str__isdecimal = str.isdigit


def str__ljust(text: str, width: int, fill: str = " ") -> str:
    return text + fill * (width - len(text))


def str__rjust(text: str, width: int, fill: str = " ") -> str:
    return fill * (width - len(text)) + text


def str__center(text: str, width: int, fill: str = " ") -> str:
    room = max(0, width - len(text))
    return (fill * (room // 2 + (room & width & 1)) + text).ljust(width, fill)


def str__zfill(text: str, width: int) -> str:
    sign = text[:1] if text[:1] in "+-" else ""
    return sign + text[len(sign) :].rjust(width - len(sign), "0")


def str__partition(text: str, separator: str) -> tuple:
    parts = text.split(separator, 1)
    return (parts[0], separator, parts[1]) if parts[1:] else (text, "", "")


def str__splitlines(text: str) -> list:
    return text.removesuffix("\n").split("\n") if text else []


def str__removeprefix(text: str, prefix: str) -> str:
    return text[len(prefix) :] if text.startswith(prefix) else text


def str__removesuffix(text: str, suffix: str) -> str:
    return text[: len(text) - len(suffix)] if text.endswith(suffix) else text


def str__format(template: str, *values: object, **named: object) -> str:
    head, *fields = template.replace("{{", "\1").replace("}}", "\2").split("{")
    text = _with_braces(head)
    for count, field in enumerate(fields):
        field, _, rest = field.partition("}")
        name, _, spec = field.partition(":")
        name, _, conversion = name.partition("!")
        if "." in name or "[" in name:
            _unsupported("a lookup within a format field")
        value = values[int(name or count)] if name.isdigit() or not name else named[name]
        text += format({"r": repr, "s": str}[conversion](value) if conversion else value, spec) + _with_braces(rest)
    return text


def _with_braces(text: str) -> str:
    return text.replace("\1", "{").replace("\2", "}")


def _percent(template: str, values: object) -> str:
    text, *fields = template.replace("%%", "\1").split("%")
    text = text.replace("\1", "%")
    if len(fields) != len(_options(values)):
        _unsupported("a `%` format with more or fewer fields than values")
    for field, value in zip(fields, _options(values)):
        rest = field.lstrip("+- .0123456789")
        spec, style = field[: len(field) - len(rest)], rest[:1]
        spec = "<" + spec[1:] if spec.startswith("-") else ">" + spec if style in "sr" else spec
        if style in "sr":
            text += format(str(value) if style == "s" else repr(value), spec)
        else:
            text += format(value, spec + style) if style not in "di" else _whole_field(value, spec)
        text += rest[1:].replace("\1", "%")
    return text


def _whole_field(value: float, spec: str) -> str:
    return format(value if isinstance(value, int) else int(value), spec + "d")
