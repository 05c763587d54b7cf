"""One record for each language: how its files are named, read and linked."""

import re
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from msgspec import Struct

from faultrank_extractor.errors import InputError

if TYPE_CHECKING:
    from faultrank_extractor.languages.linker import Linker
    from faultrank_extractor.model.pieces import Piece
    from faultrank_extractor.tokens.batch import Batch
    from faultrank_extractor.tokens.front_end import FrontEnd

_LIZARD = "lizard"
_NOT_FROM_LIZARD = (
    *("comment_lines", "blank_lines", "comment_ratio", "statements", "mi"),
    *("fan_in", "fan_out", "cognitive", "max_cognitive"),
)


class Language(Struct, frozen=True):
    name: str
    extensions: str  # separated by spaces
    comment: str = "// {}"
    spellings: tuple[str, ...] = ()  # what users call it, besides its name and its extensions
    package: str = _LIZARD  # beside this module; it has a `front_end` and a `linker`
    is_indented: bool = False  # its blocks have no closing line
    blind_to: tuple[str, ...] = ()  # metrics that lizard gives as 0, whatever the code

    @property
    def has_classes(self) -> bool:
        """Our own front ends find classes. lizard finds only functions."""
        return self.package != _LIZARD

    @property
    def gaps(self) -> tuple[str, ...]:
        """The metrics that are NaN in its rows."""
        return () if self.has_classes else (*_NOT_FROM_LIZARD, *self.blind_to)

    @property
    def libraries(self) -> tuple[str, ...]:
        """The installed packages on which its facts depend."""
        return () if self.has_classes else (_LIZARD,)

    def dialect(self, path: str) -> str:
        """What the front end must know of a file besides its bytes. lizard goes by extensions."""
        extension = path.rpartition(".")[2].lower()
        if extension in _CYTHON:
            return "cython"
        return "" if self.has_classes else extension

    def read(self, dialect: str, sources: list[bytes]) -> list[bytes]:
        """Each source's encoded facts. These never depend on the other sources."""
        encoded: list[bytes] = self._module("front_end").read_batch(dialect, sources)
        return encoded

    def pieces(self, path: str, source: bytes, line: int) -> "list[Piece]":
        """What could be extracted from the function named on a line. lizard cannot tell."""
        from faultrank_extractor.tokens.pieces import find_pieces

        if not self.has_classes:
            return []
        outliner = self._module("outliner").OUTLINER
        return self.front_end(self.dialect(path)).apply(
            lambda structure: [find_pieces(outliner(structure), line)], lambda why: [], [source]
        )[0]

    def front_end(self, dialect: str) -> "FrontEnd":
        """Only a language that has classes has one."""
        front_end: FrontEnd = self._module("front_end").front_end(dialect)
        return front_end

    def decode(self, source: bytes) -> str:
        """A file's text, with the lines that its facts count."""
        text: str = self._module("front_end").decode(source)
        return text

    def comments_and_strings(self, batch: "Batch") -> tuple[list[tuple[int, int]], list[int]]:
        """By our scanner for this kind of comment or, without one, the lines that are comments."""
        opener = self.comment.split()[0]
        if package := {"//": "cpp", "#": "python"}.get(opener):
            scanner = import_module(f"{__package__}.{package}.scanner")
            comments, strings = scanner.comments_and_strings(batch)
            return comments, strings
        whole_lines = re.finditer(rb"\n[ \t]*%s.*" % re.escape(opener.encode()), batch.text)
        return [line.span() for line in whole_lines], []

    @property
    def linker(self) -> "type[Linker]":
        linker: type[Linker] = self._module("linker").LINKER
        return linker

    def _module(self, name: str) -> ModuleType:
        # On first use, since a warm run needs no front end, and a project few of the linkers.
        return import_module(f"{__package__}.{self.package}.{name}")


_CPP = (
    "h hh hp hpp hxx h++ c cc cp cpp cxx c++ icc inl ipp tcc tpp txx cu cuh ino"
    " cppm ccm cxxm c++m ixx mpp mxx"
)
_CYTHON = ("pyx", "pxd", "pxi")
_LANGUAGES = (
    Language("cpp", _CPP, package="cpp"),
    Language(
        "python",
        " ".join(("py", "pyw", *_CYTHON)),
        "# {}",
        ("python3", "cython"),
        package="python",
        is_indented=True,
    ),
    Language("java", "java"),
    Language("csharp", "cs", spellings=("c#",)),
    Language("javascript", "js cjs mjs jsx", spellings=("node",)),
    Language("typescript", "ts cts mts tsx"),
    Language("go", "go", spellings=("golang",)),
    Language("rust", "rs"),
    Language("cobol", "cbl cob cobol", "*> {}", blind_to=("params", "max_nesting")),
    Language("dart", "dart"),
    Language("erlang", "erl hrl escript", "% {}"),
    Language("fortran", "f f70 f90 f95 f03 f08 for ftn fpp", "! {}"),
    Language("fsharp", "fs fsx", spellings=("f#",)),
    Language("gdscript", "gd", "# {}", is_indented=True),
    Language("groovy", "groovy gvy gy gsh"),
    Language("kotlin", "kt kts"),
    Language("lua", "lua", "-- {}"),
    Language("objectivec", "m mm", spellings=("objc",), blind_to=("params",)),
    Language("ocaml", "ml", "(* {} *)"),
    Language("perl", "pl pm", "# {}", blind_to=("params",)),
    Language("php", "php"),
    Language("plsql", "pks pkb pls plb pck sql", "-- {}", ("pl/sql",)),
    Language("r", "r", "# {}"),
    Language("ruby", "rb", "# {}"),
    Language("scala", "scala"),
    Language("solidity", "sol"),
    Language("st", "st", blind_to=("params",)),
    Language("svelte", "svelte"),
    Language("swift", "swift"),
    Language("ttcn", "ttcn ttcnpp"),
    Language("vue", "vue"),
    Language("zig", "zig"),
)

LANGUAGES = {language.name: language for language in _LANGUAGES}
DEFAULT_LANGUAGES = tuple(language.name for language in _LANGUAGES if language.has_classes)
MAY_HAVE_GAPS = {metric for language in _LANGUAGES for metric in language.gaps}
_BY_EXTENSION = {end: one.name for one in _LANGUAGES for end in one.extensions.split()}


def language_of(path: str) -> str | None:
    _, dot, extension = path.rpartition(".")
    return _BY_EXTENSION.get(extension.lower()) if dot else None


def languages_named(spellings: Iterable[str], where: str = "") -> tuple[str, ...]:
    """The languages that a user means by such as `C#`, `js,ts` or `all`, in a fixed order."""
    meanings = {word: one.name for one in _LANGUAGES for word in (one.name, *one.spellings)}
    meanings |= _BY_EXTENSION
    chosen: set[str] = set()
    for spelling in ",".join(spellings).split(","):
        word = spelling.lower().replace("-", "").replace(" ", "").lstrip(".")
        if word != "all" and word not in meanings:
            raise InputError(
                f"{where}unknown language {spelling!r}: choose from {', '.join(LANGUAGES)}, or all"
            )
        chosen.update(LANGUAGES if word == "all" else [meanings[word]])
    return tuple(language for language in LANGUAGES if language in chosen)


def have_classes(languages: Iterable[str]) -> bool:
    """Whether all of them do."""
    return all(LANGUAGES[name].has_classes for name in set(languages))


def libraries_of(languages: Iterable[str]) -> list[str]:
    return sorted({library for name in languages for library in LANGUAGES[name].libraries})


@cache
def library_stamp(*languages: str) -> str:
    """What a cache key must hold if these languages went into the value."""
    if not (libraries := libraries_of(languages)):
        return ""
    from importlib.metadata import version

    return "".join(f" {library} {version(library)}" for library in libraries)
