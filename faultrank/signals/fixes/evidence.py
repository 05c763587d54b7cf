"""Weighing a commit's message, its changelog entries and its pull request against each other."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from textwrap import shorten

from faultrank.signals.fixes.changelog import changelog_verdicts, strength
from faultrank.signals.fixes.message import closed_issues, is_release, judge_message
from faultrank.signals.fixes.rule import FixRule
from faultrank.signals.fixes.verdict import OTHER, Conclusion, FixVerdict
from faultrank.workspace.settings import Settings
from faultrank_extractor import Message, Repository, merged_by, messages

# A longer branch does many things, and its title fits few of its commits.
_MOST_COMMITS_IN_A_REQUEST = 10
# What git, GitHub, GitLab and Bitbucket write. The title, if any, is the body's first line.
_STOCK_SUBJECT = re.compile(r"Merge (pull request|branch|remote|tag|commit)|Merged in ")
_REQUEST_NUMBER = re.compile(
    r"(?:\(|pull request |See merge request \S*)[#!](\d+)(?:\)| from| in|$)", re.M
)
_FIX_BRANCH = re.compile(r"'?(?:\S*?/)??((?:(?:bug|hot)?fix|bug)[-_/][^\s']+)", re.IGNORECASE)


def weigh(
    repository: Repository, tips: Sequence[str], commits: Sequence[str], settings: Settings
) -> tuple[dict[str, Conclusion], set[str]]:
    """What is found of each commit, and those of which more may yet become known."""
    rule, chores = FixRule.of(settings), settings.not_fix_pattern is None
    if settings.fix_pattern is not None:
        return {
            one.commit: Conclusion("matches fix-pattern" * rule.accepts(one.subject, one.body))
            for one in messages(repository, commits)
        }, set()
    merge_of = merged_by(repository, tips, commits)
    requests = _requests(merge_of, commits)
    involved = list(dict.fromkeys([*commits, *chain(*requests.values())]))
    filed, lacking = changelog_verdicts(repository, involved)
    message_of = {one.commit: one for one in messages(repository, [*involved, *requests])}
    # A release's entries tell of other commits.
    releases = {c for c in involved if is_release(message_of[c].subject)}
    filed = {c: verdict for c, verdict in filed.items() if c not in releases}
    said = {c: judge_message(*_title_and_body(message_of[c]), chores=chores) for c in involved}
    findings, unsure = {}, set()
    for commit in commits:
        message, merge = message_of[commit], merge_of.get(commit, "")
        branch = requests.get(merge, [commit])
        if commit not in merge_of or lacking.intersection(branch):
            unsure.add(commit)
        only_notes = filed.get(commit, OTHER).is_chore
        if only_notes or (not chores and rule.not_fix.search(message.subject)):
            findings[commit] = Conclusion("")
        elif verdict := _declared(filed.get(commit), said[commit]):
            findings[commit] = Conclusion(verdict.reason)
        elif releases.intersection(branch):  # and so do those in its pull request
            findings[commit] = Conclusion((said[commit] or OTHER).reason, _numbers(message))
        else:
            entry = max(filter(None, map(filed.get, branch)), key=strength, default=None)
            title, numbers = None, _numbers(message)
            if merge in requests:
                title = _judge_request(message_of[merge], chores)
                numbers += _numbers(message_of[merge])
            others = [said[other] or OTHER for other in branch if other != commit]
            findings[commit] = _in_context(said[commit], others, entry, title, numbers)
    return findings, unsure


def _in_context(
    own: FixVerdict | None,
    others: list[FixVerdict],
    entry: FixVerdict | None,
    title: FixVerdict | None,
    numbers: tuple[str, ...],
) -> Conclusion:
    """For a commit that declares nothing, beside the `others` in its pull request."""
    if own and own.is_chore and others:
        return Conclusion("")
    if entry and entry.is_declared:
        return Conclusion(entry.reason)
    if title and (title.is_declared or (others and not title.reason)):
        verdict = title  # "fix" within a new feature mends only what was never released
    elif own and (own.reason or own.is_chore):
        verdict = own
    elif any(other.reason for other in others):
        verdict = OTHER  # the title is about that one
    else:
        verdict = entry or title or OTHER
    return Conclusion(verdict.reason, numbers)


def _requests(merge_of: dict[str, str], commits: Sequence[str]) -> dict[str, list[str]]:
    """The short branches that hold any of `commits`, by their merges."""
    branches = defaultdict[str, list[str]](list)
    for commit, merge in merge_of.items():
        branches[merge].append(commit)
    merges = filter(None, map(merge_of.get, commits))
    return {m: branches[m] for m in merges if len(branches[m]) <= _MOST_COMMITS_IN_A_REQUEST}


def _declared(*verdicts: FixVerdict | None) -> FixVerdict | None:
    return next((verdict for verdict in verdicts if verdict and verdict.is_declared), None)


def _title_and_body(message: Message) -> tuple[str, str]:
    if not _STOCK_SUBJECT.match(message.subject):
        return message.subject, message.body
    title, _, body = message.body.partition("\n")
    return title, body


def _judge_request(merge: Message, chores: bool) -> FixVerdict | None:
    title, body = _title_and_body(merge)
    verdict = judge_message(title, body, chores=chores)
    if verdict and verdict.reason:
        how = "pull request" if _REQUEST_NUMBER.search(f"{merge.subject}\n{body}") else "merged as"
        return verdict._replace(reason=f'{how} "{shorten(title, 60, placeholder="...")}"')
    if not verdict and title != merge.subject:
        source = merge.subject.partition(" into ")[0]
        if name := next(filter(None, map(_FIX_BRANCH.match, source.split())), None):
            return FixVerdict(f'branch "{name[1]}"')
    return verdict


def _numbers(message: Message) -> tuple[str, ...]:
    """Of its pull request, and of the issues that it closes."""
    own = _REQUEST_NUMBER.findall(message.subject)
    return (*own, *closed_issues(f"{message.subject}\n{message.body}"))
