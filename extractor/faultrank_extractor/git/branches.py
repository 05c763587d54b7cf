"""Where a piece of work began, and which work of others it takes in."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from faultrank_extractor.git.process import as_lines, decode_text
from faultrank_extractor.git.repository import Repository

# A merged-results pipeline tests a merge with the target's tip, so there that tip is the base.
_GITLAB_TARGET = "CI_MERGE_REQUEST_TARGET_BRANCH_SHA"
_GITLAB_BASE = "CI_MERGE_REQUEST_DIFF_BASE_SHA"
_TARGET_VARIABLES = (
    _GITLAB_TARGET,
    _GITLAB_BASE,
    "GITHUB_BASE_REF",
    "BITBUCKET_PR_DESTINATION_BRANCH",
    "SYSTEM_PULLREQUEST_TARGETBRANCH",  # Azure
    "CHANGE_TARGET",  # Jenkins
)
_MAIN_NAMES = ("main", "master", "develop", "trunk")
_SQUASHED = re.compile(r"^commit ([0-9a-f]{40,64})$", re.MULTILINE)


class BranchPoint(NamedTuple):
    branch: str  # as a user would name it
    commit: str  # the merge base


class Side(NamedTuple):
    """What was done from `start` to `commit` is taken in, and is not the change's own work."""

    commit: str
    start: str | None


def main_branch_point(repository: Repository, tip: str = "HEAD") -> BranchPoint | None:
    """Where `tip` left the pull request's target or, outside CI, the nearest main branch."""
    for variable in _TARGET_VARIABLES:
        if target := os.environ.get(variable, "").removeprefix("refs/heads/"):
            for point in _branch_points(repository, [f"origin/{target}", target], tip):
                return point
    remote = [f"{where}/{name}" for name in _MAIN_NAMES for where in ("upstream", "origin")]
    defaults = ("for-each-ref", "--format=%(symref:short)", "refs/remotes/*/HEAD")
    remote[:0] = decode_text(repository.run(*defaults)).split()
    points = _branch_points(repository, [*dict.fromkeys(remote), *_MAIN_NAMES], tip)
    # On the main branch itself, the work is what has not been pushed.
    current = repository.answer("rev-parse", "--abbrev-ref", "--verify", "--end-of-options", tip)
    if any(point.branch.endswith(f"/{current}") for point in points):
        points = [point for point in points if point.branch != current]
    return min(points, key=lambda at: repository.count_commits(at.commit, tip), default=None)


def _branch_points(repository: Repository, names: list[str], tip: str) -> list[BranchPoint]:
    commits = repository.find_commits(names)
    bases = {commit: repository.merge_base(commit, tip) for commit in set(commits.values())}
    return [BranchPoint(name, base) for name, its in commits.items() if (base := bases[its])]


def pipeline_base(named: str) -> str:
    """The revision to compare with, for a GitLab job that names the merge request's own base."""
    return (named == os.environ.get(_GITLAB_BASE) and os.environ.get(_GITLAB_TARGET)) or named


def published_under(repository: Repository, tip: str, old_tip: str) -> list[str]:
    """The newest ancestors of `tip`, itself included, that `old_tip` or some remote has."""
    walk = repository.run("rev-list", "--boundary", tip, "--not", old_tip, "--remotes", "--")
    boundary = [line[1:] for line in walk.decode().split() if line.startswith("-")]
    return _independent(repository, boundary) if walk else [tip]


def sides_taken_in(repository: Repository, base: str) -> list[Side]:
    """By a merge, squash, cherry-pick, revert or rebase that has yet to be committed."""

    def state(name: str) -> str:
        return _text(repository.git_folder / name)

    # `rev-parse MERGE_HEAD` would give only the first of an octopus merge.
    merged = state("MERGE_HEAD").split()
    merged += _independent(repository, _SQUASHED.findall(state("SQUASH_MSG")))
    if merged:
        return [Side(commit, repository.merge_base(base, commit)) for commit in merged]
    if reverted := state("REVERT_HEAD"):
        parent = repository.find_commit(f"{reverted}^")
        return [Side(parent, reverted)] if parent else []
    picked = state("CHERRY_PICK_HEAD")
    if not picked and (edited := state("rebase-merge/amend")):  # it is applied, and may be split
        return [Side(edited, None)]
    if not picked and (state("rebase-merge/onto") or state("rebase-apply/onto")):
        picked = state("REBASE_HEAD")  # which may outlive its rebase
    picked = picked or _commit_titled(repository, state("MERGE_MSG").partition("\n")[0])
    return [Side(picked, repository.find_commit(f"{picked}^"))] if picked else []


def _commit_titled(repository: Repository, title: str) -> str:
    """`cherry-pick --no-commit` leaves no trace of its commit but the message."""
    search = ("rev-list", "-1", "--fixed-strings", f"--grep={title}", "--all", "--not", "HEAD")
    return (repository.answer(*search, "--") or "") if title else ""


def _independent(repository: Repository, commits: list[str]) -> list[str]:
    """Those that are no ancestor of another, the newest first."""
    if len(commits) < 2:
        return commits
    parents = [f"^{commit}^@" for commit in commits]
    return repository.run("rev-list", "--stdin", stdin=as_lines(commits + parents)).decode().split()


def _text(file: Path) -> str:
    return decode_text(file.read_bytes()).strip() if file.is_file() else ""
