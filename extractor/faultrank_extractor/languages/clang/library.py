"""Parse a translation unit with libclang, with headers that agree with each other."""

from clang import cindex

# The wheel would add its libc++ to every command, on top of the system's standard library. The two
# clash, and fields silently become `int`.
_BUNDLED_LIBRARY = cindex.Config.libcxx_dir
cindex.Config.libcxx_dir = None

_ALWAYS = [
    "--no-default-config",
    "-fno-delayed-template-parsing",
    "-fno-spell-checking",
    "-Wno-everything",  # also the warnings that clang takes for errors, and GCC does not
]
_PROBE = "#if defined(__cplusplus) && !__has_include(<cstddef>)\n#error\n#endif\n"


def parse(file: str, arguments: list[str]) -> cindex.TranslationUnit:
    """`arguments` come from flags.py. See `first_error` before trusting the result."""
    arguments = [*arguments, *_ALWAYS]
    if _lacks_standard_library(arguments):
        arguments += ["-nostdinc++", f"-isystem{_BUNDLED_LIBRARY}"]
    options = cindex.TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD
    return cindex.TranslationUnit.from_source(file, arguments, options=options)


def first_error(unit: cindex.TranslationUnit) -> cindex.Diagnostic | None:
    return next((d for d in unit.diagnostics if d.severity >= cindex.Diagnostic.Error), None)


def _lacks_standard_library(arguments: list[str]) -> bool:
    forced = ("-Xclang", "-include", "-imacros")
    searching = [word for word in arguments if not word.startswith(forced)]
    probe = cindex.TranslationUnit.from_source("probe", searching, [("probe", _PROBE)])
    return first_error(probe) is not None
