"""Parse the unit that a request names, and say what libclang found."""

import os
from pathlib import Path

from clang.cindex import Diagnostic, TranslationUnitLoadError

from faultrank_extractor.languages.clang.compilers import Compilers
from faultrank_extractor.languages.clang.files import UnitFiles
from faultrank_extractor.languages.clang.parsing import parse
from faultrank_extractor.languages.clang.records import Request, UnitReport
from faultrank_extractor.languages.clang.walk import Walk


def report_on(request: Request) -> UnitReport:
    try:
        unit, errors = parse(request.file, request.arguments, Compilers(Path(request.root)))
    except TranslationUnitLoadError:
        return UnitReport("libclang crashed on it, or refused its flags")
    if errors and errors[-1].severity == Diagnostic.Fatal:  # a build may yet write the header
        return UnitReport(_describe(errors[0], request.root))
    files = UnitFiles(unit, request.root)
    if errors:
        return UnitReport(_describe(errors[0], request.root), files.inputs())
    return UnitReport("", files.inputs(), Walk(unit, files, set(request.wanted)).reports())


def _describe(error: Diagnostic, root: str) -> str:
    where = error.location
    if where.file is None:
        return str(error.spelling)
    path = os.path.realpath(where.file.name).removeprefix(root + os.sep)
    return f"{path}:{where.line}: {error.spelling}"
