"""Weighing a commit's message, its changelog entries and its pull request against each other."""

import re
from collections import defaultdict
from collections.abc import Sequence
from textwrap import shorten

from faultrank.signals.fixes.changelog import changelog_verdicts
from faultrank.signals.fixes.rule import FixRule
from faultrank.signals.fixes.verdict import Verdict
from faultrank.workspace.settings import Settings
from faultrank_extractor import Message, Repository, merged_by, messages

# A longer branch does many things, and its title fits few of its commits.
_MOST_COMMITS_IN_A_REQUEST = 10
_MERGE = re.compile(r"Merge (pull request|branch|remote|tag|commit)\b")


def weigh(
    repository: Repository, tips: Sequence[str], commits: Sequence[str], settings: Settings
) -> tuple[dict[str, str], set[str]]:
    """Each commit's reason, empty if it is no fix; and those of which more may become known."""
    rule = FixRule.of(settings)
    if settings.fix_pattern is not None:
        said = {m.commit: rule.judge(m.subject, m.body) for m in messages(repository, commits)}
        return {
            commit: verdict.reason if verdict else "" for commit, verdict in said.items()
        }, set()
    merge_of = merged_by(repository, tips, commits)
    branches = defaultdict[str, list[str]](list)
    for commit, merge in merge_of.items():
        branches[merge].append(commit)
    requests = {
        merge: branches[merge]
        for merge in filter(None, map(merge_of.get, commits))
        if len(branches[merge]) <= _MOST_COMMITS_IN_A_REQUEST
    }
    involved = list(dict.fromkeys([*commits, *(c for branch in requests.values() for c in branch)]))
    filed, lacking = changelog_verdicts(repository, involved, rule)
    message_of = {one.commit: one for one in messages(repository, [*commits, *requests])}
    titled = {merge: _judge_request(message_of[merge], rule) for merge in requests}
    reasons, unsure = {}, set()
    for commit in commits:
        message, merge = message_of[commit], merge_of.get(commit, "")
        branch = requests.get(merge, [commit])
        own = [filed.get(commit), rule.judge(message.subject, message.body)]
        shared = [*map(filed.get, branch), titled.get(merge)]
        verdicts = sorted(filter(None, own + shared), key=lambda one: not one.is_declared)
        reasons[commit] = verdicts[0].reason if verdicts else ""
        if commit not in merge_of or lacking.intersection(branch):
            unsure.add(commit)
    return reasons, unsure


def _judge_request(merge: Message, rule: FixRule) -> Verdict | None:
    title, _, body = merge.body.partition("\n")
    if not _MERGE.match(merge.subject):
        title, body = merge.subject, merge.body
    verdict = rule.judge(title, body)
    if verdict and verdict.reason:
        return verdict._replace(reason=f'pull request "{shorten(title, 60, placeholder="...")}"')
    return verdict
