"""What libclang saw in a translation unit, as plain data. Offsets count a file's bytes on disk."""

import hashlib
from collections.abc import Iterable

import msgspec


class Target(msgspec.Struct, array_like=True, frozen=True, order=True):
    """A class that a name means. Without a path, the unit only saw it declared."""

    name: str  # qualified
    path: str = ""
    line: int = 0


class Definition(msgspec.Struct, array_like=True):
    """A class, or a function whose body is written in the file."""

    is_class: bool
    name: str
    namespaces: list[tuple[str, bool]]  # outermost first, each with whether it is inline
    start: int
    name_at: int
    end: int
    is_named_by_macro: bool
    uses: set[Target] = set()
    # Of a class:
    qualifier: str = ""  # the classes around it
    is_specialisation: bool = False
    bases: list[Target | None] = []  # None is a base outside the project
    public_methods: list[str] = []
    other_methods: list[str] = []
    # Of a function:
    body_at: int = 0
    parameter_count: int = 0
    owner: Target | None = None


class FileReport(msgspec.Struct, array_like=True):
    source: bytes  # as libclang read it
    inactive: list[int]  # start, end, start, end...
    definitions: list[Definition] = []
    # Where these names begin:
    fields: list[int] = []
    methods: list[int] = []
    own_field_uses: list[int] = []
    type_names: list[int] = []
    # Where the names in expressions end, template arguments included.
    value_ends: list[int] = []


class Inputs(msgspec.Struct, array_like=True):
    """All that a unit was made of, besides its flags."""

    files: list[str]  # absolute
    digest: str  # of their contents
    sought: list[str]  # the names in `#include` and `__has_include`
    project_files: list[str]  # from the root


class UnitReport(msgspec.Struct, array_like=True):
    error: str = ""
    inputs: Inputs | None = None  # None when another try might end differently
    files: dict[str, FileReport] = {}
    is_fault_of_setup: bool = False  # so no other unit would fare better


class Request(msgspec.Struct, array_like=True):
    file: str
    arguments: list[str]
    root: str
    wanted: list[str]  # the files to report on, from the root
    seconds: float


def digest_of(parts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="surrogateescape")).hexdigest()
