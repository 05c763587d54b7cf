"""The bytes of source files, from disk or from git's objects."""

import hashlib
import os
from collections import deque
from collections.abc import Iterable, Iterator
from typing import IO

from msgspec import Struct

from faultrank_extractor.git.process import as_lines
from faultrank_extractor.git.repository import Repository
from faultrank_extractor.model.facts import Cause
from faultrank_extractor.model.limits import MAX_FILE_BYTES, TOO_LARGE


class Unreadable(Struct, frozen=True):
    reason: str
    cause: Cause = Cause.CONTENT


Content = bytes | Unreadable

_OVERSIZED = Unreadable(TOO_LARGE)
MISSING = Unreadable("its git object is missing or damaged", Cause.MISSING_OBJECT)


def blob_id(source: bytes, algorithm: str = "sha1") -> str:
    """The id that git gives these bytes, so that a checkout and its commits share their facts."""
    digest = hashlib.new(algorithm, b"blob %d\0" % len(source), usedforsecurity=False)
    digest.update(source)
    return digest.hexdigest()


def read_file(path: str) -> Content:
    try:
        with open(path, "rb", buffering=0) as file:
            return _OVERSIZED if os.fstat(file.fileno()).st_size > MAX_FILE_BYTES else file.read()
    except OSError as error:
        return Unreadable(str(error.strerror).lower())


def read_blobs(repository: Repository, blob_ids: Iterable[str]) -> Iterator[Content]:
    """The content of each blob, in order."""
    waiting = deque(blob_ids)
    present: set[str] | None = None
    while waiting:
        wanted = [blob for blob in waiting if present is None or blob in present]
        requests = as_lines(wanted)
        with repository.start("cat-file", "--batch", stdin=requests, piped=True) as job:
            while waiting:
                blob = waiting.popleft()
                content = _next_reply(job.output) if present is None or blob in present else MISSING
                yield MISSING if content is None else content
                if content is None:
                    break
        # Git died, as it does at a damaged object and at each one that a partial clone lacks.
        if waiting and present is None:
            present = stored_objects(repository)


def _next_reply(replies: IO[bytes]) -> Content | None:
    header = replies.readline().split()
    if len(header) != 3:
        return MISSING if header else None
    size = int(header[2])
    if size > MAX_FILE_BYTES:
        for remaining in range(size, 0, -MAX_FILE_BYTES):
            replies.read(min(remaining, MAX_FILE_BYTES))
        content: Content = _OVERSIZED
    else:
        content = replies.read(size)
    return content if replies.read(1) else None


def stored_objects(repository: Repository) -> set[str]:
    listing = ("--batch-all-objects", "--unordered", "--batch-check=%(objectname)")
    return set(repository.run("cat-file", *listing).decode().split())
