"""A repository, and the short questions that can be asked of it."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from faultrank_extractor.errors import InputError
from faultrank_extractor.git.process import (
    Git,
    GitError,
    as_lines,
    decode_path,
    decode_text,
    encode_path,
    split_fields,
)

UNSHALLOW = "run `git fetch --unshallow --tags` (in GitHub Actions, set `fetch-depth: 0`)"


@dataclass(frozen=True)
class Repository(Git):
    """Its `root` is that of the working tree, or of a bare repository."""

    git_folder: Path
    is_bare: bool
    is_shallow: bool
    # If set, its trees, diffs and commits have only the files in this folder; "" is the root.
    within: str | None = None

    @property
    def pathspec(self) -> tuple[str, ...]:
        return ("--", f":(literal){self.within}") if self.within else ("--",)

    def refusal(self, cause: str) -> InputError:
        """For a revision that cannot be found, which a shallow clone may merely lack."""
        remedy = "; this clone is shallow: run `git fetch --unshallow --tags`"
        return InputError(cause + remedy * self.is_shallow)

    def find_commit(self, revision: str) -> str | None:
        """The id of the commit that `revision` names, if it names one."""
        if revision in self._commits_found:
            return revision
        verify = ("rev-parse", "--verify", "--quiet", "--end-of-options")
        # A suffix would become part of a search such as `:/fix`.
        name = self.answer(*verify, revision) if ":" in revision else revision
        commit = self.answer(*verify, name + "^{commit}") if name else None
        self._commits_found.add(commit)
        return commit

    @cached_property
    def _commits_found(self) -> set[str | None]:
        return set()

    def find_commits(self, names: list[str]) -> dict[str, str]:
        """As `find_commit`, for many names at once. Those that name no commit are absent."""
        requests = as_lines("".join(name.split()) + "^{commit}" for name in names)
        output = decode_text(self.run("cat-file", "--batch-check", stdin=requests))
        replies = zip(names, map(str.split, output.splitlines()), strict=True)
        return {name: reply[0] for name, reply in replies if reply[1] == "commit"}

    def commit(self, revision: str) -> str:
        """As `find_commit`, but refuses a revision that names no commit."""
        if commit := self.find_commit(revision):
            return commit
        if not self.run("rev-list", "-1", "--all"):
            raise InputError(f"the repository at {self.root} has no commits yet")
        raise self.refusal(f"unknown revision {revision!r}: it names no commit")

    def commit_time(self, commit: str) -> int:
        return self.timed_commits([commit], "--no-walk")[0][0]

    def timed_commits(self, revisions: Iterable[str], *options: str) -> list[tuple[int, str]]:
        """Each commit's time and id. Git's own date limits would stop at one with a wrong date."""
        output = self.run("rev-list", "--timestamp", *options, "--stdin", stdin=as_lines(revisions))
        return [
            (int(time), commit) for time, commit in map(str.split, output.decode().splitlines())
        ]

    def count_commits(self, since: str, until: str) -> int:
        return int(self.run("rev-list", "--count", f"{since}..{until}", "--"))

    def is_changed_by(self, commits: int, tip: str, path: str) -> bool:
        """Whether at least so many commits changed something at or below the path."""
        query = ("rev-list", "--count", "--no-merges", f"--max-count={commits}", tip)
        return int(self.run(*query, "--", f":(literal){path}")) == commits

    def main_line_at(self, time: int, tip: str) -> str | None:
        """Where `tip` stood then. A branch's commits may be old, though they were merged today."""
        query = ("rev-list", "--first-parent", "-1", f"--min-age={max(time, 0)}", tip, "--")
        return self.answer(*query) or None

    def first_commit(self, tip: str) -> str:
        query = ("rev-list", "--first-parent", "-1", "--max-parents=0", tip, "--")
        return self.run(*query).decode().strip()

    def merge_base(self, one: str, other: str) -> str | None:
        """The commit at which two histories parted, if they share any."""
        return self.answer("merge-base", one, other)

    def fork_point(self, one: str, other: str) -> str:
        """As `merge_base`, for revisions as a user names them."""
        if base := self.merge_base(self.commit(one), self.commit(other)):
            return base
        raise self.refusal(f"{one} and {other} have no commit in common")

    def tags_behind(self, commit: str) -> set[str]:
        query = ("for-each-ref", "--format=%(refname:strip=2)", f"--merged={commit}", "refs/tags")
        return set(decode_text(self.run(*query)).split())

    def stored_file(self, commit: str, path: str) -> bytes | None:
        try:
            return self.run("cat-file", "blob", f"{commit}:{path}")
        except GitError:
            return None

    def ignores(self, path: str) -> bool:
        return self.answer("check-ignore", "--quiet", "--", "./" + path) is not None

    def tracks(self, path: str) -> bool:
        return bool(self.answer("ls-files", "--", f":(literal){path}"))

    def holds(self, commit: str, path: str) -> bool:
        """As a file or as a folder."""
        return bool(self.answer("rev-parse", "--verify", "--quiet", f"{commit}:{path}"))

    def conflicted(self) -> list[str]:
        """The paths that a merge or the like left unresolved."""
        stages = split_fields(self.run("ls-files", "-z", "--unmerged", *self.pathspec))
        return list(dict.fromkeys(stage.partition("\t")[2] for stage in stages))

    def git_path(self, name: str) -> Path:
        """Where git keeps one of its own files or folders, such as `hooks`."""
        return self.root / decode_path(self.run("rev-parse", "--git-path", name)[:-1])

    @cached_property
    def objects_folder(self) -> Path:
        return self.git_path("objects")

    def rewrites(self) -> str:
        """A digest of all that makes a commit read otherwise than its id says."""
        digest = hashlib.sha256(self.run("for-each-ref", "refs/replace"))
        grafts = self.objects_folder.with_name("info") / "grafts"
        digest.update(grafts.read_bytes() if grafts.is_file() else b"")
        digest.update(encode_path(self.within or ""))
        return digest.hexdigest()[:8]

    def mailmapped(self, people: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
        """Each name and address as `.mailmap` would have them."""
        contacts = as_lines(f"{name} <{email}>" for name, email in people)
        lines = decode_text(self.run("check-mailmap", "--stdin", stdin=contacts)).split("\n")[:-1]
        parts = (line.rpartition("<") for line in lines)
        return [(name.strip(), email.removesuffix(">")) for name, _, email in parts]

    def setting(self, key: str) -> str:
        """Of git's configuration; empty if it is not set."""
        return self.answer("config", "--get", key) or ""

    def user(self) -> tuple[str, str]:
        """The name and address under which commits are made here; empty if they are not set."""
        return self.setting("user.name"), self.setting("user.email")

    def remote_urls(self) -> Iterator[str]:
        """`origin` first; each as written, and then as `insteadOf` rewrites it."""
        for name in sorted(decode_path(self.run("remote")).split(), key=lambda n: n != "origin"):
            queries = ("config", "--get", f"remote.{name}.url"), ("remote", "get-url", "--", name)
            yield from filter(None, (self.answer(*query) for query in queries))


def find_repository(folder: Path) -> Repository | None:
    """The repository that holds `folder`, if any."""
    found = _repository_of(Git(folder))
    # Under `git --git-dir --work-tree`, a hook learns of its repository from these alone.
    git_folder, work_tree = os.environ.get("GIT_DIR"), os.environ.get("GIT_WORK_TREE")
    if git_folder and (work_tree or not found):
        options = [f"--git-dir={os.path.abspath(git_folder)}"]
        options += [f"--work-tree={os.path.abspath(work_tree)}"] if work_tree else []
        named = _repository_of(Git(Path(work_tree or ".").resolve(), named=tuple(options)))
        holds_it = named and folder.is_relative_to(named.root)
        if named and holds_it and (not found or named.root.is_relative_to(found.root)):
            return named
    return found


def _repository_of(git: Git) -> Repository | None:
    questions = ("--is-inside-work-tree", "--is-shallow-repository", "--absolute-git-dir")
    try:
        answers = decode_path(git.run("rev-parse", *questions)[:-1]).split("\n", 2)
    except GitError as error:
        if "not a git repository" in str(error):  # its exit status is that of any other refusal
            return None
        raise
    is_bare, is_shallow, git_folder = answers[0] != "true", answers[1] == "true", answers[2]
    root = git_folder if is_bare else decode_path(git.run("rev-parse", "--show-toplevel")[:-1])
    return Repository(Path(root).resolve(), Path(git_folder), is_bare, is_shallow, named=git.named)
