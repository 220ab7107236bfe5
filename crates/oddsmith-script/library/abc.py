class ABC:
    pass


def abstractmethod(method: Callable) -> Callable:
    return method
