"""What an oracle is given, and what it answers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from faultrank_extractor.languages.catalogue import LANGUAGES


class Key(NamedTuple):
    level: str  # class, function or file
    path: str
    line: int  # 1 for a file
    name: str  # an oracle that names things its own way leaves it empty, and matches by line


Values = dict[str, float]
Rows = list[tuple[Key, Values]]


@dataclass(frozen=True)
class Subject:
    """The files that the engine read."""

    root: Path
    languages: dict[str, str]  # by path from the root
    compile_commands: Path | None = None
    sample: int | None = None  # how many translation units to parse, if not all
    cache: Path | None = None  # where a slow oracle may keep its work

    def paths(self, language: str, dialect: str = "") -> list[str]:
        paths = (path for path, found in self.languages.items() if found == language)
        return [path for path in paths if LANGUAGES[language].dialect(path) == dialect]


@dataclass
class Findings:
    """An oracle's rows. Each has only the metrics that the oracle can vouch for."""

    oracle: str
    rows: Rows
    # Whether the oracle looked at a place. An engine row there that it lacks is a false find.
    sees: Callable[[Key], bool]
    notes: list[str] = field(default_factory=list)  # what was left out, and why
    engine_rows: Rows | None = None  # to compare with instead, if it saw only part of the code


# None when the subject has nothing for this oracle.
Oracle = Callable[[Subject], Findings | None]
