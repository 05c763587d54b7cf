"""Small pieces of English that messages and reports share."""

from collections.abc import Sequence
from datetime import UTC, datetime


def plural(noun: str) -> str:
    return noun + ("es" if noun.endswith(("s", "ch", "x")) else "s")


def counted(count: int, noun: str) -> str:
    """`1 class`, `1,200 classes`."""
    return f"{count:,} {noun if count == 1 else plural(noun)}"


def percent(chance: float) -> str:
    """Never 0% or 100%, which no estimate can be."""
    return "under 1%" if chance < 0.005 else f"{min(chance, 0.99):.0%}"


def listed(items: list[str], limit: int) -> str:
    """The first few items, and how many more there are."""
    more = f" and {len(items) - limit:,} more" if len(items) > limit else ""
    return ", ".join(items[:limit]) + more


def day(time: int) -> str:
    """The date, in UTC, of a commit's time."""
    return f"{datetime.fromtimestamp(time, UTC):%Y-%m-%d}"


def joined(items: Sequence[str], word: str = "and") -> str:
    """`a`, `a and b`, `a, b and c`."""
    return f" {word} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def line_range(first: int, last: int) -> str:
    """`7`, `7-12`."""
    return f"{first}-{last}" if last > first else str(first)
