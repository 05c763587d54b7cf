"""Finding the class, function or file that a user means."""

import re
from collections.abc import Callable, Iterator, Sequence
from difflib import get_close_matches
from functools import cache

import numpy as np

from faultrank.wording import joined, listed
from faultrank.workspace.revision import Revision
from faultrank_extractor import LEVELS, InputError, Project, Table, name_parts

_MOST_CANDIDATES = 10


class NoSuchRowError(InputError):
    """Nothing matches, as opposed to too much."""


Tables = Callable[[str], Table]  # by level; each has a `name`, a `path` and a `line`


def find_definition(revision: Revision, query: str) -> tuple[str, int]:
    """The level and row that a user means, among the rows shown."""
    levels = [revision.settings.level] if revision.settings.level else LEVELS

    def shown(level: str) -> Table:
        table, rows = revision.project.table(level), revision.shown(level)
        return {name: table[name][rows] for name in ("name", "path", "line")}

    try:
        level, row = find_row(cache(shown), query, levels)
    except NoSuchRowError:
        if found := _row_around(revision.project, query, levels):
            return found
        if why := _why_not_shown(revision, query, levels):
            raise NoSuchRowError(why) from None
        raise
    return level, int(np.flatnonzero(revision.shown(level))[row])


def _why_not_shown(revision: Revision, query: str, levels: Sequence[str]) -> str | None:
    """If the query does name something, though no row under the paths."""
    project, location = revision.project, revision.snapshot.location
    for level in levels if location.scopes else ():
        if rows := _matches(table := project.table(level), query, ignores_case=False):
            return f"{_describe(table, rows[0])} is outside {location}, where it was sought"
    path = query.removeprefix("./").rstrip("/")
    for kind, paths in revision.omitted.items():
        if path in paths:
            return f"{path} is left out ({kind}): `faultrank files` says why"
    if any(file.path.startswith(f"{path}/") for file in project.files):
        return f"{path} is a folder: `faultrank rank {path}` lists what is in it"
    return None


def find_row(tables: Tables, query: str, levels: Sequence[str]) -> tuple[str, int]:
    """The level and row that `query` names, trying the levels in order.

    A query is a name or its last parts (`DBImpl`), `path:line`, `path:name`, or a Python name
    with its module. Letter case matters only where it tells two rows apart.
    """
    query = query.strip().removeprefix("::").removeprefix("./")
    for ignores_case in (False, True):
        for level in levels:
            table = tables(level)
            rows = _matches(table, query, ignores_case)
            if len(rows) == 1:
                return level, rows[0]
            if rows:
                candidates = listed([_describe(table, row) for row in rows], _MOST_CANDIDATES)
                raise InputError(f"{query!r} is ambiguous; give one's path:line: {candidates}")
    for level in levels:
        if len(rows := _reexported(tables(level), query)) == 1:
            return level, rows[0]
    is_place = query.rpartition(":")[2].isdecimal()
    close = [] if is_place else list(dict.fromkeys(_close_names(tables, query, levels)))
    hint = f"; did you mean {listed(close, _MOST_CANDIDATES)}?" if close else ""
    if not close and len(levels) == 1:
        hint = ": see --level"
    kinds = joined(levels, "or")
    raise NoSuchRowError(f"no {kinds} is named {query!r} in the files read{hint}")


def _row_around(project: Project, place: str, levels: Sequence[str]) -> tuple[str, int] | None:
    """The innermost row that holds `path:line`, as a traceback or a compiler would give it."""
    path, _, line = place.removeprefix("./").rpartition(":")
    if not line.isdecimal():
        return None
    paths = [file.path for file in project.files]
    named = [path] if path in paths else [one for one in paths if one.endswith(f"/{path}")]
    if not named:
        return None
    if len(named) > 1:
        candidates = listed(named, _MOST_CANDIDATES)
        raise InputError(f"{path!r} is ambiguous; give more of one's path: {candidates}")
    file = paths.index(named[0])
    for level in levels:
        spans = project.spans(level)
        holds = (spans.file == file) & (spans.first_line <= int(line))
        holds &= int(line) <= spans.last_line
        if holds.any():
            return level, int(spans.row[holds][spans.first_line[holds].argmax()])
    return None


def _matches(table: Table, query: str, ignores_case: bool) -> list[int]:
    fold = str.lower if ignores_case else str
    query = fold(query)
    names = list(map(fold, table["name"]))
    if exact := [row for row, name in enumerate(names) if name == query]:
        return exact
    endings = ("::" + query, "." + query, "/" + query)
    # Every spelling ends in the name or the line, and to spell all rows would take long.
    word = re.split(r"\W", query)[-1]
    number = int(word) if word.isdecimal() and len(word) < 10 else None
    rows = enumerate(zip(names, table["path"], table["line"].tolist(), strict=True))
    return [
        row
        for row, (name, path, line) in rows
        if (word in name or line == number)
        and any(f"/{one}".endswith(endings) for one in _spellings(name, fold(path), line))
    ]


def _reexported(table: Table, query: str) -> list[int]:
    """Rows for `trio.CancelScope`, which users import from a package above its module."""
    package, _, wanted = query.rpartition(".")
    folder = f"/{package.replace('.', '/')}/"
    rows = enumerate(zip(table["name"], table["path"], strict=True))
    return [row for row, (name, path) in rows if name == wanted and folder in f"/{path}"]


def _spellings(name: str, path: str, line: int) -> tuple[str, ...]:
    stem = path.removesuffix(".pyx").removesuffix(".py")
    module = stem.removesuffix("/__init__").replace("/", ".")
    return (
        name,
        f"{path}:{line}",
        f"{path}:{name}",
        f"{path}:{_last_part(name)}",
        f"{module}.{name}",
    )


def _last_part(name: str) -> str:
    return name_parts(name)[-1]


def _describe(table: Table, row: int) -> str:
    return f"{table['name'][row]} ({table['path'][row]}:{table['line'][row]})"


def _close_names(tables: Tables, query: str, levels: Sequence[str]) -> Iterator[str]:
    """Likely misspellings, then names that hold the query, from the first level that has any."""
    for level in levels:
        short = (lambda path: path.rpartition("/")[2]) if level == "file" else _last_part
        names: dict[str, list[str]] = {}
        for name in tables(level)["name"]:
            names.setdefault(short(name).lower(), []).append(name)
        wanted = short(query).lower()
        close = get_close_matches(wanted, names, n=5, cutoff=0.75)
        close += [name for name in names if wanted and wanted in name]
        if close:
            yield from (name for key in close for name in names[key])
            return
