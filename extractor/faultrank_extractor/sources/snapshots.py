"""A snapshot is a list of files and a way to read them, wherever they are kept."""

import os
import stat
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from faultrank_extractor.git.blobs import Content, Unreadable, read_blobs, read_file
from faultrank_extractor.git.trees import (
    LINK,
    SUBMODULE,
    Entry,
    attributes,
    files_at,
    working_files,
)
from faultrank_extractor.model.facts import Cause
from faultrank_extractor.sources.location import Location

_LFS_POINTER = b"version https://git-lfs."
_IN_LFS = Unreadable("only a pointer to Git LFS", Cause.LFS_POINTER)
_LONGEST_FIRST_LINE = 256


@dataclass
class Snapshot:
    """In a repository it holds every file, whatever the location shows."""

    location: Location
    entries: list[Entry]  # the regular files
    commit: str | None = None  # where its history ends
    is_on_disk: bool = False
    problems: dict[str, str] = field(default_factory=dict)  # folders that could not be listed
    hashed: dict[Entry, str] = field(default_factory=dict)  # by the reader
    modes: dict[str, str] = field(default_factory=dict)  # of paths that are no regular files
    # By path, such as an editor's unsaved buffers. They stand in for the files on disk.
    edits: Mapping[str, bytes] = field(default_factory=dict)
    _first_lines: dict[Entry, bytes] = field(default_factory=dict)

    @property
    def submodules(self) -> list[str]:
        return [path for path, mode in self.modes.items() if mode == SUBMODULE]

    @property
    def links(self) -> list[str]:
        return [path for path, mode in self.modes.items() if mode == LINK]

    def blob_ids(self) -> dict[Entry, str]:
        """Of the stored files, and of those on disk that have been read."""
        return {entry: entry.blob_id for entry in self.entries if entry.blob_id} | self.hashed

    def read(self, entries: Sequence[Entry]) -> Iterator[Content]:
        """The content of each entry, in order."""
        blob_ids = [entry.blob_id for entry in entries if entry.blob_id]
        blobs = read_blobs(self.location.in_git(), blob_ids) if blob_ids else iter(())
        for path, blob in entries:
            content = next(blobs) if blob else self._unstored(path)
            is_pointer = isinstance(content, bytes) and content.startswith(_LFS_POINTER)
            yield _IN_LFS if is_pointer else content

    def _unstored(self, path: str) -> Content:
        return self.edits[path] if path in self.edits else read_file(f"{self.location.root}/{path}")

    def first_lines(self, entries: Sequence[Entry]) -> dict[Entry, bytes]:
        """Empty for a file that cannot be read."""
        known = self._first_lines
        stored = [e for e in entries if (e.blob_id or e.path in self.edits) and e not in known]
        for entry, content in zip(stored, self.read(stored), strict=True):
            known[entry] = content[:_LONGEST_FIRST_LINE] if isinstance(content, bytes) else b""
        for entry in entries:
            if entry not in known:
                known[entry] = _opening(f"{self.location.root}/{entry.path}")
        return {entry: known[entry].partition(b"\n")[0] for entry in entries}

    def attributes(self, names: Sequence[str], paths: Sequence[str]) -> list[tuple[str, str, str]]:
        """Each path, name and value; nothing if no attribute file mentions the names."""
        files = [entry for entry in self.entries if entry.path.endswith(".gitattributes")]
        contents = zip(files, self.read(files), strict=True)
        texts = {file.path: text for file, text in contents if isinstance(text, bytes)}
        repository = self.location.repository
        if repository and any(name.encode() in text for name in names for text in texts.values()):
            return attributes(repository, names, paths, None if self.is_on_disk else texts)
        return []


def take_snapshot(location: Location, revision: str | None = None) -> Snapshot:
    """The files at a revision or, without one, as they are now."""
    if location.repository is None and revision is None:
        return _plain_folder(location)
    repository = location.in_git()
    if revision is not None or repository.is_bare:
        commit = repository.commit("HEAD" if revision is None else revision)
        files, modes = files_at(repository, commit)
        return Snapshot(location, sorted(files), commit, modes=modes)
    # Files on disk are read and hashed, since the index may be stale.
    paths, modes = working_files(repository)
    entries, root = [], str(location.root)
    for path, blob_id in sorted(paths.items()):
        mode = _mode(f"{root}/{path}")
        if stat.S_ISREG(mode):
            entries.append(Entry(path))
        elif stat.S_ISLNK(mode):
            modes[path] = LINK
        elif blob_id:
            entries.append(Entry(path, blob_id))
    return Snapshot(location, entries, repository.find_commit("HEAD"), True, modes=modes)


def _plain_folder(location: Location) -> Snapshot:
    """Nothing marks where such a project ends, so it is just what was named."""
    named = location.scopes or ("",)
    files = {scope for scope in named if (location.root / scope).is_file()}
    folders, problems = [scope and scope + "/" for scope in named if scope not in files], {}
    modes = {}
    for folder in folders:
        try:
            with os.scandir(f"{location.root}/{folder}") as listing:
                for found in listing:
                    if found.is_file(follow_symlinks=False):
                        files.add(folder + found.name)
                    elif found.is_symlink():
                        modes[folder + found.name] = LINK
                    elif found.is_dir(follow_symlinks=False) and found.name != ".git":
                        folders.append(f"{folder}{found.name}/")
        except OSError as error:
            problems[folder or "./"] = str(error.strerror).lower()
    return Snapshot(location, list(map(Entry, sorted(files))), None, True, problems, modes=modes)


def _mode(path: str) -> int:
    try:
        return os.lstat(path).st_mode
    except (FileNotFoundError, NotADirectoryError):
        return 0
    except OSError:
        return stat.S_IFREG  # so that reading it fails, and names it


def _opening(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read(_LONGEST_FIRST_LINE)
    except OSError:
        return b""
