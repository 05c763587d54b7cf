"""Telling a project's own product code from the rest, by the names of folders and files."""

import re
from collections.abc import Collection, Iterable
from enum import StrEnum


class Kind(StrEnum):
    """Why a file is left out. Each value reads well before the word "files"."""

    TEST = "test"
    EXAMPLE = "example"
    BENCHMARK = "benchmark"
    DOCUMENTATION = "documentation"
    VENDORED = "vendored"
    GENERATED = "generated"
    EXCLUDED = "excluded"
    OTHER_LANGUAGE = "other-language"


def name_kinds(**patterns: str) -> re.Pattern[str]:
    groups = (f"(?P<{kind}>{pattern})" for kind, pattern in patterns.items())
    return re.compile("|".join(groups), re.IGNORECASE | re.VERBOSE)


_FOLDERS = name_kinds(
    TEST=r"""(.+[-_.])?(unit)?tests | .+[-_](unit)?test | (unit|auto)tests? | __tests__
        | test[-_]?(suite|data|cases|utils?|helpers?|support) | fuzz(ers?|ing)?""",
    EXAMPLE=r"examples? | demos? | samples | tutorials?",
    BENCHMARK=r"(.+[-_])?benchmarks | benches | microbench",
    DOCUMENTATION=r"docs?[-_]src",
    VENDORED=r"""_?vendor(ed)? | (third|3rd)[-_]?party | (site|dist)-packages | node_modules
        | _deps | \.(venv|tox|nox|eggs) | googletest | googlemock | g(test|mock)(-[\d.]+)?""",
    GENERATED=r"_?generated | autogen(erated)? | CMakeFiles | single_include",
)
# Libraries also give these names to parts of themselves: django/test, botocore/docs.
_FOLDERS_UNLESS_SHIPPED = name_kinds(
    TEST=r"test | testing | unittest | fixtures",
    BENCHMARK=r"bench | benchmark",
    DOCUMENTATION=r"docs? | documentation",
)
# Further down, these are as likely to be about the product's own subject.
_TOP_FOLDERS = name_kinds(
    VENDORED=r"extern | external | extlibs | deps | dependencies",
    BENCHMARK=r"perf",
)
_FILES = name_kinds(
    TEST=r"""(test|tst|unittest)[-_].+ | .+[-_](unit)?tests?\.\w+ | (tests|conftest)\.py
        | .+_test_(helper|util|base|common)s?\.\w+ | test(util|harness)\.[ch]\w*
        | .+_fuzzer\.\w+""",
    BENCHMARK=r".+[-_]bench(mark)?\.\w+",
    GENERATED=r".+\.pb\.\w+ | .+_pb2(_grpc)?\.py | (moc|qrc)_.+\.cpp | .+[._]generated\.\w+"
    r"| _generated_.+",
)
_BUNDLED_LICENCE = re.compile(
    r"""(?P<library>(?P<above>.+/)?(?:(?P<own>libs?|libraries)|contrib|deps|dependencies|ext|extern
        |subprojects)/[^/]+/) (?:src/)? (?:licen[cs]e|copying|l?gpl)
        (?:[-_][\w-]+)? (?:\.(?:txt|md|rst|mit|bsd|lesser))?""",
    re.IGNORECASE | re.VERBOSE,
)


class Conventions:
    """Judges each of a set of paths, with the others as context."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._packages: set[str] = set()
        self._folders_with_tests: set[str] = set()
        self._kind_of_folder: dict[str, Kind | None] = {"": None}
        self._kind_of_name: dict[str, Kind | None] = {}
        for path in paths:
            folder, _, name = path.rpartition("/")
            kind = self._kind_of_name[name] = kind_by_name(_FILES, name)
            if name == "__init__.py":
                self._packages.add(folder)
            elif kind is Kind.TEST:
                self._folders_with_tests.add(folder)

    def kind(self, path: str) -> Kind | None:
        """What the file is, or None for product code."""
        folder, _, name = path.rpartition("/")
        return self._folder_kind(folder) or self._kind_of_name[name]

    def _folder_kind(self, folder: str) -> Kind | None:
        if folder not in self._kind_of_folder:
            parent, _, name = folder.rpartition("/")
            self._kind_of_folder[folder] = self._folder_kind(parent) or self._own_kind(parent, name)
        return self._kind_of_folder[folder]

    def _own_kind(self, parent: str, name: str) -> Kind | None:
        if kind := kind_by_name(_FOLDERS_UNLESS_SHIPPED, name):
            return None if self._is_shipped(parent, name) else kind
        return kind_by_name(_FOLDERS, name.replace(" ", "_")) or (
            None if parent else kind_by_name(_TOP_FOLDERS, name)
        )

    def _is_shipped(self, parent: str, name: str) -> bool:
        """Whether the folder is a subpackage, or part of public headers, with no tests in it."""
        folder = f"{parent}/{name}" if parent else name
        is_public = {parent, folder} <= self._packages or "include" in parent.split("/")
        return is_public and folder not in self._folders_with_tests


def bundled_libraries(other_files: Iterable[str], sources: Collection[str]) -> tuple[str, ...]:
    """The folders, such as `contrib/zlib/`, that came with a licence file of their own.

    A monorepo keeps its own packages that way in `libs`, but then has no `src` beside it.
    """
    return tuple(
        found["library"]
        for found in filter(None, map(_BUNDLED_LICENCE.fullmatch, other_files))
        if not found["own"] or any(p.startswith(f"{found['above'] or ''}src/") for p in sources)
    )


def kind_by_name(names: re.Pattern[str], name: str) -> Kind | None:
    match = names.fullmatch(name)
    return Kind[match.lastgroup] if match and match.lastgroup else None
