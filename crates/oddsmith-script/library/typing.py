"""All else in it only annotates."""

import collections

TYPE_CHECKING = False


class NamedTuple(collections._Named):
    def __init_subclass__(cls) -> None:
        if cls.__fields__:
            defaults = {name: value for name, value in _members(cls).items() if name in cls.__fields__}
            collections._name_fields(cls, cls.__fields__, defaults)


def cast(kind: type, value: object) -> object:
    return value
