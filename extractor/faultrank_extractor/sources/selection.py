"""Which files of a snapshot are read, and why each of the others is not."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from msgspec import Struct

from faultrank_extractor.errors import InputError
from faultrank_extractor.git.trees import Entry
from faultrank_extractor.languages.catalogue import DEFAULT_LANGUAGES
from faultrank_extractor.sources.conventions import (
    Conventions,
    Kind,
    Reason,
    Reasons,
    bundled_libraries,
)
from faultrank_extractor.sources.evidence import Evidence
from faultrank_extractor.sources.location import Location
from faultrank_extractor.sources.recognition import languages_of, translations, unreadable_source
from faultrank_extractor.sources.snapshots import Snapshot

_KINDS_OF_ATTRIBUTE = {
    "linguist-vendored": (Kind.VENDORED,),
    "linguist-generated": (Kind.GENERATED, Kind.MIGRATION),
    "linguist-documentation": (Kind.DOCUMENTATION,),
}
_TRANSLATION = Reason(Kind.TRANSLATION, "Qt's XML, not TypeScript")


@dataclass(frozen=True)
class Rules:
    languages: Sequence[str]
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    default_excludes: bool = True


class Selection(Struct):
    languages: dict[Entry, str] = {}  # of each file to read
    left_out: dict[str, Reason] = {}  # by path
    admitted: dict[str, str] = {}  # why a path is read despite its name
    not_generated: set[str] = set()  # by attribute, whatever they say inside

    def is_generated(self, path: str, says_so: bool, rules: Rules) -> bool:
        """Whether a selected file is left out after all, for what its opening comment says."""
        return says_so and rules.default_excludes and path not in self.not_generated


def select(snapshot: Snapshot, rules: Rules, needed: Collection[str] | None = None) -> Selection:
    """Given the languages `needed`, it opens fewer files, and is complete only for those."""
    selection = Selection()
    sources = languages_of(snapshot, snapshot.entries, scripts=needed is None or "python" in needed)
    others = [entry for entry in snapshot.entries if entry not in sources]
    if needed is None or "typescript" in needed:
        for entry in translations(snapshot, sources):
            del sources[entry]
            selection.left_out[entry.path] = _TRANSLATION
    if needed is None:
        selection.left_out.update(unreadable_source(snapshot, others))
    reasons = Reasons()
    if rules.default_excludes:
        # Names, evidence, attributes, PATH: each overrules those before it.
        chosen = {e.path: name for e, name in sources.items() if name in rules.languages}
        reasons = _by_name_and_evidence(snapshot, sources, chosen, others, selection)
        _obey_attributes(snapshot, list(chosen), reasons, selection)
        for scope in filter(None, snapshot.location.scopes):
            below = {
                p: name for p, name in chosen.items() if snapshot.location.scope_of(p) == scope
            }
            _admit_named(scope, below, reasons, selection)
    by_pattern = pattern_reasons(rules, snapshot.location)
    for entry, language in sources.items():
        if language not in rules.languages:
            selection.left_out[entry.path] = Reason(
                Kind.OTHER_LANGUAGE, f"see --language {language}"
            )
        elif reason := by_pattern(entry.path) or reasons.get(entry.path):
            selection.left_out[entry.path] = reason
        else:
            selection.languages[entry] = language
    return selection


def _by_name_and_evidence(
    snapshot: Snapshot,
    sources: Mapping[Entry, str],
    chosen: dict[str, str],
    others: list[Entry],
    selection: Selection,
) -> Reasons:
    native = {e.path: e for e, language in sources.items() if language in DEFAULT_LANGUAGES}
    languages = chosen | {path: sources[e] for path, e in native.items() if path not in chosen}
    other_files = [entry.path for entry in others]
    by_name = reasons_by_name(languages, other_files)
    evidence = Evidence(snapshot, native, by_name)
    reasons = reasons_by_name(languages, other_files, evidence.own) if evidence.own else by_name
    for path, reason in by_name.items() if evidence.own else ():
        if reason and not reasons[path]:
            selection.admitted[path] = evidence.own[reason.folder or path]
    reasons.update({path: why for path, why in evidence.foreign.items() if not reasons[path]})
    return reasons


def _obey_attributes(
    snapshot: Snapshot, paths: list[str], reasons: Reasons, selection: Selection
) -> None:
    for path, name, value in snapshot.attributes(list(_KINDS_OF_ATTRIBUTE), paths):
        if value == "unspecified":
            continue
        kinds, reason = _KINDS_OF_ATTRIBUTE[name], reasons[path]
        if Kind.GENERATED in kinds:
            selection.not_generated.add(path)
        if value not in ("unset", "false"):
            reasons[path] = Reason(kinds[0], f".gitattributes sets {name}")
        elif reason and reason.kind in kinds:
            reasons[path], selection.admitted[path] = None, f".gitattributes unsets {name}"


def _admit_named(scope: str, below: dict[str, str], reasons: Reasons, selection: Selection) -> None:
    """Who names `tests` wants its tests read, but not the library that is vendored in it."""
    named = Counter(reason and reason.kind for reason in map(reasons.get, below))
    if scope in below or named.keys() <= {Kind.GENERATED, Kind.MIGRATION}:
        selection.not_generated.update(below)
    if named and None not in named:
        inside = {path[len(scope) + 1 :]: language for path, language in below.items()}
        own_kind, inner = named.most_common(1)[0][0], reasons_by_name(inside)
        for path, reason in zip(below, map(inner.get, inside), strict=True):
            reasons[path] = None if reason and reason.kind is own_kind else reason
            selection.admitted[path] = f"{scope} was given as PATH"


def reasons_by_name(
    sources: Mapping[str, str], other_files: Sequence[str] = (), own: Collection[str] = ()
) -> Reasons:
    """For each path, given its language. The names of the `own` folders and files do not count."""
    native = [path for path, language in sources.items() if language in DEFAULT_LANGUAGES]
    reasons = dict(zip(native, map(Conventions(native, own).reason, native), strict=True))
    if rest := [path for path in sources if path not in reasons]:
        from faultrank_extractor.sources.ecosystems import Ecosystems

        reasons.update(zip(rest, map(Ecosystems(list(sources)).reason, rest), strict=True))
    for library, licence in bundled_libraries(other_files, sources).items():
        inside = (path for path in sources if path.startswith(library))
        reasons |= dict.fromkeys(inside, Reason(Kind.VENDORED, f"it came with {licence}"))
    return reasons


def pattern_reasons(rules: Rules, location: Location) -> Callable[[str], Reason | None]:
    """What tells whether the user's own patterns leave a path out."""
    if not (rules.include or rules.exclude):
        return Reasons().get
    is_included, is_excluded = (_matcher(of, location) for of in (rules.include, rules.exclude))

    def reason(path: str) -> Reason | None:
        if rules.include and not is_included(path):
            return Reason(Kind.EXCLUDED, "no include pattern matches it")
        return Reason(Kind.EXCLUDED, "an exclude pattern matches it") if is_excluded(path) else None

    return reason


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
