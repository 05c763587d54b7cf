"""One thing worth a reviewer's attention, at one line."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Severity = Literal["error", "warning", "note"]


@dataclass(frozen=True)
class Rule:
    id: str  # CI services track alerts by it, so it never changes
    title: str
    description: str
    help: str  # what to do about a finding


@dataclass(frozen=True)
class Finding:
    rule: Rule
    severity: Severity
    path: str  # from the repository's root
    line: int
    message: str
    # What it is about, such as a row's path and name. With no line or figure in it, a finding is
    # still known as the same one after the code around it changes.
    subject: tuple[str, ...]


def fingerprints(findings: Iterable[Finding]) -> list[str]:
    """An id for each finding. Services merge equal ids, so equal subjects are numbered."""
    seen: Counter[str] = Counter()
    ids = []
    for finding in findings:
        identity = "\0".join((finding.rule.id, *finding.subject))
        seen[identity] += 1
        ids.append(hashlib.sha256(f"{identity}\0{seen[identity]}".encode()).hexdigest()[:32])
    return ids
