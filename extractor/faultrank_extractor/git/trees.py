"""Which files a commit or the working tree has, and their attributes."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from os.path import islink
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from faultrank_extractor.git.process import decode_path, encode_path, split_fields
from faultrank_extractor.git.repository import Repository

_INDEXED = re.compile(
    r"\d+ (\w+) 0\t([^\0]+)\0  ctime: (\d+):(\d+)\n  mtime: (\d+):(\d+)\n"
    r".*ino: (\d+)\n.*\n  size: (\d+).*"
)


class Entry(NamedTuple):
    path: str  # from the project's root, with forward slashes
    blob_id: str = ""  # empty for a file on disk


def is_regular_file(mode: str) -> bool:
    """Not absent, a symbolic link or a submodule."""
    return mode.startswith("100")


SUBMODULE, LINK = "160000", "120000"  # modes


def files_at(
    repository: Repository, commit: str, folders: Sequence[str] = ()
) -> tuple[list[Entry], dict[str, str]]:
    """The regular files, and the mode of each other path: all, or those directly in `folders`."""
    if folders and repository.within:
        folders = [folder for folder in folders if folder.startswith(f"{repository.within}/")]
        folders.append(f":(literal){repository.within}/")
    depth = () if folders else ("-r",)
    files, modes = [], {}
    for line in split_fields(
        repository.run(
            "ls-tree", *depth, "-z", "--full-tree", commit, *folders or repository.pathspec
        )
    ):
        head, _, path = line.partition("\t")
        if is_regular_file(head):
            files.append(Entry(path, head.rpartition(" ")[2]))
        else:
            modes[path] = head[:6]
    return files, modes


def working_files(repository: Repository) -> tuple[dict[str, str], dict[str, str]]:
    """Tracked and untracked paths, and the modes of those that git knows to be no regular file.

    Files that a sparse checkout leaves out map to their blobs.
    """
    wanted = ("--stage", "--others", "--exclude-standard", *repository.pathspec)
    files, modes = {}, {}
    for line in split_fields(repository.run("ls-files", "-z", "-t", *wanted)):
        if line[0] != "?":
            head, _, path = line[2:].partition("\t")
            if is_regular_file(head):
                files[path] = head.split()[1] if line[0] == "S" else ""
            else:
                modes[path] = head[:6]
        elif line.endswith("/"):  # a clone inside this one
            modes[line[2:-1]] = SUBMODULE
        else:
            files[line[2:]] = ""
    return files if repository.within is None else _not_behind_links(repository, files), modes


def _not_behind_links(repository: Repository, files: dict[str, str]) -> dict[str, str]:
    """The index still lists a folder's files after a link to anywhere has taken its place."""

    @cache
    def is_linked(folder: str) -> bool:
        above = folder.rpartition("/")[0]
        return bool(folder) and (is_linked(above) or islink(f"{repository.root}/{folder}"))

    return {path: blob for path, blob in files.items() if not is_linked(path.rpartition("/")[0])}


def index_stamps(repository: Repository) -> dict[str, tuple[tuple[int, ...], str]]:
    """For each file, its times, size and inode when git last read it, and the blob that it was.

    As in git, a file written no earlier than the index is left out: it may have changed again.
    """
    index = repository.git_folder / "index"
    written = index.stat().st_mtime_ns if index.is_file() else 0
    listing = decode_path(repository.run("ls-files", "-z", "--stage", "--debug"))
    return {
        path: ((modified, int(c) * 10**9 + int(c_ns), int(size), int(inode)), blob)
        for blob, path, c, c_ns, m, m_ns, inode, size in _INDEXED.findall(listing)
        if (modified := int(m) * 10**9 + int(m_ns)) < written
    }


def tracked_paths(repository: Repository, commit: str | None) -> list[str]:
    """Those of the commit, or else of the index. Quicker than a list with modes and blobs."""
    query = ("ls-tree", "-rz", "--name-only", commit) if commit else ("ls-files", "-z")
    return split_fields(repository.run(*query, *repository.pathspec))


def attributes(
    repository: Repository,
    names: Sequence[str],
    paths: Sequence[str],
    stored: Mapping[str, bytes] | None = None,
) -> list[tuple[str, str, str]]:
    """Each path, name and value, by the `stored` attribute files or else by those on disk."""
    query = ("check-attr", "-z", "--stdin", *names)
    requests = encode_path("".join(path + "\0" for path in paths))
    if stored is None:
        output = repository.run(*query, stdin=requests)
    else:
        # `--source` needs git 2.40, and to fill an index of their own would run a hook.
        with TemporaryDirectory() as folder:
            for path, content in stored.items():
                if (file := Path(folder, path)).resolve().is_relative_to(Path(folder).resolve()):
                    file.parent.mkdir(parents=True, exist_ok=True)
                    file.write_bytes(content)
            there = ("-C", folder, f"--git-dir={repository.git_folder}", "--work-tree=.")
            no_index = {"GIT_INDEX_FILE": f"{folder}/.git"}
            output = repository.run(*there, *query, stdin=requests, variables=no_index)
    return list(zip(*[iter(split_fields(output))] * 3, strict=True))
