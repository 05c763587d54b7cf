"""Why each commit counts as a fix. The answers are kept, so a new commit costs only itself."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import msgspec

from faultrank.signals.fixes.verdict import Conclusion
from faultrank.workspace.settings import Settings
from faultrank_extractor import Cache, GitError, Repository, code_digest

_MOST_COMMITS_SINCE_CACHED = 100


class _Known(msgspec.Struct):
    findings: dict[str, Conclusion] = {}
    listings: dict[str, str] = {}  # the reason for each number that the release notes list
    notes: list[str] = []  # the blobs that those were read from
    notes_tip: str = ""  # the commit that has them, if none was missing

    def reason(self, commit: str) -> str:
        reason, numbers = self.findings[commit]
        return next((self.listings[n] for n in numbers if n in self.listings), reason)


def fix_reasons(
    repository: Repository,
    tips: Sequence[str],
    commits: Sequence[str],
    settings: Settings,
    cache: Cache,
    stamp: str = "",
) -> dict[str, str]:
    """Why each of `commits` that is a fix counts as one, by nothing later than `tips`.

    Both are full ids, and `commits` are no merges. Release notes are read at the first tip.
    `stamp` is a journal's, which changes when commits are replaced.
    """
    # The cache knows only the extractor's code, and the rule is here.
    rule = (code_digest(Path(__file__).parent), settings.fix_pattern, settings.not_fix_pattern)
    kind = f"fixes {stamp} " + hashlib.sha256(repr(rule).encode()).hexdigest()[:16]
    known = _cached(repository, tips, kind, cache)
    unknown = [commit for commit in commits if commit not in known.findings]
    if unknown or known.notes_tip != tips[0]:
        unsure = _learn(repository, tips, unknown, settings, known)
        if not repository.is_shallow:
            sure = {commit: one for commit, one in known.findings.items() if commit not in unsure}
            kept = msgspec.structs.replace(known, findings=sure)
            cache.put(kind, " ".join(tips), msgspec.msgpack.encode(kept))
    return {commit: reason for commit in commits if (reason := known.reason(commit))}


def _cached(repository: Repository, tips: Sequence[str], kind: str, cache: Cache) -> _Known:
    """What was found at `tips`, or else earlier on a lone tip's own line, which still holds."""
    found = cache.find(kind, " ".join(tips))
    if not found and len(tips) == 1:
        line = repository.timed_commits(tips, "--first-parent", f"-{_MOST_COMMITS_SINCE_CACHED}")
        found = next(filter(None, (cache.find(kind, commit) for _, commit in line)), None)
    return msgspec.msgpack.decode(found, type=_Known) if found else _Known()


def _learn(
    repository: Repository,
    tips: Sequence[str],
    commits: list[str],
    settings: Settings,
    known: _Known,
) -> set[str]:
    """Adds to `known`, and returns the commits of which more may yet become known."""
    # Their patterns take longer to compile than a cached answer takes to give.
    from faultrank.signals.fixes.evidence import weigh
    from faultrank.signals.fixes.listings import main_notes, read_listings

    findings, unsure = weigh(repository, tips, commits, settings)
    known.findings |= findings
    if known.notes_tip != tips[0]:
        try:
            notes = main_notes(repository, tips[0])
        except GitError:  # a partial clone may lack even trees
            known.listings, known.notes, known.notes_tip = {}, [], ""
            return unsure
        if notes != known.notes:
            known.listings, known.notes = read_listings(repository, notes)
        known.notes_tip = tips[0] if notes == known.notes else ""
    return unsure
