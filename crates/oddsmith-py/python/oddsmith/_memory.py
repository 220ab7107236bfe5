"""The budget of memory."""

from ._engine import budget_memory


def set_memory(size: int | str | None = None) -> None:
    """Sets the most memory that this process may hold while oddsmith works: bytes, or a size such as `"8GB"`.

    A job that needs more raises `LimitError`. The default is nine tenths of what the machine has.
    """
    budget_memory(None if size is None else str(size))
