"""Scores the commits taken for fixes against what each project's maintainers filed as fixes.

    python -m benchmarks.fix_labels CHECKOUT[=LABELS.csv]...

LABELS.csv has `commit,is_fix`. Without it, the checkout's folder must be named as in RECORDS, and
labels are made from the project's own records, for five years of commits to its product code.
"""

import argparse
import csv
import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from unittest.mock import patch

from faultrank.signals.fixes import evidence, fix_reasons, listings
from faultrank.signals.fixes.notes import split_entries
from faultrank.workspace.settings import Settings
from faultrank_extractor import (
    Cache,
    Conventions,
    Repository,
    diffs_of_commits,
    language_of,
    messages,
)
from faultrank_extractor.git.merges import merged_by
from faultrank_extractor.git.repository import find_repository

# A change is one commit, or all those of a pull request: it is found if any of them is.
Labels = dict[tuple[str, ...], bool]

FIVE_YEARS = 5 * 365 * 86400
TAG = re.compile(r"^([A-Za-z]+)(\(.*?\))?!?: *")


def product_commits(repository: Repository) -> list[str]:
    since = repository.commit_time("HEAD") - FIVE_YEARS
    recent = [c for time, c in repository.timed_commits(["HEAD"], "--no-merges") if time > since]
    paths = {c: [e.path for e in d.added] for c, d in diffs_of_commits(repository, recent).items()}
    kind = Conventions({path for some in paths.values() for path in some}).kind
    return [c for c, some in paths.items() if any(language_of(p) and not kind(p) for p in some)]


def by_fragments(folder: str, fix: str, repository: Repository) -> Labels:
    """The commit added news fragments, whose names or tags are all, or none, those of fixes."""
    labels: Labels = {}
    for commit, diff in diffs_of_commits(repository, product_commits(repository)).items():
        old = {entry.path for entry in diff.removed if fnmatch(entry.path, folder + "*")}
        new = [entry for entry in diff.added if fnmatch(entry.path, folder + "*")]
        texts = (
            e.path + "\n" + repository.run("cat-file", "blob", e.blob_id).decode() for e in new
        )
        if len(kinds := {bool(re.search(fix, text)) for text in texts}) == 1 and not old:
            labels[commit,] = kinds.pop()
    return labels


def by_tags(fix: str, other: str, repository: Repository) -> Labels:
    """The commit's subject starts with its type."""
    tags = {
        m.commit: TAG.match(m.subject) for m in messages(repository, product_commits(repository))
    }
    return {(c,): t[1] == fix for c, t in tags.items() if t and t[1] in (fix, *other.split())}


def by_release_notes(path: str, fix: str, other: str, repository: Repository) -> Labels:
    """Today's notes list the number of the commit's pull request under one kind of heading."""
    kinds = defaultdict(set)
    for entry in split_entries(repository.run("show", f"HEAD:{path}").decode()):
        if re.search(f"{fix}|{other}", entry.section):
            for number in re.findall(r"(?:#|/pull/|:(?:gh|issue):`)(\d+)", entry.text):
                kinds[number].add(bool(re.search(fix, entry.section)))
    commits = product_commits(repository)
    merges = merged_by(repository, [repository.commit("HEAD")], commits)
    heads = {commit: merges[commit] or commit for commit in commits}
    subjects = {m.commit: m.subject for m in messages(repository, [*commits, *heads.values()])}
    requests = defaultdict(list)
    for commit, head in heads.items():
        both = f"{subjects[commit]}\n{subjects[head]}"
        if found := re.search(r"(?:\(|pull request )#(\d+)(?:\)$| from)", both, re.MULTILINE):
            requests[found[1]].append(commit)
    return {tuple(c): kinds[n].pop() for n, c in requests.items() if len(kinds[n]) == 1}


SCIENTIFIC = partial(by_tags, "BUG", "ENH MAINT MNT API DEP DOC STY TST BLD PERF TYP")
RECORDS: dict[str, Callable[[Repository], Labels]] = {
    "aiohttp": partial(by_fragments, "CHANGES/", r"\A.*\.bugfix"),
    "pip": partial(by_fragments, "news/", r"\A.*\.bugfix"),
    "pylint": partial(by_fragments, "doc/whatsnew/fragments/", r"\A.*\.(bugfix|false_|security)"),
    "sqlalchemy": partial(by_fragments, "doc/build/changelog/unreleased*", r":tags:.*\bbug\b"),
    "twisted": partial(by_fragments, "src/*/newsfragments/*", r"\A.*\.bugfix"),
    "urllib3": partial(by_fragments, "changelog/", r"\A.*\.bugfix"),
    "commitizen": partial(by_tags, "fix", "feat refactor perf docs style test build ci chore"),
    "numpy": SCIENTIFIC,
    "scipy": SCIENTIFIC,
    "keepassxc": partial(by_release_notes, "CHANGELOG.md", "Fix", "Add|Change"),
    "poetry": partial(by_release_notes, "CHANGELOG.md", "Fixed", "Added|Changed"),
    "pydantic": partial(by_release_notes, "HISTORY.md", "Fixes", "Features|Changes|Perf|Packag"),
    "rmm": partial(by_release_notes, "CHANGELOG.md", "Bug Fixes", "Features|Improvements|Docum"),
    "scrapy": partial(by_release_notes, "docs/news.rst", "Bug fix", "New|Improv|Deprec|Qual|Docum"),
    "textual": partial(by_release_notes, "CHANGELOG.md", "Fixed", "Added|Changed|Removed"),
}


def read_labels(file: str) -> Labels:
    with open(file, newline="") as rows:
        return {(row["commit"],): row["is_fix"] == "1" for row in csv.DictReader(rows)}


def found_fixes(
    repository: Repository, labels: Labels, *, blind: bool, tags: bool
) -> dict[str, str]:
    """If `blind`, from messages alone, and without their tags if those are the labels."""

    def untagged(repository, commits):
        for message in messages(repository, commits):
            yield message._replace(
                subject=TAG.sub("", message.subject), body=TAG.sub("", message.body)
            )

    with ExitStack() as stack:
        if blind:
            stack.enter_context(
                patch.object(evidence, "changelog_verdicts", lambda *_: ({}, set()))
            )
            stack.enter_context(patch.object(listings, "main_notes", lambda *_: []))
        if blind and tags:
            stack.enter_context(patch.object(evidence, "messages", untagged))
        commits = [commit for change in labels for commit in change]
        return fix_reasons(
            repository, [repository.commit("HEAD")], commits, Settings(), Cache(None)
        )


def score(labels: Labels, fixes: dict[str, str]) -> str:
    found = [is_fix for change, is_fix in labels.items() if fixes.keys() & change]
    return f"{sum(found) / sum(labels.values()):.2f} | {sum(found) / max(len(found), 1):.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", nargs="+", metavar="CHECKOUT[=LABELS.csv]")
    print("| Project | Changes | Fixes | Recall | Precision | Messages alone: recall | Precision |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for argument in parser.parse_args().checkouts:
        checkout, _, file = argument.partition("=")
        name, repository = Path(checkout).name, find_repository(Path(checkout))
        labels = read_labels(file) if file else RECORDS[name](repository)
        tags = not file and RECORDS[name].func is by_tags
        scores = (
            score(labels, found_fixes(repository, labels, blind=b, tags=tags))
            for b in (False, True)
        )
        print(
            f"| {name} | {len(labels)} | {sum(labels.values())} | {' | '.join(scores)} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
