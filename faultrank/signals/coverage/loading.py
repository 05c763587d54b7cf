"""Reports, matched to a revision's files and merged."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from faultrank.signals.coverage.fit import lists_whole_blocks, statements, strays_of
from faultrank.signals.coverage.formats import read_report
from faultrank.signals.coverage.lines import Coverage, FileCoverage
from faultrank.signals.coverage.paths import Tree, readings_of
from faultrank.wording import counted, listed
from faultrank.workspace.notices import Notice
from faultrank.workspace.revision import Revision
from faultrank.workspace.settings import SavedPath
from faultrank_extractor import SourceFile, ints, row_path

# Past these, the files that seem to fit are too likely to have changed as well.
_MOST_EDITED_SHARE = 1 / 3
_FEW_EDITED = 3
_NOTHING = FileCoverage(ints([]), ints([]))


@dataclass
class _Claim:
    """What one report says under one path."""

    path: str
    roots: tuple[str, ...]
    lines: FileCoverage = _NOTHING


def load_coverage(files: Sequence[str | Path], revision: Revision) -> Coverage:
    """A line ran if it did in any report. One that is not of this source gets a notice."""
    project, known, notes = revision.project, dict[str, FileCoverage](), list[str]()
    if not files:
        return Coverage(project, known, [])
    tree = Tree(row_path(entry.path) for entry in revision.snapshot.entries)
    sources = {file.path: file for file in project.files}
    for name in dict.fromkeys(files):
        file = Path(name).expanduser()
        if isinstance(name, SavedPath) and not file.exists():  # as in a fresh clone
            notes.append(f"No coverage from {file}: the settings name it, but it is not there.")
            continue
        matched, remarks = _match(str(name), _claims(file, tree), tree, sources, revision.label)
        notes += remarks
        for path, lines in matched:
            executable = statements(lines.executable, sources[path])
            kept = FileCoverage(executable, np.intersect1d(executable, lines.ran))
            known[path] = _merged(known.get(path, _NOTHING), kept)
    if known:
        total, ran = (sum(map(len, column)) for column in zip(*known.values(), strict=True))
        of = f"{len(known):,} of {counted(len(sources), 'file')}"
        notes.insert(0, f"Coverage is known for {of}: tests run {ran:,} of {total:,} lines.")
    return Coverage(project, known, list(map(Notice, notes)))


def _claims(file: Path, tree: Tree) -> list[_Claim]:
    claims: dict[tuple[str, tuple[str, ...]], _Claim] = {}
    for entry in read_report(file):
        claim = claims.setdefault((entry.path, entry.roots), _Claim(entry.path, entry.roots))
        if tree.has_namesake(entry.path):
            ran = [line for line, has_run in entry.ran.items() if has_run]
            claim.lines = _merged(claim.lines, FileCoverage(ints(list(entry.ran)), ints(ran)))
    return list(claims.values())


def _merged(one: FileCoverage, other: FileCoverage) -> FileCoverage:
    return FileCoverage(*map(np.union1d, one, other))


def _match(
    report: str, claims: list[_Claim], tree: Tree, sources: dict[str, SourceFile], label: str
) -> tuple[list[tuple[str, FileCoverage]], list[str]]:
    """Our paths with their lines, and what to say of the rest."""
    candidates = tree.candidates([readings_of(claim.path, claim.roots) for claim in claims])
    strays = [
        {
            path: strays_of(claim.lines.executable, sources[path])
            for path in paths
            if path in sources
        }
        for claim, paths in zip(claims, candidates, strict=True)
    ]
    if not any(strays):
        return [], [_matches_nothing(report, claims, any(candidates))]
    whole_blocks = lists_whole_blocks(one for of in strays if len(of) == 1 for one in of.values())
    matched, edited, unclear = [], set(), []
    for claim, paths, of in zip(claims, candidates, strays, strict=True):
        fitting = [p for p in paths if p not in of or not of[p].refute(whole_blocks)]
        fitting = [path for path in fitting if claim.path.endswith(path)] or fitting
        if len(fitting) == 1:
            matched += [(path, claim.lines) for path in fitting if path in sources]
        elif len(paths) == 1:
            edited.update(paths)
        elif of and len(claim.lines.executable):
            unclear.append(claim.path)
    fit = {path for path, lines in matched if len(lines.executable)}
    edited -= fit
    judged, names = len(edited) + len(fit), listed(sorted(edited), 3)
    if len(edited) > max(_FEW_EDITED, _MOST_EDITED_SHARE * judged) or (edited and not fit):
        other = "revision" if 2 * judged > len(claims) else "project or revision"
        return [], [
            f"No coverage from {report}: it is of another {other} than {label}, as its lines do "
            f"not fit {len(edited):,} of {counted(judged, 'file')} ({names}). Run the tests again."
        ]
    notes = []
    if edited:
        count = counted(len(edited), "file")
        notes.append(f"No coverage for {count} that changed since {report} was made: {names}.")
    if unclear:
        names = listed(unclear, 3)
        notes.append(f"Cannot tell which of several namesakes {report} means by {names}.")
    return matched, notes


def _matches_nothing(report: str, claims: list[_Claim], has_ours: bool) -> str:
    names = listed([claim.path for claim in claims], 2)
    if has_ours:
        return (
            f"No coverage from {report}: its files ({names}) are left out: see `faultrank files`."
        )
    cause = f"none of its files ({names}) is in this project" if claims else "it names no files"
    return f"No coverage from {report}: {cause}."
