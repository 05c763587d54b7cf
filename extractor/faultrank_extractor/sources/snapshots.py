"""A snapshot is a list of files and a way to read them, wherever they are kept."""

import os
import stat
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from faultrank_extractor.git.blobs import Content, read_blobs, read_file
from faultrank_extractor.git.trees import Entry, attributes, files_at, working_files
from faultrank_extractor.sources.location import Location


@dataclass
class Snapshot:
    """In a repository it holds every file, whatever the location shows."""

    location: Location
    entries: list[Entry]  # the regular files
    commit: str | None = None  # where its history ends
    is_on_disk: bool = False
    problems: dict[str, str] = field(default_factory=dict)  # folders that could not be listed
    hashed: dict[Entry, str] = field(default_factory=dict)  # by the reader

    def blob_ids(self) -> dict[Entry, str]:
        """Of the stored files, and of those on disk that have been read."""
        return {entry: entry.blob_id for entry in self.entries if entry.blob_id} | self.hashed

    def read(self, entries: Sequence[Entry]) -> Iterator[Content]:
        """The content of each entry, in order."""
        blob_ids = [entry.blob_id for entry in entries if entry.blob_id]
        blobs = read_blobs(self.location.in_git(), blob_ids) if blob_ids else iter(())
        root = self.location.root
        return (next(blobs) if blob else read_file(f"{root}/{path}") for path, blob in entries)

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
        return Snapshot(location, sorted(files_at(repository, commit)), commit)
    # Files on disk are read and hashed, since the index may be stale.
    entries = [
        Entry(path, "" if is_there else blob_id)
        for path, blob_id in sorted(working_files(repository).items())
        if (is_there := _is_file(f"{location.root}/{path}")) or blob_id
    ]
    return Snapshot(location, entries, repository.find_commit("HEAD"), is_on_disk=True)


def _plain_folder(location: Location) -> Snapshot:
    """Nothing marks where such a project ends, so it is just what was named."""
    named = location.scopes or ("",)
    files = {scope for scope in named if (location.root / scope).is_file()}
    folders, problems = [scope and scope + "/" for scope in named if scope not in files], {}
    for folder in folders:
        try:
            with os.scandir(f"{location.root}/{folder}") as listing:
                for found in listing:
                    if found.is_file(follow_symlinks=False):
                        files.add(folder + found.name)
                    elif found.is_dir(follow_symlinks=False) and found.name != ".git":
                        folders.append(f"{folder}{found.name}/")
        except OSError as error:
            problems[folder or "./"] = str(error.strerror).lower()
    return Snapshot(location, list(map(Entry, sorted(files))), None, True, problems)


def _is_file(path: str) -> bool:
    try:
        return stat.S_ISREG(os.lstat(path).st_mode)
    except (FileNotFoundError, NotADirectoryError):
        return False
    except OSError:
        return True  # so that reading it fails, and names it
