"""A snapshot is a list of files and a way to read them, wherever they are kept."""

import os
import stat
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from tempfile import TemporaryDirectory
from typing import NamedTuple

from faultrank_extractor.errors import InputError
from faultrank_extractor.git.blobs import Content, read_blobs, read_file
from faultrank_extractor.git.repository import Repository, is_regular_file, split_fields
from faultrank_extractor.sources.location import Location

ATTRIBUTES_FILE = ".gitattributes"


class Entry(NamedTuple):
    path: str  # from the location's root, with forward slashes
    blob_id: str = ""  # empty when only reading the file can tell


@dataclass
class Snapshot(ABC):
    location: Location
    entries: list[Entry]  # the regular files in scope, and the attribute files above them
    commit: str | None = None  # where its history ends
    problems: dict[str, str] = field(default_factory=dict)  # folders that could not be listed

    @abstractmethod
    def read(self, entries: Sequence[Entry]) -> Iterator[Content]:
        """The content of each entry, in order."""

    @abstractmethod
    def check_attributes(self, names: Sequence[str], paths: Sequence[str]) -> list[str]:
        """What `git check-attr` says of the paths: a flat list of path, name and value."""


class DiskSnapshot(Snapshot):
    """A working tree or a plain folder. Files are read and hashed: the index may be stale."""

    def read(self, entries: Sequence[Entry]) -> Iterator[Content]:
        return (read_file(f"{self.location.root}/{entry.path}") for entry in entries)

    def check_attributes(self, names: Sequence[str], paths: Sequence[str]) -> list[str]:
        repository = self.location.repository
        return _check_attributes(repository, names, paths, {}) if repository else []


class StoredSnapshot(Snapshot):
    """Blobs in git's object store: a revision, or any other list of paths and ids."""

    def read(self, entries: Sequence[Entry]) -> Iterator[Content]:
        return read_blobs(repository_of(self.location), [entry.blob_id for entry in entries])

    def check_attributes(self, names: Sequence[str], paths: Sequence[str]) -> list[str]:
        # `check-attr --source` needs git 2.40, so the attribute files get an index of their own.
        repository = repository_of(self.location)
        listing = "".join(f"100644 {blob}\t{path}\0" for path, blob in attribute_files(self))
        with TemporaryDirectory() as folder:
            index = {"GIT_INDEX_FILE": os.path.join(folder, "index")}
            fill = ("update-index", "-z", "--index-info")
            repository.run(*fill, stdin=os.fsencode(listing), variables=index)
            return _check_attributes(repository, ["--cached", *names], paths, index)


def take_snapshot(location: Location, revision: str | None = None) -> Snapshot:
    """The files at a revision or, without one, as they are now."""
    repository = location.repository
    if revision is not None or (repository and repository.is_bare):
        return _revision(location, "HEAD" if revision is None else revision)
    return _working_tree(location, repository) if repository else _plain_folder(location)


def repository_of(location: Location) -> Repository:
    if location.repository is None:
        raise InputError(f"{location} is not kept in a git repository, so it has no revisions")
    return location.repository


def attribute_files(snapshot: Snapshot) -> list[Entry]:
    return [entry for entry in snapshot.entries if entry.path.endswith(ATTRIBUTES_FILE)]


def pathspecs(location: Location) -> list[str]:
    """The last arguments of a git command that lists a snapshot's entries."""
    if not location.scope:
        return []
    above = [str(folder / ATTRIBUTES_FILE) for folder in location.folders()[1:]]
    return ["--", *(f":(literal){path}" for path in (location.scope, *above))]


def _revision(location: Location, revision: str) -> Snapshot:
    repository = repository_of(location)
    commit = repository.commit(revision)
    listing = repository.run("ls-tree", "-r", "-z", "--full-tree", commit, *pathspecs(location))
    entries = []
    for line in split_fields(listing):
        details, _, path = line.partition("\t")
        if is_regular_file(details):
            entries.append(Entry(path, details.rpartition(" ")[2]))
    return StoredSnapshot(location, sorted(entries), commit)


def _working_tree(location: Location, repository: Repository) -> Snapshot:
    wanted = ("--cached", "--others", "--exclude-standard", *pathspecs(location))
    paths = set(split_fields(repository.run("ls-files", "-z", *wanted)))  # conflicts repeat a path
    entries = [Entry(path) for path in sorted(paths) if _is_file(f"{location.root}/{path}")]
    return DiskSnapshot(location, entries, repository.find_commit("HEAD"))


def _plain_folder(location: Location) -> Snapshot:
    if location.scope:
        return DiskSnapshot(location, [Entry(location.scope)])
    snapshot = DiskSnapshot(location, [])
    folders = [""]
    for folder in folders:
        try:
            with os.scandir(f"{location.root}/{folder}") as listing:
                for found in listing:
                    if found.is_file(follow_symlinks=False):
                        snapshot.entries.append(Entry(folder + found.name))
                    elif found.is_dir(follow_symlinks=False) and found.name != ".git":
                        folders.append(f"{folder}{found.name}/")
        except OSError as error:
            snapshot.problems[folder or "./"] = str(error.strerror).lower()
    snapshot.entries.sort()
    return snapshot


def _is_file(path: str) -> bool:
    try:
        return stat.S_ISREG(os.lstat(path).st_mode)
    except (FileNotFoundError, NotADirectoryError):
        return False
    except OSError:
        return True  # so that reading it fails, and names it


def _check_attributes(
    repository: Repository, options: Sequence[str], paths: Sequence[str], variables: dict[str, str]
) -> list[str]:
    requests = os.fsencode("".join(path + "\0" for path in paths))
    command = ("check-attr", "-z", "--stdin", *options)
    return split_fields(repository.run(*command, stdin=requests, variables=variables))
