import operator

MISSING = object()


class field:
    def __init__(
        self,
        default: object = MISSING,
        default_factory: Callable = None,
        init: bool = True,
        repr: bool = True,
        compare: bool = True,
    ) -> None:
        self.default, self.default_factory = default, default_factory
        self.init, self.repr, self.compare = init, repr, compare


def _fields_of(cls: type) -> dict:
    fields = dict(getattr(cls, "__dataclass_fields__", {}))
    for name in cls.__fields__:
        given = getattr(cls, name, MISSING)
        fields[name] = given if isinstance(given, field) else field(given)
        if isinstance(given, field):
            setattr(cls, name, given.default)
    return fields


def _initializer(fields: dict, names: tuple, then: bool) -> Callable:
    def __init__(self: object, *values: object, **named: object) -> None:
        given = dict(zip(names, values))
        if len(values) > len(names) or any(name in given or name not in names for name in named):
            raise TypeError(f"{type(self).__name__}() takes the arguments {names}")
        given.update(named)
        for name, spec in fields.items():
            value = given[name] if name in given else spec.default_factory() if spec.default_factory else spec.default
            if value is not MISSING:
                setattr(self, name, value)
            elif spec.init:
                raise TypeError(f"{type(self).__name__}() needs the argument `{name}`")
        if then:
            self.__post_init__()

    return __init__


def _comparison(names: list, operation: Callable) -> Callable:
    def compare(a: object, b: object) -> object:
        if type(a) is not type(b):
            return NotImplemented
        return operation([getattr(a, name) for name in names], [getattr(b, name) for name in names])

    return compare


def dataclass(cls: type = None, *, init: bool = True, eq: bool = True, order: bool = False, **others: bool) -> object:
    if cls is None:
        return lambda cls: dataclass(cls, init=init, eq=eq, order=order)
    fields = cls.__dataclass_fields__ = _fields_of(cls)
    names = cls.__match_args__ = tuple(name for name in fields if fields[name].init)
    shown = [name for name in fields if fields[name].repr]
    compared = [name for name in fields if fields[name].compare]

    def text(self: object) -> str:
        return type(self).__name__ + "(" + ", ".join([f"{name}={getattr(self, name)!r}" for name in shown]) + ")"

    methods = {"__repr__": text}
    if init:
        methods["__init__"] = _initializer(fields, names, hasattr(cls, "__post_init__"))
    for name in ["eq"] * eq + ["lt", "le", "gt", "ge"] * order:
        methods[f"__{name}__"] = _comparison(compared, getattr(operator, name))
    for name in methods.keys() - _members(cls).keys():
        setattr(cls, name, methods[name])
    return cls


def replace(instance: object, **changes: object) -> object:
    return type(instance)(**({name: getattr(instance, name) for name in instance.__match_args__} | changes))
