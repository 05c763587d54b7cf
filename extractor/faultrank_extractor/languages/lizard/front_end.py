"""Source bytes in, facts out, by way of a process that runs lizard."""

import subprocess
import sys

import msgspec

from faultrank_extractor.languages.cpp.front_end import decode
from faultrank_extractor.languages.lizard.records import FileReport, Request
from faultrank_extractor.languages.lizard.translation import facts_of
from faultrank_extractor.model.facts import Cause, FileFacts, Fleeting, encode
from faultrank_extractor.model.limits import MAX_FILE_BYTES, NOT_TEXT, TOO_LARGE

# lizard reads about half a megabyte a second.
SECONDS_PER_FILE = 20.0
_FURTHER_SECONDS_PER_MB = 60
# -P keeps the analysed project, which may be the working folder, off the import path.
_CHILD = [sys.executable, "-P", "-m", "faultrank_extractor.languages.lizard.child"]
_IS_XML = "XML, not source code"
_decode_report = msgspec.json.Decoder(FileReport).decode


def read_batch(extension: str, sources: list[bytes]) -> list[bytes]:
    """Each source's encoded facts."""
    results: dict[int, bytes] = {}
    waiting: dict[int, str] = {}
    for at, source in enumerate(sources):
        text = decode(source[: MAX_FILE_BYTES + 1])
        if problem := _why_not_source(source, text):
            # Qt's tools write translations into files that are named like TypeScript.
            results[at] = encode(FileFacts(problem=problem, is_generated=problem == _IS_XML))
        else:
            waiting[at] = text
    while waiting:
        reports, why_stopped = _ask_child(extension, list(waiting.values()))
        for at, report in zip(list(waiting), reports, strict=False):
            results[at] = encode(facts_of(extension, waiting.pop(at), report))
        if waiting:
            at = next(iter(waiting))
            failure = FileReport(problem=f"lizard stopped: {why_stopped}")
            facts = facts_of(extension, waiting.pop(at), failure)
            facts.cause = Cause.STOPPED
            results[at] = Fleeting(encode(facts))
    return [results[at] for at in range(len(sources))]


def _why_not_source(source: bytes, text: str) -> str:
    if len(source) > MAX_FILE_BYTES:
        return TOO_LARGE
    if "\0" in text:
        return NOT_TEXT
    return _IS_XML if text.startswith(("<?xml", "<!DOCTYPE TS>")) else ""


def _ask_child(extension: str, texts: list[str]) -> tuple[list[FileReport], str]:
    """Reports on the first texts and, should those not be all, what became of the next."""
    seconds = [SECONDS_PER_FILE + _FURTHER_SECONDS_PER_MB * len(text) / 10**6 for text in texts]
    request = msgspec.msgpack.encode(Request(extension, texts, seconds))
    try:
        child = subprocess.run(_CHILD, input=request, capture_output=True)
    except OSError as error:
        return [], f"it could not be started ({error})"
    reports = [_decode_report(line) for line in child.stdout.split(b"\n")[:-1]]
    if b"Timeout (" in child.stderr and len(reports) < len(texts):
        return reports, f"it did not finish in {seconds[len(reports)]:.0f} seconds"
    last_words = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    return reports, f"it crashed ({last_words or child.returncode})"
