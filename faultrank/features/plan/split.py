"""Split a class: move out members that share a word, and have few ties to the rest."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from math import sqrt

import numpy as np

from faultrank.features.plan.ground import GONE, Fate, Ground, Hindsight, Lead, Proposal
from faultrank.features.plan.model import Action
from faultrank.wording import counted, joined
from faultrank_extractor import FIELD, METHOD, name_parts, spellings, symbols_of

_LARGE_CLASS = 300  # lines of code
_FEWEST_METHODS, _FEWEST_FIELDS, _FEWEST_LINES = 4, 2, 50
_MOST_OF_CLASS = 0.4
_MOST_NEEDED, _MOST_INTRUDERS = 2, 1
_MOST_TIES_OUT = 0.35  # for each tie within
_AT_REST = 0.4  # what is left of the worth if only the rest of the class is being changed
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_PLURAL = re.compile(r"(?<=..[^sui])s$")
_NO_TOPIC = """get set has is can add remove delete update create make init load save handle process
    with from for and the all new old one not num max min count size list data value name type impl
    internal current last next first check do to on of by in use enable enabled changed info"""


@dataclass(frozen=True)
class _Group:
    word: str
    methods: list[str]
    fields: list[str]
    needs: list[str]  # the members that it uses, and that stay
    intruders: list[str]  # the methods that stay, and use its fields
    ties: int  # uses of one of its members by another


class _Members:
    """A class's members by name, and which each method uses. Overloads are one."""

    def __init__(self, ground: Ground, row: int) -> None:
        project = ground.project
        linked, spans = project.members.classes[row], project.spans("class")
        files = set(spans.file[spans.row == row].tolist())
        spelling = spellings("\n".join(line for file in files for line in ground.text(file)))

        def names(symbols: set[int]) -> set[str]:
            return {spelling[symbol] for symbol in symbols & spelling.keys()}

        def declared(rows: list[int], role: int) -> set[str]:
            return names({symbol for one in rows for symbol in project.declared(one, role)})

        heirs = [other.row for other in project.members.classes if linked in other.bases]
        inherited = declared(ground.lineage(row)[1:], FIELD | METHOD)
        methods = declared([row], METHOD)
        self.fields = declared([row], FIELD) - methods - inherited
        is_python = project.files[min(files)].language == "python"  # where `self.` marks a member
        self.rows: dict[str, list[int]] = defaultdict(list)
        self.uses: dict[str, set[str]] = defaultdict(set)
        own_name = name_parts(linked.name)[-1]
        self._no_topic = {*_NO_TOPIC.split(), *_words(own_name)}
        for method, symbols in project.method_ties(row).items():
            word, used = ground.word(method), names(symbols)
            if not ground.is_constructor(method):
                self.rows[word].append(method)
                self.uses[word] |= used if is_python else used & (methods | self.fields | inherited)
                self.uses[word].discard(word)
        self.users: dict[str, set[str]] = defaultdict(set)
        for word, used in self.uses.items():
            for member in used:
                self.users[member].add(word)
        # What overrides or is overridden must stay where it is.
        fixed = inherited | declared(heirs, FIELD | METHOD)
        self.movable = {
            name
            for name in (self.fields & self.users.keys()) | self.rows.keys()
            if name not in fixed and not name.startswith(("__", "operator"))
        }

    def groups(self) -> Iterator[_Group]:
        by_word = defaultdict(set)
        for name in sorted(self.movable):
            for word in _words(name):
                by_word[word].add(name)
        for word, named in list(by_word.items()):
            if len(word) > 2 and word not in self._no_topic and len(named) > 2:
                members = self._settled(named)
                methods = members - self.fields
                if 2 * len(methods & named) >= len(methods) and members & named & self.fields:
                    sharing = len(members & named)
                    words = _words(min(members & named))
                    topic = [one for one in words if len(members & by_word[one]) >= sharing]
                    yield self._group(" ".join(topic), members)

    def _ties(self, name: str) -> set[str]:
        """What it should be beside. Calls from outside are what a class is for, so do not count."""
        return self.users[name] if name in self.fields else self.uses[name]

    def _settled(self, named: set[str]) -> set[str]:
        """With what only they use, and what uses mostly them; without those that lean outwards."""
        group = set(named)
        for _ in range(3):
            group |= {name for name in self.movable if self._belongs(name, group)}
        while strays := {name for name in group if self._strays(name, group)}:
            group.remove(max(sorted(strays), key=lambda name: len(self._ties(name) - group)))
        return max(self._connected(group), key=len, default=set())

    def _belongs(self, name: str, group: set[str]) -> bool:
        users, uses = self.users[name], self.uses[name]
        is_theirs = (
            bool(users) and users <= group and (name in self.fields or len(uses - group) < 2)
        )
        return is_theirs or (bool(uses & group & self.fields) and uses <= group)

    def _strays(self, name: str, group: set[str]) -> bool:
        inside = len((self.users[name] | self.uses[name]) & group)
        return not inside or len(self._ties(name) - group) > inside

    def _connected(self, names: set[str]) -> Iterator[set[str]]:
        left = set(names)
        while left:
            part = [min(left)]
            left.remove(part[0])
            for name in part:
                near = (self.users[name] | self.uses[name]) & left
                left -= near
                part += near
            yield set(part)

    def _group(self, word: str, members: set[str]) -> _Group:
        fields = members & self.fields
        methods = sorted(members - fields, key=lambda name: self.rows[name][0])
        needs = {used for method in methods for used in self.uses[method]} - members
        intruders = {user for field in fields for user in self.users[field]} - members
        ties = sum(len(self.uses[method] & members) for method in methods)
        return _Group(word, methods, sorted(fields), sorted(needs), sorted(intruders), ties)


def _words(name: str) -> list[str]:
    """In lower case, and in the singular."""
    return [_PLURAL.sub("", word.lower()) for word in _WORD.findall(name)]


def leads(ground: Ground) -> Iterator[Lead]:
    classes = ground.project.table("class")
    is_large = (classes["sloc"] >= _LARGE_CLASS) & (classes["nof"] > _FEWEST_FIELDS)
    hope = 2 * np.sqrt(ground.heat("class"))  # a group sees only a part of the work on its class
    for row in ground.best(hope * is_large, "class"):
        yield Lead(
            "split", classes["path"][row], hope[row], partial(_follow, ground, row, hope[row])
        )


def _follow(ground: Ground, row: int, hope: float) -> Proposal | None:
    members, options = _Members(ground, row), []
    most = _MOST_OF_CLASS * ground.project.table("class")["sloc"][row]
    for group in members.groups():
        rows = sorted(one for method in group.methods for one in members.rows[method])
        sloc, loose = ground.spans.sloc[rows].sum(), len(group.needs) + len(group.intruders)
        if (
            len(group.methods) >= _FEWEST_METHODS
            and len(group.fields) >= _FEWEST_FIELDS
            and _FEWEST_LINES <= sloc <= most
            and len(group.needs) <= _MOST_NEEDED
            and len(group.intruders) <= _MOST_INTRUDERS
            and loose <= _MOST_TIES_OUT * group.ties
        ):
            gain = sqrt(sloc / most) * (1 if ground.heat("function")[rows].any() else _AT_REST)
            options.append((hope * gain * 0.9**loose, group, rows))
    return _proposal(ground, row, *max(options, key=lambda one: one[0])) if options else None


def _proposal(ground: Ground, row: int, worth: float, group: _Group, rows: list[int]) -> Proposal:
    classes = ground.project.table("class")
    name, places = name_parts(classes["name"][row])[-1], [ground.place(one) for one in rows]
    largest = max(places, key=lambda place: place.end_line - place.line)
    sloc, whole = int(ground.spans.sloc[rows].sum()), classes["sloc"][row]
    needs = f"they need {joined(group.needs)}" if group.needs else "they need nothing"
    intruders = f"only {joined(group.intruders)}" if group.intruders else "none"
    action = Action(
        "split",
        *(classes["name"][row], largest.path, largest.line, largest.end_line),
        f"Move the {counted(len(group.methods), f'{group.word!r} method')} of {name}, "
        f"with {counted(len(group.fields), 'field')}, into a class of their own",
        [
            f"the fields are {joined(group.fields)}; of the other methods, constructors and "
            f"destructors aside, {intruders} use{'s' * (len(group.intruders) < 2)} them",
            f"{needs} from the rest, and are {sloc:,} of its {whole:,} lines of code",
            *ground.past(row, "class"),
        ],
        f"it has none of these fields, and at most {sloc // 2:,} lines of code in these methods",
        places,
    )
    return Proposal(action, worth, "function", rows, partial(_check, row, group, sloc // 2))


def _check(old: int, group: _Group, limit: int, later: Hindsight) -> Fate:
    if (row := later.row(old, "class")) is None:
        return GONE
    now = later.now
    fields = len(now.project.declared(row, FIELD).intersection(symbols_of(group.fields).tolist()))
    methods = [one for one in now.project.methods(row) if now.word(one) in group.methods]
    sloc = int(now.spans.sloc[methods].sum())
    said = f"it has {fields} of the {len(group.fields)} fields, and {sloc:,} lines in the methods"
    return "done" if not fields and sloc <= limit else "open", said
