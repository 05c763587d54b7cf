"""Of the definitions that several preprocessor branches give of one thing, choose the fullest."""

import re
from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple

from faultrank_extractor.languages.cpp.preprocessor import Preprocessor, Range
from faultrank_extractor.languages.cpp.syntax import count_decisions
from faultrank_extractor.tokens.stream import Tokens

_NOT_SIGNATURE = re.compile(
    rb"""(?<=[tnM*&A>G]) n M? (?=[,)=[a])   # a parameter's name:  int size UNUSED,
       | = [^,)]*                           # its default value
       | \[\[ n \]\] | a \(\( n \)\)        # [[maybe_unused]]    __attribute__((unused))
       | (?<=\)) [^q] \Z                    # a last token that is not `const`""",
    re.VERBOSE,
)


class Definition(NamedTuple):
    first: int  # tokens
    last: int
    members: int  # a function is one
    bodies: int


class _Version(NamedTuple):
    """What one branch says of a thing: several definitions, if their signatures look alike."""

    branch_end: int
    definitions: list[Definition]


class Alternatives:
    """One file's definitions that stand in conditional branches."""

    def __init__(self, tokens: Tokens, preprocessor: Preprocessor, start: int, stop: int) -> None:
        self.exist = preprocessor.has_branches(start, stop)
        self.outdone: set[int] = set()  # the first token of each definition that does not count
        self._tokens, self._preprocessor = tokens, preprocessor
        self._versions: dict[Hashable, list[_Version]] = defaultdict(list)

    def branch_of(self, token: int) -> Range | None:
        return self._preprocessor.branch_at(self._tokens.start.item(token))

    def add(self, place: Hashable, first: int, last: int, definition: Definition) -> None:
        """Versions of one thing have the same place, and the same tokens from first to last."""
        branch = self.branch_of(first)
        assert branch
        symbols = self._tokens.symbol[first : last + 1].tolist()
        for match in reversed([*_NOT_SIGNATURE.finditer(self._tokens.shape[first : last + 1])]):
            del symbols[match.start() : match.end()]
        opened, closed = branch
        versions = self._versions[place, *symbols]
        if not versions or versions[-1].branch_end <= opened:
            versions.append(_Version(closed, []))
        versions[-1].definitions.append(definition)

    def choose(self) -> bool:
        """Fill in `outdone`, and tell whether there is any."""
        for versions in self._versions.values():
            if len(versions) > 1:
                versions.remove(max(versions, key=self._fullness))
                self.outdone.update(one.first for lost in versions for one in lost.definitions)
        return bool(self.outdone)

    def _fullness(self, version: _Version) -> tuple[int, ...]:
        """A method that is only declared has its body elsewhere, so it outweighs a stub."""
        definitions = version.definitions
        shape = b"".join(self._tokens.shape[one.first : one.last] for one in definitions)
        members = sum(one.members for one in definitions)
        bodies = sum(one.bodies for one in definitions)
        return count_decisions(shape), members, -bodies, len(shape)
