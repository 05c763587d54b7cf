"""Which files of a snapshot are read, and a count of those that are not."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from faultrank_extractor.errors import InputError
from faultrank_extractor.languages.catalogue import DEFAULT_LANGUAGES, have_classes, language_of
from faultrank_extractor.sources.conventions import Conventions, Kind, bundled_libraries
from faultrank_extractor.sources.location import Location
from faultrank_extractor.sources.snapshots import Entry, Snapshot, attribute_files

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
    is_included = _matcher(rules.include, location)
    is_excluded = _matcher(rules.exclude, location)
    kind_of = _kinds_by_name(sources, location, rules)
    chosen = [entry.path for entry, language in sources.items() if language in rules.languages]
    marks = _marks(snapshot, chosen) if rules.default_excludes else {}
    bundled = bundled_libraries(
        (location.below_scope(entry.path) for entry in snapshot.entries if entry not in sources),
        [location.below_scope(path) for path in chosen],
    )

    def reason_to_leave_out(path: str, language: str) -> Kind | None:
        if language not in rules.languages:
            return Kind.OTHER_LANGUAGE
        if (rules.include and not is_included(path)) or is_excluded(path):
            return Kind.EXCLUDED
        if not rules.default_excludes:
            return None
        marked = marks.get(path, {})
        below = location.below_scope(path)
        by_name = Kind.VENDORED if below.startswith(bundled) else kind_of[language](below)
        by_attribute = next((kind for kind, holds in marked.items() if holds), None)
        return by_attribute or (None if by_name in marked else by_name)

    selection = Selection(not_generated={path for path in marks if Kind.GENERATED in marks[path]})
    for entry, language in sources.items():
        if kind := reason_to_leave_out(entry.path, language):
            selection.left_out[kind] += 1
        else:
            selection.languages[entry] = language
    return selection


def _kinds_by_name(
    sources: dict[Entry, str], location: Location, rules: Rules
) -> dict[str, Callable[[str], Kind | None]]:
    """For each chosen language, what tells a file's kind from its path below the scope."""

    def paths(languages: Sequence[str]) -> list[str]:
        return [location.below_scope(e.path) for e, its in sources.items() if its in languages]

    kinds: dict[str, Callable[[str], Kind | None]] = {}
    if not have_classes(rules.languages):
        from faultrank_extractor.sources.ecosystems import Ecosystems

        kinds = dict.fromkeys(rules.languages, Ecosystems(paths(rules.languages)).kind)
    return kinds | dict.fromkeys(DEFAULT_LANGUAGES, Conventions(paths(DEFAULT_LANGUAGES)).kind)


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
    texts = list(snapshot.read(attribute_files(snapshot)))
    if not any(isinstance(text, bytes) and b"linguist-" in text for text in texts):
        return {}
    fields = snapshot.check_attributes(list(_KIND_OF_ATTRIBUTE), paths)
    marks: dict[str, dict[Kind, bool]] = {}
    for path, name, value in zip(fields[::3], fields[1::3], fields[2::3], strict=True):
        if value != "unspecified":
            marks.setdefault(path, {})[_KIND_OF_ATTRIBUTE[name]] = value not in ("unset", "false")
    return marks
