"""Who owns a file, by CODEOWNERS. GitHub and GitLab read the same line differently."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from faultrank.output.files import will_read
from faultrank.wording import listed, plural
from faultrank.workspace.notices import Notice
from faultrank.workspace.revision import Revision
from faultrank_extractor import Snapshot

_GITHUBS, _GITLABS = ".github/CODEOWNERS", ".gitlab/CODEOWNERS"
PLACES = (_GITHUBS, "CODEOWNERS", "docs/CODEOWNERS", _GITLABS)

_SECTION = re.compile(r"\^?\[([^\]]+)\](?:\[[\d ]*\])?(.*)")
_SURE_SECTION = re.compile(r"^\^?\[[^\]\n]+\](\[\d+\])?(\s|$)", re.MULTILINE)
_ENTRY = re.compile(r"((?:\\.|\S)+)\s*(.*)")
_OWNER = re.compile(r"@@?\w[\w./-]*|[\w.+%'-]+@[\w-]+\.[\w.-]+")
_NOT_ON_GITHUB = re.compile(r"^!|^\\#|(?<!\\)[\[\]]|\*\*\*")
_PIECE = re.compile(r"\\.|\[[!^]?[^\]]+\]|.")


class _Rule(NamedTuple):
    section: str
    glob: list[str]  # a name or `**` for each step from the root
    owners: tuple[str, ...]
    excludes: bool = False


class Owners:
    def __init__(self, place: str, text: str, is_gitlabs: bool) -> None:
        self.place, self.host = place, "GitLab" if is_gitlabs else "GitHub"
        self._skipped: list[str] = []
        self._spellings: dict[str, str] = {}
        stripped = enumerate(map(str.strip, text.splitlines()), 1)
        lines = {number: line for number, line in stripped if line and not line.startswith("#")}
        self._rules = [*(self._on_gitlab if is_gitlabs else self._on_github)(lines)]
        self._matchers = [_compiled(rule.glob) for rule in self._rules]
        # A file is held only against the rules that name a step of its path, or none.
        self._by_name: dict[str, list[int]] = defaultdict(list)
        for at, rule in enumerate(self._rules):
            names = [name for name in rule.glob if not re.search(r"[*?[\\]", name)]
            self._by_name[names[-1] if names else ""].append(at)

    @property
    def notices(self) -> list[Notice]:
        noun = "line" if len(self._skipped) == 1 else plural("line")
        text = f"{self.place}: skipped {noun} {listed(self._skipped, 5)}, as {self.host} does."
        return [Notice(text)] if self._skipped else []

    def of(self, path: str) -> tuple[str, ...]:
        """Those of the last rule that matches, in each section that does not exclude the file."""
        near = sorted(at for name in ("", *path.split("/")) for at in self._by_name.get(name, ()))
        rules = [self._rules[at] for at in near if self._matchers[at].fullmatch(path + "/")]
        last = {rule.section: rule for rule in rules}
        last |= {rule.section: rule for rule in rules if rule.excludes}
        return tuple(dict.fromkeys(owner for rule in last.values() for owner in rule.owners))

    def _on_github(self, lines: dict[int, str]) -> Iterator[_Rule]:
        for number, line in lines.items():
            pattern, rest = _split(line)
            words = rest.partition("#")[0].split()
            if _NOT_ON_GITHUB.search(pattern) or not all(map(_OWNER.fullmatch, words)):
                self._skipped.append(str(number))
                continue
            glob = ["**"] * ("/" not in pattern.rstrip("/")) + pattern.strip("/").split("/")
            if pattern.endswith("/"):
                glob += ["**", "*"]
            elif glob[-1] != "*":  # unlike in .gitignore, `docs/*` stops at subfolders
                glob.append("*" if glob[-1] == "**" else "**")
            yield _Rule("", glob, self._named(words))

    def _on_gitlab(self, lines: dict[int, str]) -> Iterator[_Rule]:
        section = defaults = ""
        for number, line in lines.items():
            if heading := _SECTION.match(line):
                section, defaults = heading[1].strip().casefold(), heading[2]
            elif line.startswith(("[", "^[")):
                self._skipped.append(str(number))
            else:
                pattern, rest = _split(line)
                excludes, pattern = pattern.startswith("!"), pattern.removeprefix("!")
                glob = (pattern[1:] if pattern.startswith("/") else "**/" + pattern).split("/")
                glob[-1:] = {"": ["**", "*"], "**": ["*"]}.get(glob[-1], glob[-1:])
                words = re.split(r"[\s,#]+", "" if excludes else rest or defaults)
                yield _Rule(section, glob, self._named(words), excludes)

    def _named(self, words: list[str]) -> tuple[str, ...]:
        owners = filter(_OWNER.fullmatch, words)
        return tuple(self._spellings.setdefault(owner.casefold(), owner) for owner in owners)


def owners_of(revision: Revision) -> Owners | None:
    """By the revision's own CODEOWNERS file; None if it has none."""
    snapshot = revision.snapshot
    found = {entry.path: entry for entry in snapshot.entries if entry.path in PLACES}
    if not found:
        return None
    is_on_gitlab = _is_on_gitlab(snapshot)
    place = min(found, key=lambda one: (is_on_gitlab and one == _GITHUBS, PLACES.index(one)))
    will_read(snapshot.location.root / place)
    content = next(snapshot.read([found[place]]))
    text = content.decode("utf-8-sig", "replace") if isinstance(content, bytes) else ""
    is_gitlabs = is_on_gitlab or place == _GITLABS or bool(_SURE_SECTION.search(text))
    return Owners(place, text, is_gitlabs and place != _GITHUBS)


def _is_on_gitlab(snapshot: Snapshot) -> bool:
    repository = snapshot.location.repository
    for url in repository.remote_urls() if repository else ():
        if host := re.search("github|gitlab", url.lower()):
            return host[0] == "gitlab"
    paths = {entry.path for entry in snapshot.entries}
    return _GITHUBS not in paths and not paths.isdisjoint((_GITLABS, ".gitlab-ci.yml"))


def _split(line: str) -> tuple[str, str]:
    entry = _ENTRY.match(line)
    assert entry
    return entry[1], entry[2]


def _compiled(glob: list[str]) -> re.Pattern[str]:
    """It matches a path with a slash after each step."""
    steps = [
        None if name == "**" else _wild([*map(_piece, _PIECE.findall(name))], "[^/]*") + "/"
        for name in glob
    ]
    return re.compile(_wild(steps, "(?:[^/]+/)*"))


def _wild(pieces: list[str | None], anything: str) -> str:
    """None is a wildcard. All but the last settle for their first fit, so nothing backtracks."""
    runs = [""]
    for is_wild, run in groupby(pieces, lambda piece: piece is None):
        runs[-1:] = [runs[-1], ""] if is_wild else ["".join(map(str, run))]
    first, *others = runs
    middle = "".join(f"(?>{anything}?{run})" for run in others[:-1])
    return first + middle + "".join(anything + run for run in others[-1:])


def _piece(piece: str) -> str | None:
    if len(piece) <= 2:
        return {"*": None, "?": "[^/]"}.get(piece, re.escape(piece[-1]))
    is_negated = piece[1] in "!^"
    ranges = re.findall(r"(.)(?:-(.))?", piece[1 + is_negated : -1])
    members = ("-".join(map(re.escape, sorted([low, high or low]))) for low, high in ranges)
    return f"(?!/)[{'^' * is_negated}/{''.join(members)}]"
