"""Whether a heading, a label or a news fragment's type files a change as a fix."""

import re

from faultrank.signals.fixes.notes import Note
from faultrank.signals.fixes.verdict import DECLARED_OTHER, FixVerdict

_FIX = re.compile(
    r"\b( (bug|hot)?fix(e[sd])? | bugs? | regressions? | crash(es)? | security"
    r"| false\ (posi|nega)tives? )\b",
    re.IGNORECASE | re.VERBOSE,
)
# "Changes" and "What's new" stand above entries of every kind.
_OTHER = re.compile(
    r"""\b( feat(ure)?s? | ^new$ | new\ (check|api|option)s? | add(ed|itions?) | improve(d|ments?)
    | enhancements? | ^changed?$ | (api|behaviou?r(al)?|incompatible)\ changes? | deprecat\w+
    | remov(als?|ed) | breaking | doc(s|umentation)? | misc | trivial | internals? | perf(ormance)?
    | optimi[sz]ations? | vendor | packaging | contrib | process | refactor\w* | usecase
    | maintenance | dependencies )\b""",
    re.IGNORECASE | re.VERBOSE,
)
# "BUGFIX: ...", "[Feature] ...", "**Fixed:** ...", "fixes:" in YAML, and Sphinx's ":tags: bug".
_LABEL = re.compile(r".*?:tags: (\w+(?:, ?\w+)*)|\W*(\w+(?: \w+)?)\**[]:]")


def entry_filed_as(entry: Note) -> FixVerdict | None:
    label = _LABEL.match(entry.text)
    heading = " ".join(re.findall(r"[\w']+", entry.section))
    return _first_filed([heading, *((label[1] or label[2]).split(",") if label else ())])


def fragment_filed_as(name: str) -> FixVerdict | None:
    """As in `123.bugfix.rst` and `bug_fixes/slow_scan.md`."""
    *folders, file = name.replace("_", " ").split("/")
    return _first_filed([*file.split(".")[1:], *folders[-1:]])


def _first_filed(kinds: list[str]) -> FixVerdict | None:
    """A mixed kind, as in "Fixes and improvements", says nothing."""
    for kind in map(str.strip, kinds):
        if (is_fix := bool(_FIX.search(kind))) != bool(_OTHER.search(kind)):
            return FixVerdict(f"changelog: {kind}", is_declared=True) if is_fix else DECLARED_OTHER
    return None
