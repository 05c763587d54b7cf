"""Source bytes in, facts out: the work that is spread over processes and cached."""

from bisect import bisect_left
from collections.abc import Callable
from itertools import accumulate
from typing import TypeVar

from msgspec import Struct

from faultrank_extractor.model.facts import FileFacts, encode
from faultrank_extractor.model.limits import MAX_FILE_BYTES, NOT_TEXT, TOO_LARGE, LimitError
from faultrank_extractor.tokens.batch import Batch
from faultrank_extractor.tokens.comments import read_comments
from faultrank_extractor.tokens.counting import measure
from faultrank_extractor.tokens.structure import Structure

Result = TypeVar("Result")


class FrontEnd(Struct, frozen=True):
    """A language supplies these two steps. All counting is shared."""

    decode: Callable[[bytes], str]
    find_structure: Callable[[Batch], Structure]

    def read_batch(self, dialect: str, sources: list[bytes]) -> list[bytes]:
        return list(map(encode, self.read(sources)))

    def read(self, sources: list[bytes]) -> list[FileFacts]:
        return self.apply(facts_of, lambda problem: FileFacts(problem=problem), sources)

    def apply(
        self,
        work: Callable[[Structure], list[Result]],
        failure: Callable[[str], Result],
        sources: list[bytes],
    ) -> list[Result]:
        """What `work` makes of each source, or `failure` of the reason why it cannot be read."""
        try:
            return work(self._structure_of(sources)) if sources else []
        except (LimitError, UnicodeError) as error:
            if len(sources) == 1:
                return [failure(str(error))]
        # Halve the batch, by size, until the file that cannot be read stands alone.
        ends = list(accumulate(map(len, sources)))
        half = max(bisect_left(ends, ends[-1] / 2), 1)
        return self.apply(work, failure, sources[:half]) + self.apply(work, failure, sources[half:])

    def _structure_of(self, sources: list[bytes]) -> Structure:
        if max(map(len, sources)) > MAX_FILE_BYTES:
            raise LimitError(TOO_LARGE)
        texts = list(map(self._as_utf8, sources))
        if any(b"\0" in text for text in texts):
            raise UnicodeError(NOT_TEXT)
        return self.find_structure(Batch(texts))

    def _as_utf8(self, source: bytes) -> bytes:
        try:
            return self.decode(source).encode()
        except (SyntaxError, LookupError, UnicodeError) as error:  # a wrong or absent coding line
            raise UnicodeError(f"{error}: save it as UTF-8") from error


def facts_of(structure: Structure) -> list[FileFacts]:
    measure(structure)
    read_comments(structure)
    return structure.tokens.batch.facts
