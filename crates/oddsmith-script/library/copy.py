def _is_shared(value: object) -> bool:
    """Whether it is a class or a member of an enum."""
    return isinstance(value, type) or "_name_" in _members(value)


def copy(value: object) -> object:
    members = _members(value)
    if members is None:
        return value.copy() if isinstance(value, (list, dict, set)) else value
    if _is_shared(value):
        return value
    if hasattr(value, "__copy__"):
        return value.__copy__()
    twin = _blank(type(value))
    for name, member in members.items():
        setattr(twin, name, copy(member) if name in ("__value__", "__items__") else member)
    return twin


def deepcopy(value: object, memo: list = None) -> object:
    memo = [] if memo is None else memo
    members = _members(value)
    if (members is None and not isinstance(value, (list, dict, set, tuple))) or (
        members is not None and _is_shared(value)
    ):
        return value
    if members is None and isinstance(value, tuple):
        return tuple(deepcopy(item, memo) for item in value)
    for original, twin in memo:
        if original is value:
            return twin
    if members is not None and hasattr(value, "__deepcopy__"):
        _unsupported("`__deepcopy__`")
    twin = type(value)() if members is None else _blank(type(value))
    memo.append((value, twin))
    if members is not None:
        for name, member in members.items():
            setattr(twin, name, deepcopy(member, memo))
    elif isinstance(value, dict):
        twin.update([(deepcopy(key, memo), deepcopy(item, memo)) for key, item in value.items()])
    else:
        (twin.extend if isinstance(value, list) else twin.update)([deepcopy(item, memo) for item in value])
    return twin
