"""Which language a file is written in, going by its name, and what users call each language."""

from collections.abc import Iterable
from functools import cache

from faultrank_extractor.errors import InputError

_NATIVE = {
    "cpp": "h hh hp hpp hxx h++ c cc cp cpp cxx c++ icc inl ipp tcc tpp txx cppm ixx cu cuh",
    "python": "py pyw",
}
_VIA_LIZARD = {
    "java": "java",
    "csharp": "cs",
    "javascript": "js cjs mjs jsx",
    "typescript": "ts cts mts tsx",
    "go": "go",
    "rust": "rs",
    "cobol": "cbl cob cobol",
    "dart": "dart",
    "erlang": "erl hrl escript",
    "fortran": "f f70 f90 f95 f03 f08 for ftn fpp",
    "fsharp": "fs fsx",
    "gdscript": "gd",
    "groovy": "groovy gvy gy gsh",
    "kotlin": "kt kts",
    "lua": "lua",
    "objectivec": "m mm",
    "ocaml": "ml",
    "perl": "pl pm",
    "php": "php",
    "plsql": "pks pkb pls plb pck sql",
    "r": "r",
    "ruby": "rb",
    "scala": "scala",
    "solidity": "sol",
    "st": "st",
    "svelte": "svelte",
    "swift": "swift",
    "ttcn": "ttcn ttcnpp",
    "vue": "vue",
    "zig": "zig",
}
_LANGUAGE_OF = {
    extension: language
    for language, extensions in (_NATIVE | _VIA_LIZARD).items()
    for extension in extensions.split()
}
# Besides these, a language goes by its name and by its extensions.
_SPELLINGS = {
    "c#": "csharp",
    "f#": "fsharp",
    "golang": "go",
    "node": "javascript",
    "objc": "objectivec",
    "pl/sql": "plsql",
    "python3": "python",
}

NATIVE_LANGUAGES = tuple(_NATIVE)  # read by our own front ends, and by default
LANGUAGES = (*_NATIVE, *_VIA_LIZARD)


def language_of(path: str) -> str | None:
    _, dot, extension = path.rpartition(".")
    return _LANGUAGE_OF.get(extension.lower()) if dot else None


def languages_named(spellings: Iterable[str], where: str = "") -> tuple[str, ...]:
    """The languages that a user means by such as `C#`, `js,ts` or `all`, in a fixed order."""
    meanings = {language: language for language in LANGUAGES} | _LANGUAGE_OF | _SPELLINGS
    chosen: set[str] = set()
    for spelling in ",".join(spellings).split(","):
        word = spelling.lower().replace("-", "").replace(" ", "").lstrip(".")
        if word != "all" and word not in meanings:
            raise InputError(
                f"{where}unknown language {spelling!r}: choose from {', '.join(LANGUAGES)}, or all"
            )
        chosen.update(LANGUAGES if word == "all" else [meanings[word]])
    return tuple(language for language in LANGUAGES if language in chosen)


def needs_lizard(languages: Iterable[str]) -> bool:
    return not _NATIVE.keys() >= set(languages)


def lizard_stamp(languages: Iterable[str]) -> str:
    """What a cache key must hold if these languages went into the value."""
    return _lizard_version() if needs_lizard(languages) else ""


@cache
def _lizard_version() -> str:
    from importlib.metadata import version

    return f" lizard {version('lizard')}"
