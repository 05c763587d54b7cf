"""Source bytes in, facts out: the work that is spread over processes and cached."""

from bisect import bisect_left
from importlib import import_module
from itertools import accumulate
from typing import Protocol

from faultrank_extractor import facts
from faultrank_extractor.facts import FileFacts
from faultrank_extractor.limits import MAX_FILE_BYTES, NOT_TEXT, TOO_LARGE, LimitError
from faultrank_extractor.reading.batch import Batch
from faultrank_extractor.reading.comments import read_comments
from faultrank_extractor.reading.measure import measure
from faultrank_extractor.reading.structure import Structure


class FrontEnd(Protocol):
    def decode(self, source: bytes) -> str: ...

    def find_structure(self, batch: Batch) -> Structure: ...


def read_batch(language: str, sources: list[bytes]) -> list[bytes]:
    """Each source's encoded facts. These never depend on the other sources."""
    return [facts.encode(found) for found in read_sources(language, sources)]


def read_sources(language: str, sources: list[bytes]) -> list[FileFacts]:
    # Each language is a package of that name, imported only for a project that has it.
    return read_with(import_module(f"faultrank_extractor.{language}.front_end"), sources)


def read_with(front_end: FrontEnd, sources: list[bytes]) -> list[FileFacts]:
    try:
        return _read_together(front_end, sources)
    except (LimitError, UnicodeError) as error:
        if len(sources) == 1:
            return [FileFacts(problem=str(error))]
    # Halve the batch, by size, until the file that cannot be read stands alone.
    ends = list(accumulate(map(len, sources)))
    half = max(bisect_left(ends, ends[-1] / 2), 1)
    return read_with(front_end, sources[:half]) + read_with(front_end, sources[half:])


def _read_together(front_end: FrontEnd, sources: list[bytes]) -> list[FileFacts]:
    if not sources:
        return []
    if max(map(len, sources)) > MAX_FILE_BYTES:
        raise LimitError(TOO_LARGE)
    texts = [_as_utf8(front_end, source) for source in sources]
    if any(b"\0" in text for text in texts):
        raise UnicodeError(NOT_TEXT)
    batch = Batch(texts)
    structure = front_end.find_structure(batch)
    measure(structure)
    read_comments(structure)
    return batch.facts


def _as_utf8(front_end: FrontEnd, source: bytes) -> bytes:
    try:
        return front_end.decode(source).encode()
    except (SyntaxError, LookupError, UnicodeError) as error:  # from a wrong or absent coding line
        raise UnicodeError(f"{error}: save it as UTF-8") from error
