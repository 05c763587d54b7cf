"""What a report is asked to cover, beyond the settings."""

from collections.abc import Sequence
from dataclasses import dataclass

RELEASES_SHOWN = 10


@dataclass(frozen=True)
class Request:
    revision: str | None
    since: str | None
    tags: Sequence[str]
    last: int
    pre_releases: bool
    backtest: bool
