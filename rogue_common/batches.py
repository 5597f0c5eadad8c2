from collections.abc import Iterator
from typing import TypeVar

T = TypeVar("T")


def batched(items: list[T], size: int) -> Iterator[list[T]]:
    """As `itertools.batched`, which Python 3.11 lacks."""
    return (items[start : start + size] for start in range(0, len(items), size))
