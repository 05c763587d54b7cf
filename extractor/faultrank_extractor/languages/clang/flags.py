"""The flags of a compile command that change what source means. All others are dropped.

A database is data from the analysed project, and a compiler's flags can load plugins, run programs
and write files. So nothing passes unless it is listed here, and each value is tied to its flag.
"""

import os
import re
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

import webencodings

from faultrank_extractor.languages.clang.words import split_command

MSVC_TARGET = "--target=x86_64-pc-windows-msvc"

_SEARCH = ("-I", "-isystem", "-iquote", "-idirafter", "-iframework", "-F")
_ROOTS = ("-isysroot", "--sysroot=", "--gcc-toolchain=", "--gcc-install-dir=")
_FORCED = ("-include", "-imacros")
_LANGUAGES = {"c": "c", "c-header": "c", "c++": "c++", "c++-header": "c++"}
# Each takes its value after `=` or as the next word.
_LONG_NAMES = {
    "-target": "--target=",
    "--target": "--target=",
    "--sysroot": "--sysroot=",
    "--std": "-std=",
    "--stdlib": "-stdlib=",
    "--language": "-x",
    "--define-macro": "-D",
    "--undefine-macro": "-U",
    "--include": "-include",
    "--imacros": "-imacros",
    "--include-directory": "-I",
    "--include-directory-after": "-idirafter",
}
# Those that are dropped are here so that their values are not taken for flags.
_WITH_VALUE = re.compile(
    r"""( -include-pch | -isystem-after | -mllvm | -o$ | -M[FTQJ]$ | -X(?!clang$|preprocessor$)\w+$
        | -[DUIFx] | -isystem | -iquote | -idirafter | -iframework | -isysroot | -include | -imacros
        | --target= | --sysroot= | --gcc-toolchain= | --gcc-install-dir=
        ) (.*)""",
    re.VERBOSE | re.DOTALL,
)
_SWITCH = re.compile(
    r"""-std=[\w+:]+ | -stdlib=lib(?:std)?c\+\+ | -ansi | -pthread | -undef | -O[0-3sgz]?
      | -nostdinc(?:\+\+)? | -nostdlibinc | -f(?:PIC|pic|PIE|pie)
      | -f(?:no-)? (?: exceptions | cxx-exceptions | rtti | char8_t | (?:un)?signed-char
          | short-wchar | short-enums | ms-extensions | ms-compatibility | declspec | blocks
          | gnu-keywords | gnu89-inline | operator-names | access-control | sized-deallocation
          | aligned-(?:new|allocation) | builtin | freestanding | fast-math
          | dollars-in-identifiers )
      | -f(?:template-depth|constexpr-depth|constexpr-steps|bracket-depth)=\d+
      | -m(?:32|64) | -m(?:arch|cpu|fpu|float-abi|macosx-version-min)=[\w.+-]+
      | -m(?:no-)? (?: s?sse[\d.]*a? | avx\w* | fma | f16c | bmi2? | popcnt | lzcnt | pclmul | aes
          | sha | crc32 | cx16 )""",
    re.VERBOSE,
)
# With the flag itself, libclang would hide the statements below each `#pragma omp`.
_OPENMP = re.compile(r"-[fq]openmp(?:=\w+)?|[/-]openmp(?::\w+)?")
_OPENMP_MACRO = "-D_OPENMP=201511"
_CL = re.compile(r"(?i)(?:^|[/\\])(?:clang-)?cl(?:-\d+)?(?:\.exe)?$")
_CL_FLAG = re.compile(r"[/-](external:I|imsvc|FI|std:|T[PC]$|[IDU])(.*)", re.DOTALL)
_FROM_CL = {
    "external:I": "-isystem",
    "imsvc": "-isystem",
    "FI": "-include",
    "TP": "-xc++",
    "TC": "-xc",
}
_CL_STANDARDS = {"c++latest": "c++23", "clatest": "c2x"}
_MAX_RESPONSE_FILES = 20
_MAX_RESPONSE_BYTES = 10**7


class Flags(NamedTuple):
    arguments: list[str]
    search_folders: list[str]


def safe_flags(words: list[str], directory: str, file: str) -> Flags:
    """Flags for libclang, with absolute paths. The compiler's name is only a hint of dialect."""
    programs = list(takewhile(lambda word: not word.startswith(("-", "@")), words))
    plain = _with_short_names(_unwrap(words, directory))
    if "--driver-mode=cl" in words or any(map(_CL.search, programs)):
        plain = _from_cl(plain)
    is_c = file.endswith(".c") and not any("++" in os.path.basename(word) for word in programs)
    language = "c" if is_c else "c++"
    flags = Flags([], [])
    for word in plain:
        if match := _WITH_VALUE.match(word):
            flag, value = match[1], match[2] or next(plain, "")
            if flag == "-x":
                language = _LANGUAGES.get(value, language)
            elif value:
                _add(flags, flag, value, directory)
        elif _SWITCH.fullmatch(word):
            flags.arguments.append(word)
        elif _OPENMP.fullmatch(word):
            flags.arguments.append(_OPENMP_MACRO)
    kept = [word for word in flags.arguments if not _is_standard_of_other(language, word)]
    return flags._replace(arguments=[*kept, f"-x{language}"])


def _is_standard_of_other(language: str, word: str) -> bool:
    """GCC and cl pass over a C++ standard for a C file, and the reverse. Clang refuses them."""
    return word.startswith("-std=") and ("++" in word) != ("++" in language)


def _add(flags: Flags, flag: str, value: str, directory: str) -> None:
    path = os.path.join(directory, value)
    if flag in ("-D", "-U", "--target="):
        flags.arguments.append(flag + value)
    elif flag in _ROOTS:
        flags.arguments.append(flag + path)
    elif flag in _SEARCH:
        flags.arguments.append(flag + path)
        flags.search_folders.append(path)
    elif flag in _FORCED:
        # Past the driver, which would load a precompiled header that lies beside this one.
        header = path if os.path.isfile(path) else value
        flags.arguments.extend(["-Xclang", flag + header] if header[0] not in "-@" else [])


def _unwrap(words: list[str], directory: str) -> Iterator[str]:
    """Open response files, and take off the wrappers that pass flags to the compiler's insides."""
    waiting, opened = words[::-1], 0
    while waiting:
        word = waiting.pop()
        if word.startswith("@") and opened < _MAX_RESPONSE_FILES:
            opened += 1
            waiting += reversed(_read_response_file(os.path.join(directory, word[1:])))
        elif word.startswith("-Wp,"):
            yield from islice(word.split(","), 1, None)
        elif word not in ("-Xclang", "-Xpreprocessor"):
            yield word


def _with_short_names(words: Iterator[str]) -> Iterator[str]:
    for word in words:
        name, _, value = word.partition("=")
        yield _LONG_NAMES[name] + (value or next(words, "")) if name in _LONG_NAMES else word


def _read_response_file(path: str) -> list[str]:
    """A missing one is no error: CMake names module maps that only a build writes."""
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return []
    with open(path, "rb") as file:
        text, _ = webencodings.decode(file.read(_MAX_RESPONSE_BYTES), "utf-8")
    return split_command(text.replace("\0", ""))


def _from_cl(words: Iterator[str]) -> Iterator[str]:
    # Microsoft's library would refuse any Clang older than itself.
    yield from (MSVC_TARGET, "-fms-extensions", "-D_ALLOW_COMPILER_AND_STL_VERSION_MISMATCH")
    for word in words:
        match = _CL_FLAG.match(word)
        if match and match[1] == "std:":
            yield "-std=" + _CL_STANDARDS.get(match[2], match[2]).removesuffix("preview")
        elif match and match[1] in ("TP", "TC"):
            yield _FROM_CL[match[1]]
        elif _OPENMP.fullmatch(word):
            yield word
        elif match and not os.path.isfile(word):  # /Users/me/a.cpp is not /U
            yield _FROM_CL.get(match[1], f"-{match[1]}")
            yield match[2] or next(words, "")
