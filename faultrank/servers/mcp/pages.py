"""Cutting a result to a size that fits a prompt."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, fields, is_dataclass, replace
from itertools import islice
from typing import Any, NamedTuple, TypeVar

import msgspec

from faultrank.wording import counted
from faultrank.workspace.notices import Notice, Unread

TOKENS = 2000

_BYTES_PER_TOKEN = 2.2  # prose has 4, but this is paths, figures and commit ids
_BYTES_OF_BOOKKEEPING = 200
_LONGEST_TEXT = 500  # bytes
_LONGEST_INNER_LIST = 8
_MOST_NOTES = 4


@dataclass(kw_only=True)
class Page:
    notes: list[str] = field(default_factory=list)
    left_out: dict[str, int] = field(default_factory=dict)  # by list, the items after this page
    next_offset: int | None = None


class Items(NamedTuple):
    """A list of which only the items that are shown get converted."""

    source: Sequence[Any]
    convert: Callable[[Any], Any] = lambda item: item


Result = TypeVar("Result", bound=Page)


class Window(NamedTuple):
    offset: int
    tokens: int

    def fill(self, page: Result, notices: Sequence[Notice], **lists: Items) -> Result:
        """The lists take turns, so that a long one cannot crowd out the others."""
        page = _clipped(replace(page, notes=[] if self.offset else _notes(notices)))
        room = self.tokens * _BYTES_PER_TOKEN - _BYTES_OF_BOOKKEEPING - _size(page)
        for at, (name, index) in islice(enumerate(_in_turns(lists)), self.offset, None):
            if page.next_offset is None:
                source, convert = lists[name]
                item = _clipped(convert(source[index]))
                if (room := room - _size(item) - 1) >= 0 or at == self.offset:
                    getattr(page, name).append(item)
                    continue
                page.next_offset = at
            page.left_out[name] = page.left_out.get(name, 0) + 1
        return page


def _in_turns(lists: dict[str, Items]) -> Iterator[tuple[str, int]]:
    for index in range(max(len(items.source) for items in lists.values())):
        yield from ((name, index) for name, items in lists.items() if index < len(items.source))


def _notes(notices: Sequence[Notice]) -> list[str]:
    ordered = sorted(notices, key=lambda notice: isinstance(notice, Unread))
    more = len(ordered) - _MOST_NOTES
    return [*map(str, ordered[:_MOST_NOTES]), *[f"And {counted(more, 'more note')}."] * (more > 0)]


def _size(value: object) -> int:
    return len(msgspec.json.encode(value))


def _clipped(value: Any) -> Any:
    """A project chooses its own names and subjects, and may make them of any length."""
    if isinstance(value, str):
        encoded = value.encode(errors="backslashreplace")
        start = encoded[:_LONGEST_TEXT].decode(errors="ignore")
        return start + "..." * (len(encoded) > _LONGEST_TEXT)
    if isinstance(value, list):
        return list(map(_clipped, value[:_LONGEST_INNER_LIST]))
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **{f.name: _clipped(getattr(value, f.name)) for f in fields(value)})
    return value
