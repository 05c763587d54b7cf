"""What a user should know beside a result. Code goes by a notice's type, never by its words."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass

from faultrank.wording import counted, listed, plural
from faultrank_extractor import REPAIR, Extraction, Kind, Problem, have_classes, row_path


@dataclass(frozen=True)
class Notice:
    text: str

    def __str__(self) -> str:
        return self.text


class Summary(Notice):
    """How much was read, and what was left out."""


class Outage(Notice):
    """Of the cache or the cluster. The result is the same without them."""


@dataclass(frozen=True)
class Unread(Notice):
    """A file that was not read in full."""

    problem: Problem


OBJECTS_MISSING = Notice(f"Objects are missing: {REPAIR}.")
_MOST_MISSING_FILES_NAMED = 5


def unread(problems: Iterable[Problem], where: str = "") -> list[Notice]:
    """A line for each, but one for all that a partial clone lacks, which may be thousands."""
    problems, suffix = list(problems), f" (in {where})" if where else ""
    missing = [problem.path for problem in problems if problem.lacks_object]
    if len(missing) > _MOST_MISSING_FILES_NAMED:
        first = next(problem for problem in problems if problem.lacks_object)
        text = f"{listed(missing, 3)}: not read: git lacks their objects{suffix}"
        return [*unread((p for p in problems if not p.lacks_object), where), Unread(text, first)]
    return [Unread(f"{problem}{suffix}", problem) for problem in problems]


def in_conflict(paths: Iterable[str], read: Container[str]) -> list[Notice]:
    paths = [path for path in map(row_path, paths) if path in read]
    text = f"Until its merge conflict is resolved, code may be misread in {listed(paths, 3)}."
    return [Notice(text)] if paths else []


def no_rows(level: str) -> Notice:
    return Notice(f"The project has no {plural(level)}: see --level.")


def summary(read: Extraction, *, hint: bool = True) -> Summary:
    text = f"Read {counted(len(read.project.files), 'file')}"
    if read.omitted:
        text += f"; left out {describe_left_out(read.left_out)}"
        text += ". `faultrank files` says why" * hint
    return Summary(text + ".")


def chosen_for_user(languages: Sequence[str]) -> list[Notice]:
    text = f"Found little or no C++ or Python, so read {', '.join(languages)}: see --language."
    return [] if have_classes(languages) else [Notice(text)]


def describe_left_out(left_out: Mapping[Kind, int]) -> str:
    kinds = ", ".join(f"{left_out[kind]:,} {kind}" for kind in Kind if left_out.get(kind))
    hint = ": see --language" if left_out.get(Kind.OTHER_LANGUAGE) else ""  # it is the last kind
    return f"{sum(left_out.values()):,} ({kinds}{hint})"
