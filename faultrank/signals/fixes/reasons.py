"""Why each commit counts as a fix. The answers are kept, so a new commit costs only itself."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import msgspec

from faultrank.workspace.settings import Settings
from faultrank_extractor import Cache, Repository, code_digest

_MOST_COMMITS_SINCE_CACHED = 100


def fix_reasons(
    repository: Repository,
    tips: Sequence[str],
    commits: Sequence[str],
    settings: Settings,
    cache: Cache,
) -> dict[str, str]:
    """Why each of `commits` that is a fix counts as one, by nothing later than `tips`.

    Both are full ids, and `commits` are no merges.
    """
    rule = repr(
        (code_digest(Path(__file__).parent), settings.fix_pattern, settings.not_fix_pattern)
    )
    kind = "fixes " + hashlib.sha256(rule.encode()).hexdigest()[:16]
    known = _cached(repository, tips, kind, cache)
    if unknown := [commit for commit in commits if commit not in known]:
        from faultrank.signals.fixes.evidence import weigh  # its patterns are slow to compile

        reasons, unsure = weigh(repository, tips, unknown, settings)
        known |= reasons
        if not repository.is_shallow and len(unsure) < len(reasons):
            sure = {commit: reason for commit, reason in known.items() if commit not in unsure}
            cache.put(kind, " ".join(tips), msgspec.msgpack.encode(sure))
    return {commit: known[commit] for commit in commits if known[commit]}


def _cached(repository: Repository, tips: Sequence[str], kind: str, cache: Cache) -> dict[str, str]:
    """The answers at `tips`, or else earlier on a lone tip's own line, which still hold."""
    found = cache.get(kind, [" ".join(tips)])
    if not found and len(tips) == 1:
        line = repository.timed_commits(tips, "--first-parent", f"-{_MOST_COMMITS_SINCE_CACHED}")
        found = next(filter(None, (cache.get(kind, [commit]) for _, commit in line)), {})
    return msgspec.msgpack.decode(found.popitem()[1], type=dict[str, str]) if found else {}
