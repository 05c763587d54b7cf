"""Test a fix that came without one. Where coverage is not known, only names can be told."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from faultrank.features.plan.ground import GONE, Fate, Ground, Hindsight, Lead, Proposal, cited
from faultrank.features.plan.model import Action
from faultrank.signals.chronicle import Event
from faultrank.signals.own_history import OwnHistory
from faultrank.wording import listed
from faultrank_extractor import YEAR_SECONDS, Conventions, Flags, Kind, name_parts

_FEWEST_LINES = 3
_WITHOUT_COVERAGE = 0.6  # tests may run it without naming it


def leads(ground: Ground) -> Iterator[Lead]:
    if not (ground.knows_past and (own := ground.own("function"))):
        return
    history = own.history
    is_lately = history.times > history.time - YEAR_SECONDS
    is_telling = ground.is_narrow_fix & is_lately
    was_fixed = own.total(is_telling) > 0
    hope = _WITHOUT_COVERAGE * ground.heat("function") * was_fixed * (ground.functions["cc"] > 2)
    for row in ground.best(hope * ground.is_outermost):
        path = ground.functions["path"][row]
        if _is_public(ground, row) and not (ground.coverage and path in ground.coverage.files):
            yield Lead("test", path, hope[row], partial(_follow, ground, own, is_telling, row))


def _follow(ground: Ground, own: OwnHistory, is_telling: Flags, row: int) -> Proposal | None:
    writers, by_commit = own.history.writers(ground.spans.file.item(row)), defaultdict(list)
    for line in ground.code(row):
        if line in writers and is_telling[writers[line]]:
            by_commit[writers[line]].append(line)
    for at, lines in sorted(by_commit.items(), reverse=True):
        fix = own.chronicle.event(at)
        if len(lines) >= _FEWEST_LINES and not _came_with_tests(ground, fix):
            return _for_fix(ground, row, fix, lines)
    return None


def _is_public(ground: Ground, row: int) -> bool:
    """Whether a test could call it by name."""
    owner, word = ground.project.owner(row), ground.word(row)
    if owner is None:
        return ground.functions["language"][row] == "python" and not word.startswith("_")
    is_named = word.isidentifier() and not word.startswith("_")
    return is_named and word in ground.project.members.classes[owner].public_methods


def _came_with_tests(ground: Ground, fix: Event) -> bool:
    paths = [change.new.path for change in ground.changes(fix) if change.new]
    conventions, tests = Conventions(paths), ground.revision.omitted.get(Kind.TEST, {})
    return any(path in tests or conventions.kind(path) == Kind.TEST for path in paths)


def _for_fix(ground: Ground, row: int, fix: Event, lines: list[int]) -> Proposal | None:
    """None unless tests already name its class or module: the first test costs far more."""
    place, word, owner = ground.place(row), ground.word(row), ground.project.owner(row)
    around = place.path.rpartition("/")[2].partition(".")[0]
    if owner is not None:
        around = name_parts(ground.project.members.classes[owner].name)[-1]
    near = [path for path in ground.suite.naming(around) if _letters(around) in _letters(path)]
    if not near or ground.suite.naming(word):
        return None
    action = Action(
        "test",
        *(place.name, place.path, lines[0], lines[-1]),
        f"Add a test for the fix {fix.commit[:8]} to {ground.short_name(row)}",
        [
            f"the fix {cited(fix)} wrote {len(lines)} lines here, and changed no test file",
            f"no test file names {word}; {around} is named in {listed(near, 2)}",
            *ground.past(row),
        ],
        f"a test file names {word}",
    )
    worth = _WITHOUT_COVERAGE * ground.heat("function")[row]
    return Proposal(action, worth, "function", [row], partial(_check_named, row))


def _letters(name: str) -> str:
    return name.lower().replace("_", "")


def _check_named(old: int, later: Hindsight) -> Fate:
    if (row := later.row(old)) is None:
        return GONE
    naming = later.now.suite.naming(later.now.word(row))
    return ("done", f"it is named in {listed(naming, 2)}") if naming else ("open", "none names it")
