"""Which languages to read when nobody has said."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from faultrank_extractor.git.trees import tracked_paths
from faultrank_extractor.languages.catalogue import DEFAULT_LANGUAGES, LANGUAGES, language_of
from faultrank_extractor.sources.location import Location
from faultrank_extractor.sources.selection import Rules, pattern_reasons, reasons_by_name, select
from faultrank_extractor.sources.snapshots import Snapshot

# With less C++ and Python than both of these, a project only has helpers in them.
_SMALLEST_SHARE = 0.1
_ENOUGH_FILES = 50
_PATHS_SAMPLED = 200
_SELDOM_THE_PRODUCT = "plsql"  # any `.sql` file


def usual_languages(
    location: Location, revision: str | None, rules: Rules, take: Callable[[], Snapshot]
) -> tuple[str, ...]:
    """C++ and Python, unless the product is written in something else.

    `take` gives the snapshot, which a repository seldom needs.
    """
    repository = location.repository
    if repository and (revision or not repository.is_bare):
        paths = tracked_paths(repository, revision and repository.commit(revision))
    else:
        paths = [entry.path for entry in take().entries]
    if _is_plainly_native(location, paths, rules):
        return DEFAULT_LANGUAGES
    snapshot = take()
    product = select(snapshot, replace(rules, languages=tuple(LANGUAGES))).languages
    files = Counter(product.values())
    shown = Counter(language for entry, language in product.items() if location.shows(entry.path))
    if shown and shown.keys().isdisjoint(DEFAULT_LANGUAGES):
        files = shown
    if len(files) > 1:
        del files[_SELDOM_THE_PRODUCT]
    if _suffices(sum(files[language] for language in DEFAULT_LANGUAGES), files.total()):
        return DEFAULT_LANGUAGES
    fewest = min(max(files.values()), _SMALLEST_SHARE * files.total())
    return tuple(
        name for name in LANGUAGES if files[name] >= (1 if name in DEFAULT_LANGUAGES else fewest)
    )


def _suffices(native_files: float, all_files: int) -> bool:
    return native_files >= min(_ENOUGH_FILES, _SMALLEST_SHARE * all_files)


def _is_plainly_native(location: Location, paths: list[str], rules: Rules) -> bool:
    """Nearly every run ends here, the commit hook's too, so this goes by a sample of names."""
    step = len(paths) // _PATHS_SAMPLED + 1
    if location.scopes and not any(
        language_of(path) in DEFAULT_LANGUAGES and location.shows(path) for path in paths
    ):
        return False
    sample = {path: language for path in paths[::step] if (language := language_of(path))}
    native = {path: name for path, name in sample.items() if name in DEFAULT_LANGUAGES}
    by_pattern = pattern_reasons(rules, location)
    product = sum(not (why or by_pattern(path)) for path, why in reasons_by_name(native).items())
    # The margin is for the sample's error, and for what only evidence leaves out.
    others = len(sample) - len(native)
    return product > 0 and _suffices(product * step / 3, (product + others) * step)
