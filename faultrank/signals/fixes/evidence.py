"""Weighing a commit's message, its changelog entries and its pull request against each other."""

import re
from collections import defaultdict
from collections.abc import Sequence
from textwrap import shorten

from faultrank.signals.fixes.changelog import changelog_verdicts, strength
from faultrank.signals.fixes.message import closed_issues, judge_message
from faultrank.signals.fixes.rule import FixRule
from faultrank.signals.fixes.verdict import OTHER, Finding, Verdict
from faultrank.workspace.settings import Settings
from faultrank_extractor import Message, Repository, merged_by, messages

# A longer branch does many things, and its title fits few of its commits.
_MOST_COMMITS_IN_A_REQUEST = 10
# What git, GitHub, GitLab and Bitbucket write. The title, if any, is the body's first line.
_STOCK_SUBJECT = re.compile(r"Merge (pull request|branch|remote|tag|commit)|Merged in ")
_REQUEST_NUMBER = re.compile(
    r"(?:\(|pull request |See merge request \S*)[#!](\d+)(?:\)| from| in|$)", re.M
)
_FIX_BRANCH = re.compile(r"(?:\S*/)?'?((?:bug|hot)?fix|bug)[-_/][^\s']+", re.IGNORECASE)


def weigh(
    repository: Repository, tips: Sequence[str], commits: Sequence[str], settings: Settings
) -> tuple[dict[str, Finding], set[str]]:
    """What is found of each commit, and those of which more may yet become known."""
    rule, chores = FixRule.of(settings), settings.not_fix_pattern is None
    if settings.fix_pattern is not None:
        return {
            one.commit: Finding("matches fix-pattern" * rule.accepts(one.subject, one.body))
            for one in messages(repository, commits)
        }, set()
    merge_of = merged_by(repository, tips, commits)
    requests = _requests(merge_of, commits)
    involved = dict.fromkeys([*commits, *(c for branch in requests.values() for c in branch)])
    filed, lacking = changelog_verdicts(repository, list(involved))
    message_of = {one.commit: one for one in messages(repository, [*commits, *requests])}
    titled = {merge: _judge_request(message_of[merge], chores) for merge in requests}
    findings, unsure = {}, set()
    for commit in commits:
        message, merge = message_of[commit], merge_of.get(commit, "")
        branch = requests.get(merge, [commit])
        if commit not in merge_of or lacking.intersection(branch):
            unsure.add(commit)
        own = judge_message(*_title_and_body(message), chores=chores)
        if not chores and rule.not_fix.search(message.subject):
            findings[commit] = Finding("")
        elif verdict := _declared(filed.get(commit), own):
            findings[commit] = Finding(verdict.reason)
        elif own and own.is_chore and len(branch) > 1:
            findings[commit] = Finding("")
        else:
            entry = max(filter(None, map(filed.get, branch)), key=strength, default=None)
            title = titled.get(merge)
            verdict = _declared(entry, title) or _guess(
                own, entry, title, is_alone=len(branch) == 1
            )
            numbers = _numbers(message) + (_numbers(message_of[merge]) if merge in requests else ())
            findings[commit] = Finding(verdict.reason, () if _declared(entry) else numbers)
    return findings, unsure


def _requests(merge_of: dict[str, str], commits: Sequence[str]) -> dict[str, list[str]]:
    """The short branches that hold any of `commits`, by their merges."""
    branches = defaultdict[str, list[str]](list)
    for commit, merge in merge_of.items():
        branches[merge].append(commit)
    merges = filter(None, map(merge_of.get, commits))
    return {m: branches[m] for m in merges if len(branches[m]) <= _MOST_COMMITS_IN_A_REQUEST}


def _declared(*verdicts: Verdict | None) -> Verdict | None:
    return next((verdict for verdict in verdicts if verdict and verdict.is_declared), None)


def _guess(
    own: Verdict | None, entry: Verdict | None, title: Verdict | None, is_alone: bool
) -> Verdict:
    """The title outweighs one commit of several: "fix" within a new feature mends only that."""
    if own and (own.is_chore or (own.reason and (is_alone or (title and title.reason)))):
        return own
    return entry or title or own or OTHER


def _title_and_body(message: Message) -> tuple[str, str]:
    if not _STOCK_SUBJECT.match(message.subject):
        return message.subject, message.body
    title, _, body = message.body.partition("\n")
    return title, body


def _judge_request(merge: Message, chores: bool) -> Verdict | None:
    title, body = _title_and_body(merge)
    verdict = judge_message(title, body, chores=chores)
    if verdict and verdict.reason:
        how = "pull request" if _REQUEST_NUMBER.search(f"{merge.subject}\n{body}") else "merged as"
        return verdict._replace(reason=f'{how} "{shorten(title, 60, placeholder="...")}"')
    if not verdict and title != merge.subject:
        source = merge.subject.partition(" into ")[0]
        if name := next(filter(None, map(_FIX_BRANCH.match, source.split())), None):
            return Verdict(f'branch "{name[0].strip(chr(39))}"')
    return verdict


def _numbers(message: Message) -> tuple[str, ...]:
    """Of its pull request, and of the issues that it closes."""
    own = _REQUEST_NUMBER.findall(message.subject)
    return (*own, *closed_issues(f"{message.subject}\n{message.body}"))
