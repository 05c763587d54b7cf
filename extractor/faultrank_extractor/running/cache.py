"""A store of results by content, shared by all runs. Losing it costs time and nothing else."""

import hashlib
import os
import sqlite3
import time
import zlib
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Self

from faultrank_extractor.errors import InputError

# Another layout gets another file name, so that two versions of faultrank can share a folder.
_FILE_NAME = "cache-v1.sqlite3"
_FILES_OF_ANY_VERSION = "cache-v*.sqlite3*"
_SCHEMA = """
PRAGMA page_size = 8192;
PRAGMA synchronous = OFF;  -- the journal covers a kill, and the checksums a power cut
CREATE TABLE IF NOT EXISTS entries (
    kind TEXT NOT NULL,         -- what the value is, with the digest of the code that made it
    key TEXT NOT NULL,
    day_used INTEGER NOT NULL,  -- the least recently used go first
    checksum INTEGER NOT NULL,
    value BLOB NOT NULL,
    UNIQUE (kind, key)
);
"""
_DEFAULT_LIMIT_MB = 2000
_BYTES_PER_WRITE = 4 << 20
_KEYS_PER_QUERY = 500
_MOST_HELD = 16
_SECONDS_TO_WAIT_FOR_LOCK = 10
_DAMAGE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR}


def cache_folder() -> Path:
    if folder := os.environ.get("FAULTRANK_CACHE_DIR"):
        return Path(folder).expanduser()
    import platformdirs

    return platformdirs.user_cache_path("faultrank", appauthor=False)


def cache_limit() -> int:
    """The size in bytes above which the least recently used entries are dropped."""
    megabytes = os.environ.get("FAULTRANK_CACHE_LIMIT_MB") or str(_DEFAULT_LIMIT_MB)
    if not megabytes.isdecimal():
        raise InputError(f"FAULTRANK_CACHE_LIMIT_MB must be a whole number, not {megabytes!r}")
    return int(megabytes) * 10**6


def cache_files(folder: Path) -> list[Path]:
    return sorted(folder.glob(_FILES_OF_ANY_VERSION))


@cache
def code_digest(package: Path = Path(__file__).parents[1]) -> str:
    """The extractor's is part of every key, so nothing outlives the code that made it."""
    digest = hashlib.sha256()
    for folder, _, names in sorted(os.walk(package)):
        for name in sorted(name for name in names if name.endswith(".py")):
            with open(f"{folder}/{name}", "rb", buffering=0) as file:
                digest.update(file.read())
    return digest.hexdigest()[:16]


class Cache:
    """Bytes by kind and key. No fault in it stops a run; without a folder, it keeps nothing."""

    def __init__(self, folder: Path | None) -> None:
        self.problem = ""  # why it stopped working, if it did
        self._folder = folder
        self._limit = cache_limit()
        self._today = int(time.time() // 86400)
        self._connection: sqlite3.Connection | None = None
        self._was_rebuilt = False
        self._seconds_to_wait = _SECONDS_TO_WAIT_FOR_LOCK
        self._new: list[tuple[str, str, int, int, bytes]] = []
        self._new_bytes = 0
        self._used: list[tuple[int, int]] = []
        self._held: deque[tuple[str, str, bytes]] = deque(maxlen=_MOST_HELD)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.flush()

    def flush(self) -> None:
        """Write all that is new, and let go of the file until the next use."""
        self._write()
        self._disconnect()

    def get(self, kind: str, keys: Sequence[str]) -> dict[str, bytes]:
        """The values of those keys that have one."""
        found = {key: value for its, key, value in self._held if its == kind and key in keys}
        if self._folder is None:
            return found
        kind = f"{kind} {code_digest()}"
        with self._surviving_faults(self._folder):
            for start in range(0, len(keys), _KEYS_PER_QUERY):
                some = keys[start : start + _KEYS_PER_QUERY]
                rows = self._connect(self._folder).execute(
                    "SELECT rowid, key, day_used, checksum, CAST(value AS BLOB) FROM entries "
                    f"WHERE kind = ? AND key IN ({','.join('?' * len(some))})",
                    (kind, *some),
                )
                for row_id, key, day_used, checksum, value in rows.fetchall():
                    if checksum == _checksum(kind, key, value or b""):
                        found[key] = value
                        if day_used != self._today:
                            self._used.append((self._today, row_id))
        return found

    def find(self, kind: str, key: str) -> bytes | None:
        return self.get(kind, [key]).get(key)

    def put(self, kind: str, key: str, value: bytes) -> None:
        kind = f"{kind} {code_digest()}"
        self._new.append((kind, key, self._today, _checksum(kind, key, value), value))
        self._new_bytes += len(value)
        if self._new_bytes >= _BYTES_PER_WRITE:
            self._write()

    def hold(self, kind: str, key: str, value: bytes) -> None:
        """Keep it for a short while, in memory: there is a new one for each keystroke."""
        self._held.append((kind, key, value))

    def _write(self) -> None:
        new, used = self._new, self._used
        self._new, self._used, self._new_bytes = [], [], 0
        if self._folder is None or self.problem or not (new or used):
            return
        with self._surviving_faults(self._folder), self._connect(self._folder) as connection:
            connection.execute("BEGIN IMMEDIATE")
            connection.executemany("UPDATE entries SET day_used = ? WHERE rowid = ?", used)
            connection.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?, ?)", new)
            while _bytes_in_use(connection) > self._limit and _drop_oldest(connection):
                pass

    def _connect(self, folder: Path) -> sqlite3.Connection:
        if self._connection is None:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._connection = sqlite3.connect(folder / _FILE_NAME, self._seconds_to_wait)
            self._connection.executescript(_SCHEMA)
        return self._connection

    def _disconnect(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    @contextmanager
    def _surviving_faults(self, folder: Path) -> Iterator[None]:
        """Skip a step while locked out, and start afresh after damage. Else give the cache up."""
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            self._disconnect()
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code == sqlite3.SQLITE_BUSY:
                self._seconds_to_wait = 0  # the other run may be suspended: wait for it only once
            elif code in _DAMAGE and not self._was_rebuilt:
                self._was_rebuilt = True
                with suppress(OSError):
                    for file in folder.glob(_FILE_NAME + "*"):
                        file.unlink()
            else:
                self.problem = f"Went on without the cache in {folder}: {error}"
                self._folder = None


def _checksum(kind: str, key: str, value: bytes) -> int:
    return zlib.crc32(value, zlib.crc32(f"{kind} {key}".encode()))


def _bytes_in_use(connection: sqlite3.Connection) -> int:
    query = (
        "SELECT (page_count - freelist_count) * page_size "
        "FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
    )
    return int(connection.execute(query).fetchone()[0])


def _drop_oldest(connection: sqlite3.Connection) -> int:
    """Drop a quarter of the entries, so that the scan is seldom needed. Returns how many."""
    return connection.execute(
        "DELETE FROM entries WHERE rowid IN (SELECT rowid FROM entries ORDER BY day_used, rowid "
        "LIMIT (SELECT count(*) / 4 + 1 FROM entries))"
    ).rowcount
