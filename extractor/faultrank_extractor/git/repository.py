"""Running git: read-only, offline, and without any program that the repository configures."""

import os
import subprocess
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from faultrank_extractor.errors import InputError

_GIT = [
    "git",
    *("-c", "core.fsmonitor=false"),
    *("-c", f"core.hooksPath={os.devnull}"),
    *("-c", "core.splitIndex=false"),  # or a temporary index would leave a file in the repository
]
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

UNSHALLOW = "run `git fetch --unshallow --tags` (in GitHub Actions, set `fetch-depth: 0`)"


class GitError(InputError):
    """Git refused, in its own words."""


@dataclass(frozen=True)
class Job:
    """A git command that runs beside the caller."""

    process: subprocess.Popen[bytes]
    output: IO[bytes]
    errors: IO[bytes]

    def result(self) -> bytes:
        """Wait for the command, and return what it printed."""
        failed = self.process.wait()
        if failed:
            self.errors.seek(0)
            raise GitError(f"git: {_complaint(self.errors.read()) or f'exit status {failed}'}")
        self.output.seek(0)
        return self.output.read()


@dataclass(frozen=True)
class Repository:
    root: Path  # of the working tree, or of a bare repository
    is_bare: bool = False
    is_shallow: bool = False

    def run(
        self, *arguments: str, stdin: bytes = b"", variables: Mapping[str, str] | None = None
    ) -> bytes:
        with self.start(*arguments, stdin=stdin, variables=variables) as job:
            return job.result()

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
        inherited = {k: v for k, v in os.environ.items() if k not in _DROPPED_VARIABLES}
        with TemporaryFile() as requests, TemporaryFile() as output, TemporaryFile() as errors:
            requests.write(stdin)
            requests.seek(0)
            try:
                process = subprocess.Popen(
                    [*_GIT, "-C", str(self.root), *arguments],
                    env={**inherited, **_FIXED_VARIABLES, **(variables or {})},
                    stdin=requests,
                    stdout=subprocess.PIPE if piped else output,
                    stderr=errors,
                )
            except OSError as error:
                raise InputError(f"cannot run git: {error.strerror}") from error
            with process:
                try:
                    yield Job(process, process.stdout or output, errors)
                finally:
                    process.kill()

    def find_commit(self, revision: str) -> str | None:
        """The id of the commit that `revision` names, if it names one."""
        verify = ("rev-parse", "--verify", "--quiet", "--end-of-options")
        try:
            if ":" in revision:  # a suffix would become part of a search such as `:/fix`
                revision = self.run(*verify, revision).decode().strip()
            return self.run(*verify, revision + "^{commit}").decode().strip()
        except GitError:
            return None

    def commit(self, revision: str) -> str:
        """As `find_commit`, but refuses a revision that names no commit."""
        if commit := self.find_commit(revision):
            return commit
        if not self.run("rev-list", "-1", "--all"):
            raise InputError(f"the repository at {self.root} has no commits yet")
        remedy = "; this clone is shallow: run `git fetch --unshallow --tags`" * self.is_shallow
        raise InputError(f"unknown revision {revision!r}: it names no commit{remedy}")

    def merge_base(self, one: str, other: str) -> str | None:
        """The commit at which two histories parted, if they share any."""
        try:
            return self.run("merge-base", one, other).decode().strip()
        except GitError:
            return None

    def ignores(self, path: str) -> bool:
        with self.start("check-ignore", "--quiet", "--", "./" + path) as job:
            return job.process.wait() == 0


def find_repository(folder: Path) -> Repository | None:
    """The repository that holds `folder`, if any."""
    run = Repository(folder).run
    try:
        answers = run("rev-parse", "--is-inside-work-tree", "--is-shallow-repository")
    except GitError as error:
        if "not a git repository" in str(error):
            return None
        raise
    has_work_tree, is_shallow = (answer == b"true" for answer in answers.split())
    root = run("rev-parse", "--show-toplevel" if has_work_tree else "--absolute-git-dir")
    return Repository(Path(os.fsdecode(root[:-1])).resolve(), not has_work_tree, is_shallow)


def as_lines(requests: Iterable[str]) -> bytes:
    """What a command reads under `--stdin` or `--batch`."""
    return "".join(request + "\n" for request in requests).encode()


def is_regular_file(mode: str) -> bool:
    """Not absent, a symbolic link or a submodule."""
    return mode.startswith("100")


def split_fields(output: bytes) -> list[str]:
    """The fields that a command printed under `-z`."""
    return os.fsdecode(output).split("\0")[:-1]


def _complaint(errors: bytes) -> str:
    return " ".join(errors.decode(errors="replace").replace("fatal: ", "").split())
