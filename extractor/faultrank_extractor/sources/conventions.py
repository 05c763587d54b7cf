"""Telling a project's own product code from the rest, by the names of folders and files."""

import re
from collections.abc import Collection, Iterable
from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    """Why a file is left out. Each value reads well before the word "files"."""

    TEST = "test"
    EXAMPLE = "example"
    BENCHMARK = "benchmark"
    DOCUMENTATION = "documentation"
    VENDORED = "vendored"
    GENERATED = "generated"
    MIGRATION = "migration"
    EXCLUDED = "excluded"
    NOTEBOOK = "notebook"
    TRANSLATION = "translation"
    SUBMODULE = "submodule"
    LINK = "symbolic-link"
    LFS_POINTER = "LFS-pointer"
    UNSUPPORTED = "unsupported-language"
    OTHER_LANGUAGE = "other-language"


class Reason(NamedTuple):
    kind: Kind
    evidence: str
    folder: str = ""  # the one whose name decided, if any


Reasons = dict[str, Reason | None]  # by path; None for product code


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
    VENDORED=r"extern | externals? | extlibs | deps | dependencies",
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
# Django, Rails and Flyway number a schema's changes. Alembic may name them in any way.
_MIGRATIONS = re.compile(r"(.*[-_])?migrations? | migrate", re.IGNORECASE | re.VERBOSE)
_NUMBERED = re.compile(r"[_mMvV]?\d{3,}|V\d.*__|[0-9a-f]{12}_")
# Every name that `_FILES` knows has one of these, and to look for them is many times quicker.
_IN_FILE_NAMES = re.compile(r"te?st|fuzzer|bench|pb|moc_|qrc_|generated").search
_BUNDLED_LICENCE = re.compile(
    r"""(?P<library>(?P<above>.+/)?(?:(?P<own>libs?|libraries)|contrib|deps|dependencies|ext|extern
        |subprojects)/[^/]+/) (?:src/)? (?:licen[cs]e|copying|l?gpl)
        (?:[-_][\w-]+)? (?:\.(?:txt|md|rst|mit|bsd|lesser))?""",
    re.IGNORECASE | re.VERBOSE,
)


class Conventions:
    """Judges each of a set of paths, with the others as context."""

    def __init__(self, paths: Iterable[str], own: Collection[str] = ()) -> None:
        self._own = own  # folders and files whose names do not count
        self._environments: set[str] = set()
        self._with_modules: set[str] = set()
        self._packages: set[str] = set()
        self._folders_with_tests: set[str] = set()
        self._reason_of_folder: Reasons = {"": None}
        self._kind_of_name: dict[str, Kind | None] = {}
        for path in paths:
            folder, _, name = path.rpartition("/")
            kind = kind_by_name(_FILES, name) if _IN_FILE_NAMES(name.lower()) else None
            self._kind_of_name[name] = kind
            if name == "__init__.py":
                self._packages.add(folder)
            elif kind is Kind.TEST:
                self._folders_with_tests.add(folder)
            elif name == "env.py":
                self._environments.add(folder)
            elif "igrat" in folder and not _NUMBERED.match(name):
                self._with_modules.add(folder)

    def kind(self, path: str) -> Kind | None:
        """What the file is, or None for product code."""
        return reason.kind if (reason := self.reason(path)) else None

    def reason(self, path: str) -> Reason | None:
        folder, _, name = path.rpartition("/")
        if reason := self._folder_reason(folder):
            return reason
        if (kind := self._kind_of_name[name]) and path not in self._own:
            return Reason(kind, "the file's name")
        if ("igrat" in folder or self._environments) and self._is_migration(folder, name):
            return Reason(Kind.MIGRATION, "part of a series of changes to a schema")
        return None

    def _is_migration(self, folder: str, name: str) -> bool:
        parent, _, last = folder.rpartition("/")
        if last == "versions" and parent in self._environments:
            return True
        is_step = _NUMBERED.match(name) or folder not in self._with_modules
        return bool(is_step and _MIGRATIONS.fullmatch(last))

    def _folder_reason(self, folder: str) -> Reason | None:
        if folder not in self._reason_of_folder:
            parent, _, name = folder.rpartition("/")
            reason = self._folder_reason(parent)
            if not reason and folder not in self._own and (kind := self._own_kind(parent, name)):
                reason = Reason(kind, f"the name of {folder}/", folder)
            self._reason_of_folder[folder] = reason
        return self._reason_of_folder[folder]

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


def bundled_libraries(other_files: Iterable[str], sources: Collection[str]) -> dict[str, str]:
    """The folders, such as `contrib/zlib/`, that came with a licence file, and that file.

    A monorepo keeps its own packages that way in `libs`, but then has no `src` beside it.
    """
    return {
        found["library"]: found[0]
        for found in filter(None, map(_BUNDLED_LICENCE.fullmatch, other_files))
        if not found["own"] or any(p.startswith(f"{found['above'] or ''}src/") for p in sources)
    }


def kind_by_name(names: re.Pattern[str], name: str) -> Kind | None:
    match = names.fullmatch(name)
    return Kind[match.lastgroup] if match and match.lastgroup else None
