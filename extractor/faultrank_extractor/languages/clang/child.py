"""The process that parses one unit: a request on standard input, a report on standard output.

libclang can crash, hang or eat all memory, and nothing inside its process can stop that.
"""

import faulthandler
import os
import signal
import sys

import msgspec
from clang.cindex import Diagnostic, TranslationUnitLoadError

from faultrank_extractor.languages.clang.files import UnitFiles
from faultrank_extractor.languages.clang.library import first_error, parse
from faultrank_extractor.languages.clang.records import Request, UnitReport
from faultrank_extractor.languages.clang.walk import Walk

_MAX_BYTES = 12 << 30


def report_on(request: Request) -> UnitReport:
    try:
        unit = parse(request.file, request.arguments)
    except TranslationUnitLoadError:
        return UnitReport("libclang crashed on it, or refused its flags")
    error = first_error(unit)
    if error is not None and error.severity == Diagnostic.Fatal:  # a build may yet write the header
        return UnitReport(_describe(error, request.root))
    files = UnitFiles(unit, request.root)
    if error is not None:
        return UnitReport(_describe(error, request.root), files.inputs())
    return UnitReport("", files.inputs(), Walk(unit, files, set(request.wanted)).reports())


def _describe(error: Diagnostic, root: str) -> str:
    where = error.location
    if where.file is None:
        return str(error.spelling)
    path = os.path.realpath(where.file.name).removeprefix(root + os.sep)
    return f"{path}:{where.line}: {error.spelling}"


def _main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    request = msgspec.msgpack.decode(sys.stdin.buffer.read(), type=Request)
    # The parent ends a hang. This is for when the parent was killed first.
    faulthandler.dump_traceback_later(request.seconds + 1, exit=True)
    if sys.platform == "linux":
        import resource

        for limit, most in ((resource.RLIMIT_DATA, _MAX_BYTES), (resource.RLIMIT_CORE, 0)):
            if not 0 <= resource.getrlimit(limit)[0] <= most:
                resource.setrlimit(limit, (most, most))
    sys.stdout.buffer.write(msgspec.msgpack.encode(report_on(request)))
    sys.stdout.buffer.flush()
    os._exit(0)  # freeing the syntax tree takes time


if __name__ == "__main__":
    _main()
