"""Running git: read-only, offline, and without any program that the repository configures.

No command here writes an index or a ref, so no hook runs. None reads a file of the working tree
through git, so no filter does.
"""

import os
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from msgspec import Struct

from faultrank_extractor.errors import InputError

OLDEST_GIT = (2, 30)

_FIXED_VARIABLES = {
    "LC_ALL": "C",
    "GIT_OPTIONAL_LOCKS": "0",
    # A partial clone would fetch what it lacks. Older gits know only the second of these.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
}
# Hooks inherit these, and they would send git to another repository than the one named.
_DROPPED_VARIABLES = {
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_DIR",
    "GIT_INDEX_FILE",
    "GIT_LITERAL_PATHSPECS",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_WORK_TREE",
}


class GitError(InputError):
    """Git refused, in its own words."""


class Job(Struct, frozen=True):
    """A git command that runs beside the caller."""

    process: subprocess.Popen[bytes]
    output: IO[bytes]
    errors: IO[bytes]

    def result(self, success: tuple[int, ...] = (0,)) -> bytes:
        """Wait for the command, and return what it printed."""
        if (status := self.process.wait()) not in success:
            self.errors.seek(0)
            complaint = self.errors.read().decode(errors="replace").replace("fatal: ", "")
            raise GitError(f"git: {' '.join(complaint.split()) or f'exit status {status}'}")
        self.output.seek(0)
        return self.output.read()


@dataclass(frozen=True)
class Git:
    root: Path  # where it runs
    # Options that name the repository, where git would not find it from there.
    named: tuple[str, ...] = field(default=(), kw_only=True)

    def run(
        self, *arguments: str, stdin: bytes = b"", variables: Mapping[str, str] | None = None
    ) -> bytes:
        with self.start(*arguments, stdin=stdin, variables=variables) as job:
            return job.result()

    def answer(self, *arguments: str) -> str | None:
        """The one line that a command prints, or None if it fails."""
        try:
            return decode_path(self.run(*arguments)).removesuffix("\n")
        except GitError:
            return None

    @contextmanager
    def start(
        self,
        *arguments: str,
        stdin: bytes = b"",
        variables: Mapping[str, str] | None = None,
        piped: bool = False,
    ) -> Iterator[Job]:
        """Start a command, and end it on leaving. If `piped`, read `Job.output` as it comes.

        Its streams are temporary files, which cannot fill up and deadlock as pipes do.
        """
        program = _find_git(os.environ.get("PATH", os.defpath), self.root)
        inherited = {k: v for k, v in os.environ.items() if k not in _DROPPED_VARIABLES}
        with ExitStack() as stack:
            try:
                requests, output, errors = (stack.enter_context(TemporaryFile()) for _ in range(3))
                requests.write(stdin)
                requests.seek(0)
                process = subprocess.Popen(
                    [program, "-c", "core.fsmonitor=", "-C", self.root, *self.named, *arguments],
                    env={**inherited, **_FIXED_VARIABLES, **(variables or {})},
                    stdin=requests,
                    stdout=subprocess.PIPE if piped else output,
                    stderr=errors,
                )
            except OSError as error:
                raise InputError(f"cannot run git: {error.strerror}") from error
            stack.enter_context(process)
            stack.callback(process.kill)
            yield Job(process, process.stdout or output, errors)


@cache
def _find_git(search_path: str, analysed: Path) -> str:
    if program := find_program("git", search_path, analysed):
        return _recent_enough(program)
    raise InputError(f"cannot run git: there is none on PATH outside {analysed}")


def find_program(name: str, search_path: str, analysed: Path) -> str | None:
    """Never the project's own: Windows would look in the current folder first, as may PATH."""
    for folder in filter(os.path.isabs, search_path.split(os.pathsep)):
        program = os.path.join(folder, f"{name}.exe" if os.name == "nt" else name)
        is_program = os.path.isfile(program) and os.access(program, os.X_OK)
        if is_program and not _is_in_project(Path(folder).resolve(), analysed):
            return program
    return None


def _is_in_project(folder: Path, analysed: Path) -> bool:
    """Git has yet to say where the project begins. A home folder that is kept in git is none."""
    above = (one for one in (analysed, *analysed.parents) if one != Path.home() and one.name)
    return folder.is_relative_to(next((one for one in above if (one / ".git").exists()), analysed))


@cache
def _recent_enough(program: str) -> str:
    banner = subprocess.run([program, "version"], capture_output=True).stdout
    found = re.search(rb"(\d+)\.(\d+)[\d.]*", banner)
    if found and (int(found[1]), int(found[2])) < OLDEST_GIT:
        needed = ".".join(map(str, OLDEST_GIT))
        raise InputError(f"{program} is git {found[0].decode()}: it takes git {needed} or later")
    return program


def as_lines(requests: Iterable[str]) -> bytes:
    """What a command reads under `--stdin` or `--batch`."""
    return "".join(request + "\n" for request in requests).encode()


def decode_path(path: bytes) -> str:
    """As `os.fsdecode`, which on Windows fails on a name from another system."""
    return path.decode(sys.getfilesystemencoding(), "surrogateescape")


def encode_path(path: str) -> bytes:
    return path.encode(sys.getfilesystemencoding(), "surrogateescape")


def decode_text(text: bytes) -> str:
    """Valid UTF-8, with any other byte spelled out."""
    return text.decode(errors="backslashreplace")


def row_path(path: str) -> str:
    """A path as rows and messages give it."""
    return path if path.isascii() else decode_text(encode_path(path))


def split_fields(output: bytes) -> list[str]:
    """The fields that a command printed under `-z`."""
    return decode_path(output).split("\0")[:-1]
