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
    ) -> Diff:
        """With untracked files, and `edits` in place of what is on disk.

        An added entry has no blob id, unless it was moved or a sparse checkout leaves it out.
        """
        assert base.commit
        edits, digits = edits or {}, len(base.commit)
        old = {path: blob for path, blob in base.entries if is_wanted(path)}
        changed: dict[str, _Ids] = {}
        diff = Diff(base.commit)
        paths, _ = working_files(self._repository)
        for path, stored in (paths | dict.fromkeys(edits, "")).items():
            if not is_wanted(path):
                continue
            ids = _ids(edits[path], digits) if path in edits else self._on_disk(path, digits)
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
        file = f"{self._repository.root}/{path}"
        try:
            status = os.lstat(file)
        except OSError:
            return ()
        if not stat.S_ISREG(status.st_mode):
            return ()
        stamp = status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
        if path not in self._seen or self._seen[path][0] != stamp:
            self._seen[path] = stamp, _ids(read_file(file), digits)
        return self._seen[path][1]


def _ids(content: Content, digits: int) -> _Ids:
    if not isinstance(content, bytes):
        return ("unreadable",)
    # Under `autocrlf` the blob has other line ends than the file.
    forms = [content, content.replace(b"\r\n", b"\n")] if b"\r" in content else [content]
    return tuple(blob_id(form, "sha1" if digits == 40 else "sha256") for form in forms)
