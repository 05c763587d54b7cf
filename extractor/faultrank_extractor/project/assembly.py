"""From a snapshot to a linked project, with an account of what is not in it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from faultrank_extractor.git.process import row_path
from faultrank_extractor.model.arrays import Flags
from faultrank_extractor.model.facts import Cause, FileFacts
from faultrank_extractor.model.units import SourceFile
from faultrank_extractor.project.rows import Project
from faultrank_extractor.running.reader import Reader
from faultrank_extractor.sources.conventions import Kind, Reason
from faultrank_extractor.sources.selection import Rules, Selection, select
from faultrank_extractor.sources.snapshots import Snapshot


@dataclass(frozen=True)
class Problem:
    """A file that was not read, or not in full."""

    path: str
    reason: str
    is_partly_read: bool = False
    cause: Cause = Cause.CONTENT

    @property
    def lacks_object(self) -> bool:
        return self.cause is Cause.MISSING_OBJECT

    def __str__(self) -> str:
        return f"{self.path}: {'partly' if self.is_partly_read else 'not'} read: {self.reason}"


@dataclass(frozen=True)
class Extraction:
    project: Project  # it may have no files
    omitted: dict[Kind, dict[str, str]]  # the paths that were left out, each with the evidence
    admitted: dict[str, str]  # paths that their names would leave out, and why they were read
    problems: list[Problem]

    @property
    def left_out(self) -> Counter[Kind]:
        return Counter({kind: len(paths) for kind, paths in self.omitted.items()})

    @property
    def lacks_objects(self) -> bool:
        return any(problem.lacks_object for problem in self.problems)

    def doubtful(self, level: str) -> Flags:
        """The rows that lie in a file which was only partly read."""
        paths = {problem.path for problem in self.problems if problem.is_partly_read}
        return self.project.rows_in(paths.__contains__, level)


def extract(snapshot: Snapshot, rules: Rules, reader: Reader) -> Extraction:
    selection = select(snapshot, rules)
    facts = reader.read(snapshot, selection.languages).values()
    extraction = assemble(selection, facts, rules, snapshot.location.root.name)
    extraction.project.snapshot = snapshot
    extraction.problems[:0] = [
        Problem(row_path(p), why) for p, why in sorted(snapshot.problems.items())
    ]
    return extraction


def assemble(
    selection: Selection, all_facts: Iterable[FileFacts], rules: Rules, root_name: str
) -> Extraction:
    """The project made of the selected files, given their facts in the same order."""
    left_out = selection.left_out.copy()
    problems, files = [], []
    for entry, facts in zip(selection.languages, all_facts, strict=True):
        path = row_path(entry.path)
        if selection.is_generated(entry.path, facts.is_generated, rules):
            left_out[entry.path] = Reason(Kind.GENERATED, "its content says so")
            continue
        if facts.cause is Cause.LFS_POINTER:
            left_out[entry.path] = Reason(Kind.LFS_POINTER, facts.problem)
            continue
        if facts.problem:
            problems.append(Problem(path, facts.problem, bool(facts.counts), facts.cause))
        if facts.counts or not facts.problem:
            files.append(SourceFile(path, selection.languages[entry], facts))
    omitted: dict[Kind, dict[str, str]] = {}
    for path, reason in sorted(left_out.items()):
        omitted.setdefault(reason.kind, {})[row_path(path)] = row_path(reason.evidence)
    admitted = {row_path(path): row_path(why) for path, why in selection.admitted.items()}
    return Extraction(Project(files, root_name), omitted, admitted, problems)
