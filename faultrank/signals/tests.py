"""Which test files name a definition. That says where to look, not whether the code is tested."""

import numpy as np

from faultrank.workspace.left_out import read_tests
from faultrank.workspace.revision import Revision
from faultrank.workspace.workspace import Workspace
from faultrank_extractor import DEFAULT_LANGUAGES, ROLE_BITS, ints, symbols_of


class Suite:
    """The names in the code of the C++ and Python files that were left out as tests."""

    def __init__(self, workspace: Workspace, revision: Revision) -> None:
        tests = read_tests(revision, DEFAULT_LANGUAGES, workspace.reader)
        self._paths = [file.path for file in tests]
        entries = np.frombuffer(b"".join([file.facts.vocabulary for file in tests]), np.int64)
        self._symbols = entries >> ROLE_BITS
        self._ends = np.cumsum(ints([len(f.facts.vocabulary) // entries.itemsize for f in tests]))

    def naming(self, word: str) -> list[str]:
        """The files that have the word, those in which most tests use it first."""
        (symbol,) = symbols_of([word])
        files = self._ends.searchsorted(np.flatnonzero(self._symbols == symbol), side="right")
        uses = np.bincount(files, minlength=len(self._paths))
        return [self._paths[at] for at in np.argsort(-uses, kind="stable") if uses[at]]
