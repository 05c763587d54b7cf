"""Which test files name a definition. That says where to look, not whether the code is tested."""

import numpy as np

from faultrank.workspace.revision import Revision
from faultrank.workspace.workspace import Workspace
from faultrank_extractor import (
    ROLE_BITS,
    Kind,
    have_classes,
    ints,
    language_of,
    row_path,
    symbols_of,
)


class Suite:
    """The names in the code of the C++ and Python files that were left out as tests."""

    def __init__(self, workspace: Workspace, revision: Revision) -> None:
        tests = revision.omitted.get(Kind.TEST, {})
        languages = {
            entry: language
            for entry in revision.snapshot.entries
            if row_path(entry.path) in tests
            and (language := language_of(entry.path))
            and have_classes([language])
        }
        facts = workspace.reader.read(revision.snapshot, languages).values()
        self.paths = [row_path(entry.path) for entry in languages]
        entries = np.frombuffer(b"".join([one.vocabulary for one in facts]), np.int64)
        self._symbols = entries >> ROLE_BITS
        self._ends = np.cumsum(ints([len(one.vocabulary) // entries.itemsize for one in facts]))

    def naming(self, *words: str) -> list[str]:
        """The files that have all of the words, such as a class and its method.

        Those in which most tests use the last word come first.
        """
        has_all, uses = np.ones(len(self.paths), np.bool_), np.zeros(len(self.paths), np.int64)
        for symbol in symbols_of(words):
            files = self._ends.searchsorted(np.flatnonzero(self._symbols == symbol), side="right")
            uses = np.bincount(files, minlength=len(self.paths))
            has_all &= uses > 0
        return [self.paths[at] for at in np.argsort(-uses, kind="stable") if has_all[at]]
