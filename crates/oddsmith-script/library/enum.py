class auto:
    pass


def unique(cls: type) -> type:
    return cls


class Enum:
    """A method such as `__class_iter__` is what the class itself does."""

    def __init_subclass__(cls) -> None:
        cls.__members__, cls._in_order_, last = {}, [], 0
        for name, value in _members(cls).items():
            if name.startswith("_") or _is_method(value):
                continue
            if isinstance(value, auto):
                value = name.lower() if issubclass(cls, StrEnum) else last + 1
            last = value if isinstance(value, int) else last
            alike = [member for member in cls._in_order_ if member.value == value]
            cls.__members__[name] = alike[0] if alike else _member(cls, name, value)
            setattr(cls, name, cls.__members__[name])

    name = property(lambda self: self._name_)
    value = property(lambda self: self._value_)

    def __class_call__(cls, value: object, *names: object) -> Enum:
        if names:
            _unsupported("making an enum by a call")
        for member in cls._in_order_:
            if member is value or member.value == value:
                return member
        raise ValueError(f"{value!r} is not a valid {cls.__name__}")

    def __class_iter__(cls) -> Iterator:
        return iter(cls._in_order_)

    def __class_len__(cls) -> int:
        return len(cls._in_order_)

    def __class_getitem__(cls, name: str) -> Enum:
        return cls.__members__[name]

    def __str__(self) -> str:
        return f"{type(self).__name__}.{self._name_}"

    def __repr__(self) -> str:
        return f"<{type(self).__name__}.{self._name_}: {self._value_!r}>"


def _member(cls: type, name: str, value: object) -> Enum:
    member = _blank(cls)
    member._name_, member._value_ = name, value
    if issubclass(cls, (int, float, str)):
        member.__value__ = value
    if hasattr(cls, "__init__"):
        member.__init__(*(value if isinstance(value, tuple) else (value,)))
    cls._in_order_.append(member)
    return member


class IntEnum(int, Enum):
    def __str__(self) -> str:
        return str(self._value_)


class StrEnum(str, Enum):
    def __str__(self) -> str:
        return self._value_
