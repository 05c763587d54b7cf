"""The changed lines of many pairs of blobs, from one run of git.

Git compares many pairs at once only as two trees. So each side becomes a tree of numbered entries,
in a scratch object store that borrows the repository's. Numbers have no attributes either.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from faultrank_extractor.git.process import as_lines, encode_path
from faultrank_extractor.git.repository import Repository

# The old start and count, the new start and count, then the lines of each side behind their signs.
RawHunk = tuple[bytes, bytes, bytes, bytes, bytes, bytes]

_PATCH = ("-p", "-U0", "--text", "--no-renames", "--indent-heuristic", "--diff-algorithm=histogram")
_HUNK = re.compile(
    rb"\n@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@.*+((?:\n-.*+)*+)(?:\n\\.*+)?((?:\n\+.*+)*+)"
)
# Every worker runs a git, and each would keep all that it has read of the packs.
_IN_LITTLE_MEMORY = (
    *("-c", "core.deltaBaseCacheLimit=16m"),
    *("-c", "core.packedGitWindowSize=8m"),
    *("-c", "core.packedGitLimit=32m"),
)
_FILE = re.compile(rb"\ndiff --git a/(\d+)")


def blob_hunks(
    repository: Repository,
    pairs: Sequence[tuple[str, str]],
    unstored: Mapping[str, bytes],
    *,
    ignores_space: bool = True,
) -> Iterator[tuple[int, list[RawHunk]]]:
    """The position of each pair that differs, and its hunks. An empty id stands for no file.

    `unstored` has the content of those ids that are not in the repository.
    """
    if not pairs:
        return
    with TemporaryDirectory() as folder:
        Path(folder, "info").mkdir()
        Path(folder, "info/alternates").write_bytes(encode_path(str(repository.objects_folder)))
        scratch = {"GIT_OBJECT_DIRECTORY": folder}

        stored_as = {}
        if unstored:
            files = [f"{folder}/info/{number}" for number in range(len(unstored))]
            for file, content in zip(files, unstored.values(), strict=True):
                Path(file).write_bytes(content)
            store = ("hash-object", "-w", "--no-filters", "--stdin-paths")
            ids = repository.run(*store, stdin=as_lines(files), variables=scratch).decode().split()
            stored_as = dict(zip(unstored, ids, strict=True))

        old, new = (
            "".join(
                f"100644 blob {stored_as.get(blob, blob)}\t{at:07}\n"
                for at, blob in enumerate(side)
                if blob
            )
            for side in zip(*pairs, strict=True)
        )
        make = ("mktree", "--batch", "--missing")
        trees = repository.run(*make, stdin=f"{old}\n{new}\n".encode(), variables=scratch)
        options = (*_PATCH, "-b") if ignores_space else _PATCH
        command = (*_IN_LITTLE_MEMORY, "diff-tree", *options, *trees.decode().split())
        patch = repository.run(*command, variables=scratch)
    pieces = _FILE.split(b"\n" + patch)
    del patch
    for number, text in zip(pieces[1::2], pieces[2::2], strict=True):
        yield int(number), _HUNK.findall(text)
