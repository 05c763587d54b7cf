"""Work that is done once for the life of an object."""

from collections.abc import Callable, Hashable
from typing import Any, Self, TypeVar, TypeVarTuple

Made = TypeVar("Made")
Arguments = TypeVarTuple("Arguments")


class Memo:
    def once(self, make: Callable[[Self, *Arguments], Made], *arguments: *Arguments) -> Made:
        """`make(self, *arguments)`, as it was the first time. The caller must not change it."""
        kept: dict[Hashable, Any] = vars(self).setdefault("_kept", {})
        if (key := (make, arguments)) not in kept:
            kept[key] = make(self, *arguments)
        made: Made = kept[key]
        return made
