"""Notice a definition that another preprocessor branch has already given."""

import re
from collections.abc import Hashable

from faultrank_extractor.languages.cpp.preprocessor import Preprocessor
from faultrank_extractor.tokens.stream import Tokens

# Parameters' names and default values, and a last token that is not `const`.
_NOT_SIGNATURE = re.compile(rb"(?<=[tnM*&A>G])n(?=[,)=])|=[^,)]*|(?<=\))[^q]\Z")


class Alternatives:
    """One file's definitions that stand in conditional branches."""

    def __init__(self, tokens: Tokens, preprocessor: Preprocessor, start: int, stop: int) -> None:
        self.exist = preprocessor.has_branches(start, stop)
        self._tokens, self._preprocessor = tokens, preprocessor
        self._first_branch_end: dict[Hashable, int] = {}

    def repeats(self, place: Hashable, first: int, last: int) -> bool:
        """Whether a finished branch declared the same tokens, first to last, in the same place."""
        branch = self.exist and self._preprocessor.branch_at(self._tokens.start[first])
        if not branch:
            return False
        symbols = self._tokens.symbol[first : last + 1].tolist()
        for match in reversed([*_NOT_SIGNATURE.finditer(self._tokens.shape[first : last + 1])]):
            del symbols[match.start() : match.end()]
        opened, closed = branch
        return self._first_branch_end.setdefault((place, *symbols), closed) <= opened
