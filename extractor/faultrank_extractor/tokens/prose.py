"""How statements read: where their paragraphs begin, and which of them are about one thing."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from faultrank_extractor.tokens.outliner import NOTHING, Effect, Names, Statement
from faultrank_extractor.tokens.structure import Structure

_SHARED_WORDS = 0.5  # of the smaller thought's, from which two are about the same thing
_CONDITIONAL = re.compile(rb"[ \t]*#[ \t]*(if|el|endif)")


class Page:
    """The lines of one file, numbered from 1, and where its tokens stand on them."""

    def __init__(self, structure: Structure) -> None:
        self.tokens = tokens = structure.tokens
        self.line: list[int] = (tokens.batch.line_of(tokens.start) + 1).tolist()
        self.last_line: list[int] = (tokens.batch.line_of(tokens.end - 1) + 1).tolist()
        self._text = tokens.batch.text.split(b"\n")
        self._code_before: list[int] = np.cumsum([0, 0, *structure.code_lines]).tolist()

    def sloc(self, first_line: int, last_line: int) -> int:
        return self._code_before[last_line + 1] - self._code_before[first_line]

    def lines_down_to(self, token: int) -> int:
        """From the token before it."""
        return self.line[token] - self.last_line[token - 1]

    def has_blank_above(self, token: int) -> bool:
        gap = self._text[self.last_line[token - 1] + 1 : self.line[token]]
        return not all(map(bytes.strip, gap))

    def top_of(self, token: int) -> int:
        """Its line, or the first of the comment just above it."""
        line, above = self.line[token] - 1, self.last_line[token - 1]
        while line > above and self._text[line].strip() and not self.sloc(line, line):
            line -= 1
        return line + 1

    def stands_alone(self, top: int, last: int) -> bool:
        """Whether nothing follows a token on its line, and no `#if` reaches past it or the top."""
        if not self.lines_down_to(last + 1) and self.tokens.shape[last + 1] != ord("$"):
            return False
        depth = 0
        for line in self._text[top : self.last_line[last] + 1]:
            if found := _CONDITIONAL.match(line):
                if found[1] != b"if" and not depth:
                    return False
                depth += (found[1] == b"if") - (found[1] == b"endif")
        return not depth


@dataclass(frozen=True)
class _Thought:
    """Statements up to a gap, a comment, a label or the end of a block."""

    words: Names = NOTHING
    repeated: Names = NOTHING  # the calls that it is mostly a list of
    reads: Names = NOTHING

    def is_like(self, other: "_Thought", given: Names) -> bool:
        """The variables that both are given are in most of a function, so they say nothing."""
        ours, theirs = self.words - given, other.words - given
        enough = max(_SHARED_WORDS * min(len(ours), len(theirs)), 2)
        return len(ours & theirs) >= enough or not self.repeated.isdisjoint(other.repeated)


class Run(NamedTuple):
    stop: int  # the statement after its last
    effect: Effect
    blocks: int
    paragraphs: int
    is_one_topic: bool
    cuts_a_list: bool  # of like things, where one place is as good as any other


class Prose:
    """Neighbouring statements."""

    def __init__(self, page: Page, statements: list[Statement]) -> None:
        self._page, self._statements = page, statements
        self._starts = [0] + [
            at
            for at, (before, statement) in enumerate(pairwise(statements), 1)
            if before.is_label or before.suites or page.lines_down_to(statement.first) > 1
        ]
        self._thoughts = {
            start: self._thought(statements[start:stop])
            for start, stop in pairwise([*self._starts, len(statements)])
        }

    def is_break(self, at: int) -> bool:
        """Whether a paragraph begins or ends above a statement."""
        if at in (0, len(self._statements)) or self._statements[at - 1].is_label:
            return True
        statement = self._statements[at]
        return statement.effect.ending == "break" or self._page.has_blank_above(statement.first)

    def is_joint(self, at: int) -> bool:
        """Whether a cut above a statement falls anywhere but amid plain statements."""
        around = self._statements[at - 1 : at + 1]
        return self.is_break(at) or any(one.suites or one.effect.ending for one in around)

    def runs(self, start: int, given: Names) -> Iterator[Run]:
        """Ever longer ones from a statement, up to the next label."""
        statements, thoughts = self._statements, self._thoughts
        above = (
            thoughts[self._starts[bisect_left(self._starts, start) - 1]] if start else _Thought()
        )
        said = thoughts.get(start) or self._thought([statements[start]])
        effect, blocks, paragraphs, is_one_topic = Effect(), 0, 0, True
        for at in range(start, len(statements)):
            if statements[at].is_label:
                return
            if at > start and (new := thoughts.get(at)):
                is_fed = bool(new.reads & effect.writes - effect.reads)
                is_one_topic &= is_fed or new.is_like(said, given)
                said = _Thought(said.words | new.words, new.repeated or said.repeated)
            effect = effect.then(statements[at].effect)
            blocks += bool(statements[at].suites)
            paragraphs += at == start or self.is_break(at)
            goes_on = said.is_like(thoughts.get(at + 1, _Thought()), given)
            beside = statements[max(start - 1, 0) : start] + statements[at + 1 : at + 2]
            cuts_a_list = (
                (paragraphs > 3 and goes_on)
                or (blocks > 1 and (goes_on or said.is_like(above, given)))
                or (blocks > 2 and any(one.suites for one in beside))
            )
            yield Run(at + 1, effect, blocks, paragraphs, is_one_topic, cuts_a_list)

    def _thought(self, statements: list[Statement]) -> _Thought:
        shape, word = self._page.tokens.shape, self._page.tokens.word
        names, calls = set[str](), Counter[str]()
        for statement in statements:
            own = [at for at in range(statement.first, statement.last + 1) if shape[at] in b"nM"]
            names.update(map(word, own))
            calls.update({word(at) for at in own if shape[at + 1] == ord("(")})
        often = max(len(statements) // 2, 2)
        repeated = frozenset(name for name, count in calls.items() if count > often)
        effect = reduce(Effect.then, (statement.effect for statement in statements), Effect())
        return _Thought(frozenset(names) - {"self"}, repeated, effect.reads)
