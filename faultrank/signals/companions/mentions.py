"""Clues from names: the files and tests that mention or call what a change edits."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import islice

import numpy as np

from faultrank.signals.companions.clues import Clue, Force, Sign
from faultrank.signals.companions.edits import Edit, Name
from faultrank_extractor import (
    CALLED,
    ROLE_BITS,
    Project,
    SourceFile,
    distinct,
    find_among,
    ints,
    name_parts,
    spellings,
    symbols_of,
)

_MOST_HOLDERS = 30  # of a word that still tells something
_MOST_SHARING = 15
_COMPOUND = re.compile(r"[a-z0-9][A-Z]|[^_]_+[^_]")
_Holders = Mapping[int, set[str]]  # the files that have each symbol


class Mentions:
    def __init__(self, project: Project, tests: list[SourceFile]) -> None:
        self._project, self._tests = project, {file.path for file in tests}
        self._files = {file.path: file for file in (*project.files, *tests)}
        self._tables = project.units, Project(tests).units

    def clues(self, edits: Mapping[str, Edit]) -> Iterator[Clue]:
        names = {name for edit in edits.values() for name in edit.edited | edit.dropped}
        keywords = (lost for edit in edits.values() for lost in edit.lost_keywords.values())
        words = sorted({w for name in names for w in (name.owner, name.called_as)}.union(*keywords))
        symbol = dict(zip(words, symbols_of(words).tolist() if words else (), strict=True))
        context = {word for edit in edits.values() for word in edit.context}
        gone = {word for edit in edits.values() for word in edit.old.words}
        gone.difference_update(*(edit.new.words for edit in edits.values()))
        holders, callers = self._holders({*symbol.values(), *context, *gone})

        yield from self._rare_words(edits, holders, context, gone)
        present = {name.own for e in edits.values() for name in e.new.defined | e.new.declared}
        for path, edit in edits.items():
            for name in sorted(edit.edited | edit.dropped):
                users = holders[symbol[name.called_as]]
                # A name that others define too, as any library may `close` or `update`, is this one
                # only beside its class or its file.
                is_sole = not any(islice(self._definers(name.called_as, users), 1, None))
                if not (is_sole and _COMPOUND.search(name.called_as)):
                    if name.owner:
                        users = users & holders[symbol[name.owner]]
                    else:
                        users = {user for user in users if self._imports(user, path)}
                if not is_sole and len(users) <= _MOST_HOLDERS:
                    users = {user for user in users if not self._has_its_own(user, name)}
                is_removed = is_sole and name in edit.dropped and name.own not in present
                is_removed &= symbol[name.called_as] not in edit.new.words  # as an alias, say
                yield from self._uses(
                    name,
                    edit,
                    users - edits.keys(),
                    callers[symbol[name.called_as]],
                    {u for word in edit.lost_keywords.get(name, ()) for u in holders[symbol[word]]},
                    is_removed and not edit.is_test,
                )

    def _rare_words(
        self, edits: Mapping[str, Edit], holders: _Holders, context: set[int], gone: set[int]
    ) -> Iterator[Clue]:
        sources = self._project.sources([path for path in edits if path in self._files])
        spelling = spellings(b" ".join(sources).decode(errors="replace"))

        def rarest(words: set[int], path: str) -> str:
            held = (
                (len(holders[w]), spelling[w])
                for w in words & spelling.keys()
                if path in holders[w]
            )
            names = (name for count, name in sorted(held) if count <= _MOST_HOLDERS + len(edits))
            return next(filter(str.isidentifier, names), "a rare value")

        shares = _shares(holders, context, edits)
        source = "this file" if all(e.is_whole for e in edits.values()) else "the edited code"
        for is_test in (False, True):
            among = {path: n for path, n in shares.items() if (path in self._tests) == is_test}
            for path, strength in _relative(among):
                text = f"shares {rarest(context, path)} with {source}"
                yield Clue(Sign.SHARES_WORDS, path, strength, text, Force.VAGUE)
        for path, strength in _relative(shares := _shares(holders, gone, edits)):
            text = f"still has {rarest(gone, path)}, which the changed files drop"
            force = Force.FIRM if shares[path] >= 1 else Force.VAGUE
            yield Clue(Sign.KEEPS_WORDS, path, strength, text, force)

    def _uses(
        self,
        name: Name,
        edit: Edit,
        users: set[str],
        callers: set[str],
        with_lost_keyword: set[str],
        is_removed: bool,
    ) -> Iterator[Clue]:
        if name.called_as.startswith("__") or len(users) > _MOST_HOLDERS:
            return
        for user in users:
            strength = len(users) ** -0.5
            text = f"{'a test that ' * (user in self._tests)}names {name}"
            yield Clue(Sign.NAMES, user, strength, text)
            if is_removed:
                text += ", which this change removes"
                yield Clue(Sign.NAMES_REMOVED, user, strength, text, Force.ENOUGH)
            elif user in callers and (is_wrong := edit.reshaped.get(name)) is not None:
                text = f"calls {name}, whose parameters change"
                if not (is_wrong or user in with_lost_keyword):
                    yield Clue(Sign.CALLS, user, strength, text)
                else:  # a C++ definition does not show the defaults that its declaration gives
                    force = Force.FIRM if name in edit.declared_apart else Force.ENOUGH
                    yield Clue(Sign.CALLS_WRONGLY, user, strength, text, force)

    def _definers(self, word: str, paths: Iterable[str]) -> Iterator[bool]:
        """An item for each class or file that has a definition by that name."""
        for path in paths:
            facts = self._files[path].facts
            for one in facts.classes:
                if word in (one.name, *one.public_methods, *one.other_methods):
                    yield True
            if any(f.name == word and not (f.is_method or f.qualifier) for f in facts.functions):
                yield True

    def _has_its_own(self, path: str, name: Name) -> bool:
        """Whether it has another function by that name. It may be an override: see `Members`."""
        functions = self._files[path].facts.functions
        return name.own != "__init__" and any(one.name == name.own for one in functions)

    def _imports(self, user: str, path: str) -> bool:
        """By name alone, since tests are not linked."""
        module = name_parts(path.removesuffix("/__init__.py").rpartition("/")[2])[0]
        imports = self._files[user].facts.imports
        return any(module in name_parts(one.replace("/", ".")) for one in imports)

    def _holders(self, symbols: Collection[int]) -> tuple[_Holders, _Holders]:
        """The files that have each symbol, and those that call it."""
        wanted = ints(sorted(symbols))
        found: tuple[_Holders, _Holders] = defaultdict(set), defaultdict(set)
        for units in self._tables if symbols else ():
            entries, slots = find_among(units.vocabulary >> ROLE_BITS, wanted)
            ends = np.cumsum([len(file.facts.vocabulary) // 8 for file in units.files])
            pairs = slots << 32 | np.searchsorted(ends, entries, side="right")
            for of, some in zip(
                found, (pairs, pairs[units.vocabulary[entries] & CALLED > 0]), strict=True
            ):
                some = distinct(some)
                for word, file in zip(
                    wanted[some >> 32].tolist(), (some & 0xFFFFFFFF).tolist(), strict=True
                ):
                    of[word].add(units.files[file].path)
        return found


def _shares(holders: _Holders, words: Iterable[int], changed: Collection[str]) -> dict[str, float]:
    """Each word is divided among the other files that have it."""
    shares: defaultdict[str, float] = defaultdict(float)
    for word in sorted(words):
        if len(others := holders[word].difference(changed)) <= _MOST_HOLDERS:
            for other in others:
                shares[other] += 1 / len(others)
    return shares


def _relative(shares: Mapping[str, float]) -> Iterator[tuple[str, float]]:
    most = max(shares.values(), default=0)
    for path in sorted(shares, key=lambda path: (-shares[path], path))[:_MOST_SHARING]:
        yield path, shares[path] / (most + 0.3)
