"""How the working tree differs from a commit. Git is not asked, as it would run clean filters."""

import os
import stat
from collections.abc import Callable, Mapping
from functools import cached_property

from faultrank_extractor.git.blobs import Content, blob_id, read_file
from faultrank_extractor.git.diffs import Diff
from faultrank_extractor.git.repository import Repository
from faultrank_extractor.git.trees import Entry, index_stamps, working_files
from faultrank_extractor.sources.snapshots import Snapshot

_Ids = tuple[str, ...]  # those that git may give a file's content


class WorkingTree:
    """Kept between calls, it reads again only the files that were written since."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._paths: dict[str, str] = {}

    @cached_property
    def _seen(self) -> dict[str, tuple[tuple[int, ...], _Ids]]:
        """At first what the index knows, which is also right for files kept in Git LFS."""
        known = index_stamps(self._repository).items()
        return {path: (stamp, (blob,)) for path, (stamp, blob) in known}

    def diff(
        self,
        base: Snapshot,
        edits: Mapping[str, bytes] | None = None,
        is_wanted: Callable[[str], bool] = bool,
        looks_again: bool = True,
    ) -> Diff:
        """With untracked files, and `edits` in place of what is on disk.

        An added entry has no blob id, unless it was moved or a sparse checkout leaves it out.
        Unless it `looks_again`, the disk is taken to be as it last was.
        """
        assert base.commit
        edits, digits = edits or {}, len(base.commit)
        old = {path: blob for path, blob in base.entries if is_wanted(path)}
        changed: dict[str, _Ids] = {}
        diff = Diff(base.commit)
        if looks_again := looks_again or not self._paths:
            self._paths = working_files(self._repository)[0]
        for path, stored in (self._paths | dict.fromkeys(edits, "")).items():
            if not is_wanted(path):
                continue
            if path in edits:
                ids = _ids(edits[path], digits)
            elif looks_again or path not in self._seen:
                ids = self._on_disk(path, digits)
            else:
                ids = self._seen[path][1]
            if old.get(path) in (ids or (stored,)):
                del old[path]
            elif ids:
                changed[path] = ids
            elif stored:
                diff.added.append(Entry(path, stored))
        diff.removed.extend(map(Entry._make, old.items()))
        gone = set(old.values())
        for path, ids in sorted(changed.items()):
            diff.added.append(Entry(path, next((one for one in ids if one in gone), "")))
        return diff

    def _on_disk(self, path: str, digits: int) -> _Ids:
        """None at all if it is not a regular file."""
        file, last = f"{self._repository.root}/{path}", self._seen.pop(path, None)
        try:
            status = os.lstat(file)
        except OSError:
            return ()
        if not stat.S_ISREG(status.st_mode):
            return ()
        stamp = status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
        ids = last[1] if last and last[0] == stamp else _ids(read_file(file), digits)
        self._seen[path] = stamp, ids
        return ids


def _ids(content: Content, digits: int) -> _Ids:
    if not isinstance(content, bytes):
        return ("unreadable",)
    # Under `autocrlf` the blob has other line ends than the file.
    forms = [content, content.replace(b"\r\n", b"\n")] if b"\r" in content else [content]
    return tuple(blob_id(form, "sha1" if digits == 40 else "sha256") for form in forms)
