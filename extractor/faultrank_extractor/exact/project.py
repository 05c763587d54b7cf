"""From a project read by tokens to one that has libclang's facts wherever there are any."""

from pathlib import Path

import numpy as np

from faultrank_extractor.exact.translation_units import read_exactly
from faultrank_extractor.git.process import row_path
from faultrank_extractor.languages.clang.facts import ExactFacts
from faultrank_extractor.languages.clang.linker import ExactLinker
from faultrank_extractor.languages.linker import Linker
from faultrank_extractor.model.arrays import ints
from faultrank_extractor.model.facts import FileFacts
from faultrank_extractor.project.assembly import Problem
from faultrank_extractor.project.levels import Table, extended
from faultrank_extractor.project.rows import Project
from faultrank_extractor.running.reader import Reader
from faultrank_extractor.sources.snapshots import Snapshot


class Fallback(Problem):
    """A unit that libclang could not read."""

    def __str__(self) -> str:
        return f"{self.path}: fell back to tokens: {self.reason}"


def make_exact(
    project: Project, database: Path, snapshot: Snapshot, reader: Reader
) -> tuple[Project, list[Problem]]:
    """The snapshot must be of the working tree, which is what libclang reads."""
    files = project.files
    paths = [file.path for file in files if file.language == "cpp"]
    exact = read_exactly(database, snapshot, paths, reader)
    files = [file._replace(facts=exact.facts.get(file.path, file.facts)) for file in files]
    fallbacks: list[Problem] = [
        Fallback(row_path(path), why) for path, why in exact.failures.items()
    ]
    return ExactProject(files, snapshot.location.root.name, snapshot), fallbacks


class ExactProject(Project):
    """Its tables end with a column that says which engine read each row."""

    def _linker_type(self, language: str) -> type[Linker]:
        return ExactLinker if language == "cpp" else super()._linker_type(language)

    def table(self, level: str) -> Table:
        engines = np.full(len(self.units), FileFacts().engine, dtype=object)
        for top, file in zip(self.units.tops, self.files, strict=True):
            if isinstance(file.facts, ExactFacts):
                engines[top + ints([0, *file.facts.exact_units])] = file.facts.engine
        return extended(super().table(level), {"engine": engines[self.unit_of_row(level)]})
