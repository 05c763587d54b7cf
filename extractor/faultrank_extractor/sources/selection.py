"""Which files of a snapshot are read, and a count of those that are not."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from faultrank_extractor.errors import InputError
from faultrank_extractor.git.trees import Entry
from faultrank_extractor.languages.catalogue import DEFAULT_LANGUAGES, have_classes, language_of
from faultrank_extractor.sources.conventions import Conventions, Kind, bundled_libraries
from faultrank_extractor.sources.location import Location
from faultrank_extractor.sources.snapshots import Snapshot

Kinds = dict[str, Kind | None]  # by path; None for product code
_KIND_OF_ATTRIBUTE = {
    "linguist-vendored": Kind.VENDORED,
    "linguist-generated": Kind.GENERATED,
    "linguist-documentation": Kind.DOCUMENTATION,
}


@dataclass(frozen=True)
class Rules:
    languages: Sequence[str]
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    default_excludes: bool = True


@dataclass
class Selection:
    languages: dict[Entry, str] = field(default_factory=dict)  # of each file to read
    left_out: Counter[Kind] = field(default_factory=Counter)
    not_generated: set[str] = field(default_factory=set)  # by attribute, whatever they say inside

    def is_generated(self, path: str, says_so: bool, rules: Rules) -> bool:
        """Whether a selected file is left out after all, for what its opening comment says."""
        return says_so and rules.default_excludes and path not in self.not_generated


def select(snapshot: Snapshot, rules: Rules) -> Selection:
    location = snapshot.location
    sources = {
        entry: language for entry in snapshot.entries if (language := language_of(entry.path))
    }
    chosen = {entry.path: name for entry, name in sources.items() if name in rules.languages}
    selection, kinds = Selection(), Kinds()
    if rules.default_excludes:
        marks = _marks(snapshot, list(chosen))
        selection.not_generated = {path for path in marks if Kind.GENERATED in marks[path]}
        others = [entry.path for entry in snapshot.entries if entry not in sources]
        kinds = _kinds_by_name({e.path: name for e, name in sources.items()}, others, rules)
        for path, marked in marks.items():
            by_attribute = next((kind for kind, holds in marked.items() if holds), None)
            kinds[path] = by_attribute or (None if kinds[path] in marked else kinds[path])
        for scope in filter(None, location.scopes):
            below = {p: name for p, name in chosen.items() if location.scope_of(p) == scope}
            _admit_named(scope, below, kinds, selection, rules)

    is_included = _matcher(rules.include, location)
    is_excluded = _matcher(rules.exclude, location)
    for entry, language in sources.items():
        if entry.path not in chosen:
            selection.left_out[Kind.OTHER_LANGUAGE] += 1
        elif (rules.include and not is_included(entry.path)) or is_excluded(entry.path):
            selection.left_out[Kind.EXCLUDED] += 1
        elif kind := kinds.get(entry.path):
            selection.left_out[kind] += 1
        else:
            selection.languages[entry] = language
    return selection


def _admit_named(
    scope: str, below: dict[str, str], kinds: Kinds, selection: Selection, rules: Rules
) -> None:
    """Who names `tests` wants its tests read, but not the library that is vendored in it."""
    named = Counter(kinds[path] for path in below)
    if scope in below or named.keys() == {Kind.GENERATED}:
        selection.not_generated.update(below)
    if named and None not in named:
        inside = {path[len(scope) + 1 :]: language for path, language in below.items()}
        own_kind, inner_kinds = named.most_common(1)[0][0], _kinds_by_name(inside, [], rules)
        for path, kind in zip(below, map(inner_kinds.get, inside), strict=True):
            kinds[path] = None if kind is own_kind else kind


def _kinds_by_name(sources: dict[str, str], other_files: list[str], rules: Rules) -> Kinds:
    """Of the sources, by path, that are in the chosen languages."""

    def paths(languages: Sequence[str]) -> list[str]:
        return [path for path, language in sources.items() if language in languages]

    chosen = paths(rules.languages)
    kind_of: dict[str, Callable[[str], Kind | None]] = {}
    if not have_classes(rules.languages):
        from faultrank_extractor.sources.ecosystems import Ecosystems

        kind_of = dict.fromkeys(rules.languages, Ecosystems(chosen).kind)
    kind_of |= dict.fromkeys(DEFAULT_LANGUAGES, Conventions(paths(DEFAULT_LANGUAGES)).kind)
    bundled = bundled_libraries(other_files, chosen)
    return {
        path: Kind.VENDORED if path.startswith(bundled) else kind_of[sources[path]](path)
        for path in chosen
    }


def _matcher(patterns: Sequence[str], location: Location) -> Callable[[str], bool]:
    """Patterns match from the root and, unless they start with a slash, from the scope."""
    if not patterns:
        return lambda path: False
    from pathspec import GitIgnoreSpec

    patterns = [pattern.removeprefix("./") for pattern in patterns]
    try:
        from_root = GitIgnoreSpec.from_lines(patterns)
        from_scope = GitIgnoreSpec.from_lines(p for p in patterns if not p.startswith("/"))
    except ValueError as error:
        raise InputError(f"cannot use an include or exclude pattern: {error}") from error

    def matches(path: str) -> bool:
        verdict = from_root.check_file(path).include
        return from_scope.match_file(location.below_scope(path)) if verdict is None else verdict

    return matches


def _marks(snapshot: Snapshot, paths: list[str]) -> dict[str, dict[Kind, bool]]:
    """The linguist attributes that each path has, whether set or unset."""
    marks: dict[str, dict[Kind, bool]] = {}
    for path, name, value in snapshot.attributes(list(_KIND_OF_ATTRIBUTE), paths):
        if value != "unspecified":
            marks.setdefault(path, {})[_KIND_OF_ATTRIBUTE[name]] = value not in ("unset", "false")
    return marks
