"""One translation unit's work, for any `Executor`: plain data in, plain data out."""

import subprocess
import sys
from typing import NamedTuple

import msgspec

from faultrank_extractor.errors import InputError
from faultrank_extractor.languages.clang.records import Inputs, Request, UnitReport

# -P keeps the analysed project, which may be the working folder, off the import path.
_CHILD = [sys.executable, "-P", "-m", "faultrank_extractor.languages.clang.child"]


class Outcome(NamedTuple):
    error: str
    inputs: Inputs | None
    facts: dict[str, bytes]  # encoded, by path


def read_unit(request: Request) -> Outcome:
    from faultrank_extractor.languages.clang.overlay import (
        exact_facts,  # a warm run needs no front end
    )

    report = _ask_child(request)
    if report.is_fault_of_setup:
        raise InputError(report.error)
    encode = msgspec.msgpack.encode
    facts = {path: encode(exact_facts(file)) for path, file in report.files.items()}
    return Outcome(report.error, report.inputs, facts)


def _ask_child(request: Request) -> UnitReport:
    try:
        message = msgspec.msgpack.encode(request)
        child = subprocess.run(_CHILD, input=message, capture_output=True, timeout=request.seconds)
    except subprocess.TimeoutExpired:
        return UnitReport(f"libclang did not finish in {request.seconds:g} seconds")
    except (OSError, UnicodeError) as error:
        return UnitReport(f"libclang could not be started: {error}")
    if child.returncode:
        last_words = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        return UnitReport(f"libclang crashed on it ({last_words or child.returncode})")
    return msgspec.msgpack.decode(child.stdout, type=UnitReport)
