"""Keeps what one reading of a scene has made for the next."""

import os
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

Value = TypeVar("Value")


def stamp_of(path: str) -> tuple[str, int, int]:
    """Returns what changes when a file is written again."""
    status = os.stat(path)
    return path, status.st_size, status.st_mtime_ns


class Cache(Generic[Value]):
    def __init__(self) -> None:
        self._used: dict[Hashable, Value] = {}
        self._earlier: dict[Hashable, Value] = {}

    def get(self, key: Hashable, make: Callable[[], Value], *, is_stale: bool = False) -> Value:
        """`is_stale` rules out a value from an earlier reading."""
        if key not in self._used:
            self._used[key] = self._earlier[key] if key in self._earlier and not is_stale else make()
        return self._used[key]

    def keep(self, key: Hashable) -> None:
        if key in self._earlier:
            self._used.setdefault(key, self._earlier[key])

    def forget_unused(self) -> None:
        """Ends a reading."""
        self._earlier, self._used = self._used, {}
