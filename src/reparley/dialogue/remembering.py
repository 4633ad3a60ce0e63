"""Ways to work something out only once."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, Generic, TypeVar, cast

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

_CHARACTERS = 1 << 20


def by_text(most: int) -> Callable[[F], F]:
    """`lru_cache` for a function of a text. It counts characters too, or long turns would fill memory."""

    def decorate(function: F) -> F:
        taken = 0

        @lru_cache(maxsize=most)
        @wraps(function)
        def remembered(text: str, *more: Any) -> Any:
            nonlocal taken
            if (taken := taken + len(text)) > _CHARACTERS:
                remembered.cache_clear()
                taken = len(text)
            return function(text, *more)

        return cast(F, remembered)

    return decorate


class lazy(Generic[T]):  # noqa: N801 (a decorator)
    """`cached_property` for objects made by the thousand. Python 3.11's takes a lock, which triples its cost."""

    def __init__(self, work_out: Callable[[Any], T]) -> None:
        self._work_out, self._name, self.__doc__ = work_out, work_out.__name__, work_out.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        setattr(instance, self._name, value := self._work_out(instance))
        return value
