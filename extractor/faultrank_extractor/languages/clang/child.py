"""The process that parses one unit: a request on standard input, a report on standard output.

libclang can crash, hang or eat all memory, and nothing inside its process can stop that.
"""

import faulthandler
import os
import signal
import sys

import msgspec

from faultrank_extractor.errors import InputError
from faultrank_extractor.languages.clang.records import Request, UnitReport

_MAX_BYTES = 12 << 30


def _answer(request: Request) -> UnitReport:
    try:
        from faultrank_extractor.languages.clang.report import report_on  # this loads libclang

        return report_on(request)
    except InputError as error:
        return UnitReport(str(error), is_fault_of_setup=True)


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
    sys.stdout.buffer.write(msgspec.msgpack.encode(_answer(request)))
    sys.stdout.buffer.flush()
    os._exit(0)  # freeing the syntax tree takes time


if __name__ == "__main__":
    _main()
