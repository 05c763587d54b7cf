"""A workspace for a server: it remembers what it has read for as long as that is true."""

import gc
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from faultrank.output.files import forget_files
from faultrank.workspace.memo import Memo
from faultrank.workspace.revision import Revision
from faultrank.workspace.workspace import Workspace
from faultrank_extractor import Location, Snapshot, locate, take_snapshot, working_files


class KeptWorkspace(Workspace, Memo):
    """It reads the present once, by tokens."""

    def now(self, *, history: bool = True, exact: bool = False, copies: bool = False) -> Revision:
        return self.once(Workspace.now)

    def snapshot(self, revision: str | None) -> Snapshot:
        """Never the one taken on opening, which is older than the stamp."""
        return take_snapshot(self.location, revision)


class Fresh:
    """Opens the project anew whenever HEAD, the settings or a file has changed.

    Without `watches_files`, what is kept must not depend on the working tree's source.
    All calls must come from one thread, to which the cache is bound.
    """

    def __init__(
        self,
        path: Path,
        options: Mapping[str, Any],
        *,
        bound: Path | None = None,
        watches_files: bool = True,
    ) -> None:
        self.path, self._options, self._bound = path, options, bound
        self._watches_files = watches_files
        self._kept: tuple[KeptWorkspace, object] | None = None
        self.openings = 0

    def workspace(self) -> KeptWorkspace:
        if self._kept and self._holds(*self._kept):
            return self._kept[0]
        if self._kept:
            self.close()
            gc.collect()  # a project is full of cycles, and two would take twice the memory
        workspace = KeptWorkspace(self.path, self._options, shows_progress=False, bound=self._bound)
        self._kept = workspace, self._stamp(workspace)  # first: a change while reading must show
        self.openings += 1
        return workspace

    def rest(self) -> None:
        if self._kept:
            self._kept[0].rest()

    def close(self) -> None:
        if self._kept:
            self._kept[0].close()
            self._kept = None
            forget_files()

    def _holds(self, workspace: Workspace, stamp: object) -> bool:
        is_in_place = locate(self.path, bound=self._bound) == workspace.location
        return is_in_place and self._stamp(workspace) == stamp

    def _stamp(self, workspace: Workspace) -> object:
        location, settings = workspace.location, workspace.settings_at(None)
        head = location.repository and location.repository.find_commit("HEAD")
        named = [*map(os.path.expanduser, settings.files_named), f"{location.root}/.mailmap"]
        files = _files(location) if self._watches_files else {}
        root = f"{location.root}/"
        return (
            head,
            settings,
            [_written(file, follow=True) for file in named],
            files,
            [_written(root + path) for path in files],
        )


def _files(location: Location) -> dict[str, str]:
    """Source or not, since build files and attributes decide what is read."""
    if location.repository is None:
        return dict(take_snapshot(location).entries)
    return {} if location.repository.is_bare else working_files(location.repository)[0]


def _written(file: str, follow: bool = False) -> tuple[int, ...]:
    try:
        status = os.stat(file) if follow else os.lstat(file)
    except OSError:
        return ()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
