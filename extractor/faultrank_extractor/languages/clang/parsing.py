"""Parse a translation unit as its own compiler would, with the headers that are installed."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from clang.cindex import Diagnostic, TranslationUnit

from faultrank_extractor.errors import InputError
from faultrank_extractor.languages.clang import native
from faultrank_extractor.languages.clang.compilers import Compilers
from faultrank_extractor.languages.clang.flags import MSVC_TARGET

_ALWAYS = [
    "--no-default-config",
    "-fno-delayed-template-parsing",
    "-fno-spell-checking",
    "-ferror-limit=0",  # GCC's builtin headers alone may have thousands
    "-Wno-everything",  # also the warnings that clang takes for errors, and GCC does not
]
_OTHER_SYSTEM = ("--target=", "--sysroot=", "-isysroot")
_OWN_HEADERS = Path(__file__).with_name("headers")
_BUILTIN_PROBE = "#include <stdarg.h>\n"
_LIBRARY_PROBE = "#if defined(__cplusplus) && !__has_include(<cstddef>)\n#error\n#endif\n"


class Parse(NamedTuple):
    unit: TranslationUnit
    errors: list[Diagnostic]  # with any, the unit cannot be trusted


def parse(file: str, arguments: list[str], compilers: Compilers) -> Parse:
    """`arguments` come from flags.py. If every guise has errors, the one with fewest is given."""
    attempts = []
    for guise in _guises([*arguments, *_ALWAYS], compilers):
        options = TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD
        flags = guise + _header_flags(guise, compilers)
        unit = TranslationUnit.from_source(file, flags, options=options)
        attempts.append(Parse(unit, [d for d in unit.diagnostics if _is_error(d, unit, compilers)]))
        if not attempts[-1].errors:
            break
    return min(attempts, key=lambda attempt: len(attempt.errors))


def _guises(arguments: list[str], compilers: Compilers) -> Iterator[list[str]]:
    yield arguments
    if MSVC_TARGET in arguments:
        # Without Microsoft's headers, portable code can be read with this system's.
        here = [word for word in arguments if word != MSVC_TARGET]
        yield ["-D_MSC_VER=1940", *here]
        yield here
    elif version := compilers.gcc_version:
        # Clang claims to be GCC 4.2, which many projects refuse. A later claim comes second, since
        # it opens code that only GCC can compile.
        yield [*arguments, f"-fgnuc-version={version}", f"-isystem{_OWN_HEADERS}"]


def _header_flags(arguments: list[str], compilers: Compilers) -> list[str]:
    """What libclang cannot find by itself, it takes from the installed compilers."""
    builtin = compilers.builtin_folders
    flags = [f"-idirafter{folder}" for folder in builtin]  # such as GCC's omp.h and quadmath.h
    if MSVC_TARGET in arguments:  # Microsoft's headers have their own stddef.h
        return flags
    if builtin and not _compiles(_BUILTIN_PROBE, ["-xc", "-nostdlibinc", *_ALWAYS]):
        flags.append(f"-resource-dir={os.path.dirname(builtin[0])}")
    if not (builtin or _compiles(_BUILTIN_PROBE, ["-xc", *_ALWAYS])):
        raise InputError("libclang needs a compiler's headers: put gcc or clang on the PATH")
    is_for_this_system = not any(word.startswith(_OTHER_SYSTEM) for word in arguments)
    if is_for_this_system and not _compiles(_LIBRARY_PROBE, arguments):
        flags += ["-nostdinc", *(f"-isystem{folder}" for folder in compilers.search_folders)]
    return flags


def _compiles(probe: str, arguments: list[str]) -> bool:
    forced = ("-Xclang", "-include", "-imacros")
    searching = [word for word in arguments if not word.startswith(forced)]
    unit = TranslationUnit.from_source("probe", searching, [("probe", probe)])
    return all(diagnostic.severity < Diagnostic.Error for diagnostic in unit.diagnostics)


def _is_error(diagnostic: Diagnostic, unit: TranslationUnit, compilers: Compilers) -> bool:
    """A compiler's own headers call builtins that libclang may lack. That changes no name."""
    if diagnostic.severity != Diagnostic.Error:
        return bool(diagnostic.severity > Diagnostic.Error)
    where, builtin = diagnostic.location, tuple(f + os.sep for f in compilers.builtin_folders)
    places = (where, native.spelling_of(unit, where))  # a macro's call, and its body
    return not any(native.file_of(place).startswith(builtin) for place in places)
