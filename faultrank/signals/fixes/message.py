"""What a commit's message, a pull request's title or a changelog entry says of a change."""

import re

from faultrank.signals.fixes.rule import CHORES, FIX_WORDS
from faultrank.signals.fixes.verdict import CHORE, DECLARED_OTHER, OTHER, FixVerdict


def _words(pattern: str) -> re.Pattern[str]:
    """Whole words, and no parts of `names_in.code` or of options."""
    return re.compile(rf"(?<![\w.`-])(?:{pattern})(?![\w`])", re.IGNORECASE | re.VERBOSE)


# Branches, tickets, components and emoji: "[3.9] gh-12: parser: ", "Merge 12-slow-scan: ".
_PREFIX = re.compile(
    r"""\s* (?: (?: \[[^]]*\] | (?:Merge\ )?[\w#/.&:-]+(?:,\ ?\w+)*(?:\([^)]*\))?!?:(?!\S)
        | (?:\#|[A-Z]+-)\d+ | [^\w\s`"'] ) \s* )*""",
    re.VERBOSE,
)
_FIX_TYPE = _words(r"((bug|hot)?fix | bug | bf)(?=!?[]:,/(]) | \N{BUG}")
_OTHER_TYPE = _words(
    r"""( feat(ure)? | docs? | refactor | chore | style | tests? | ci | build | perf | cleanup | nfc
    | enh | maint | mnt | tst | sty | bld | typ | dep | rel | cln | (?-i:API) ) (?=!?[]:,/(])
    | \N{SPARKLES}"""
)
_REVERT = re.compile(r'Revert\b(?! "Revert)', re.IGNORECASE)
# As Linux and curl name the commit at fault.
_BLAME = re.compile(
    r"^(Fixes:|(Regression|Regressed|Broken)[- ](from|in|by|since):?) (?=\d*[a-f])[\da-f]{7,12}",
    re.IGNORECASE | re.MULTILINE,
)
_NEW_WORK = _words(
    r"""( add(?!\w*\ (a\ )?missing) | support | implement | introduce | allow | enable | expose
    | deprecate | remove | drop | refactor | rename | move | update | upgrade | bump | simplify
    | clean(\ ?up)? | optimi[sz]e | speed\ ?up | document | migrate | port | replace | extend
    | provide | new | improve | switch | rework | create )(e?s|e?d)?"""
)
_CHORE = _words(
    CHORES
    + r"""| pre-commit | nits? | review | feedback | isort | pyright | fixup! | building | includes
    | annotat\w+ | doctests? | examples? | benchmarks? | rebase | merge\ conflicts? | indent
    | copyright | licen[cs]e | test_\w+"""
)
_CHORE_SCOPE = _words(r"docs? | readme | tests? | ci | build | lint | deps")
_CHORE_ANYWHERE = _words(
    r"""typos? | spelling | lint(er|ing)? | flake8 | clang-(tidy|format) | compiler\ warnings?
    | in\ (\S+\ ){0,2}(doc(s|strings?|umentation)?|comments?|tests?)"""
)
_FIX = _words(FIX_WORDS)
_PLAIN_FIX = _words(r"fix(e[sd])? | bug(fix)?")
_FAILURE = _words(
    r"""crash(e[sd]|ing)? | seg(mentation\ )?faults? | deadlocks? | data\ races? | race\ conditions?
    | (sig)?segv | use.after.free | double.free | (memory|resource|reference)\ leaks? | hang(s|ing)?
    | infinite\ (loop|recursion)s? | (over|under)flows? | out.of.bounds | off.by.one | dangling
    | null\ ?(pointer|ptr)?\ deref\w* | undefined\ behaviou?r | uninitiali[sz]ed | CVE-\d+-\d+
    | divi(sion|de).by.zero | vulnerabilit(y|ies) | false.(posi|nega)tives?"""
)
_WRONG = _words(
    r"""incorrect(ly)? | wrong(ly)? | erroneous(ly)? | mistakenly | accidental(ly)? | spurious(ly)?
    | properly | correctly | gracefully | leak(ed|ing) | (edge|corner).cases? | silently
    | corrupt(s|ed|ing) | (?-i:(Attribute|Index|Key|Recursion|UnboundLocal|Unicode\w+)Error)"""
)
# A subject that is the title of a bug report.
_SYMPTOM = _words(
    r"""(is|are|was)\ (broken|lost|ignored) | (may|can)\ fail | fails\ (to|when|on|with|if)
    | (does\ ?n[o']t|not)\ (work(ing)?|thread.safe)"""
)
_REPAIR = _words(
    r"""( prevent | avoid | handle | ensure | guard | protect | restore | preserve | respect
    | correct | honou?r | repair | resolve | catch | escape | reject )(e?s|e?d)?
    | do\ ?n[o']t | never | make\ sure | add\w*\ (a\ )?missing"""
)
_THRIFT = _words(r"un(necessary|needed) | needless | redundant | copy\w* | us(e|ing) | import\w*")
_FIX_IN_BODY = _words(
    r"""fix(e[sd])?\ (\w+\ ){0,3}(bug|issue|problem|regression|crash|leak|race|error)s?
    | th(e|is)\ (bug|regression|fix) | a\ regression | solution:\ fix | root\ cause
    | (caus(e[sd]?|ing)|le(ads?|d)\ to|result(s|ed)?\ in)\ (\w+\ ){0,3}
        (crash|segfault|deadlock|hang|leak|incorrect|wrong|corruption)"""
)
# It also closes requests for features, so it comes last.
_CLOSES = _words(r"fix(e[sd])?:?\ +(?:\#|gh-|https?:\S+/)(?P<number>\d+)")
_RELEASE = re.compile(
    r"""prepar\w+\ .*\b(release|v?\d+\.\d) | (bump|set|update)\ (the\ )?version\b | release$
    | (bumped|updated|changed?|increment(ed)?)\ (the\ )?version(\ number)?($|\ (to|for)\ )
    | (\w+\ )?(release\ notes|change\ ?log)\ for\ (\S+\ )?v?\d+\.\d
    | ((release|version)(\ number|\ bump)?(\ to|\ ?[-=]+>)?\ )*v?\d+\.\d\S*(\ release)?(\ \(.*)?$
    | (add|update)\ .*\bfor\ (\S+\ )?release""",
    re.IGNORECASE | re.VERBOSE,
)
_KIND_OF_RELEASE = _words(r"(bug|hot)[ -]?fix\ (release|version)s?")
# Below this, a body tells of testing and of side issues.
_CHARACTERS_OF_SUMMARY = 1000


def judge_message(subject: str, body: str = "", *, chores: bool = True) -> FixVerdict | None:
    """Surest first. `chores` is whether to rule out work on tests, typos and the like."""
    rest = _PREFIX.sub("", subject, count=1)
    prefix = subject.removesuffix(rest)
    if tag := _FIX_TYPE.search(prefix):
        is_chore = chores and (_CHORE_SCOPE.search(prefix) or _CHORE_ANYWHERE.search(rest))
        return CHORE if is_chore else FixVerdict(f'tagged "{tag[0]}"', is_declared=True)
    if chores and _OTHER_TYPE.search(prefix):
        return DECLARED_OTHER
    if chores and _is_chore(prefix, rest):
        return CHORE
    if _REVERT.match(rest):
        return FixVerdict("reverts a change")
    if found := _BLAME.search(body):
        return _says(found)
    told = _KIND_OF_RELEASE.sub("", _CLOSES.sub("", subject))
    if _NEW_WORK.match(_CLOSES.sub("", rest).lstrip(" ,:-")):
        return _says(found) if (found := _PLAIN_FIX.search(told)) else OTHER
    in_body = _FIX_IN_BODY.finditer(body[:_CHARACTERS_OF_SUMMARY])
    found = (
        _FAILURE.search(told)
        or _FIX.search(told)
        or _WRONG.search(rest)
        or _SYMPTOM.search(rest)
        or (None if _THRIFT.search(rest) else _REPAIR.match(rest))
        or next((one for one in in_body if not _CHORE.search(one[0])), None)
        or _CLOSES.search(f"{subject}\n{body}")
    )
    return _says(found) if found else None


def is_release(subject: str) -> bool:
    return bool(_RELEASE.match(_PREFIX.sub("", subject, count=1)))


def closed_issues(text: str) -> list[str]:
    return [found["number"] for found in _CLOSES.finditer(text)]


def _is_chore(prefix: str, rest: str) -> bool:
    """Most are named early: "Fix flaky test", and not "Fix the order of skipped tests"."""
    opening = prefix + " ".join(rest.split()[:3])
    return bool(_CHORE.search(opening) or _CHORE_ANYWHERE.search(rest))


def _says(found: re.Match[str]) -> FixVerdict:
    return FixVerdict(f'says "{" ".join(found[0].split())}"')
