"""Read the preprocessor lines: includes, namespace macros, and which branches count.

No macro is expanded and no condition is evaluated, so that facts depend on one file alone.
"""

import re
from bisect import bisect_right

import numpy as np
from msgspec import Struct

from faultrank_extractor.languages.cpp.macros import ATTRIBUTE
from faultrank_extractor.languages.cpp.scanner import Scan
from faultrank_extractor.languages.cpp.syntax import count_decisions
from faultrank_extractor.model.arrays import Flags, covered, ints, lie_within
from faultrank_extractor.model.facts import FileFacts
from faultrank_extractor.model.limits import MAX_NESTING, LimitError
from faultrank_extractor.tokens.stream import Tokens

_DIRECTIVE = re.compile(
    rb"""\#[ \t]*(?: (?:include|import)(?:_next)? [ \t]* ["<] (?P<include> [^">]+ )
      | (?P<if> if(?:n?def)? )\b | (?P<else> el(?:se|if(?:n?def)?) )\b | (?P<endif> endif )\b
      | define [ \t]+ (?P<define> \w+ ) )""",
    re.VERBOSE,
)
_NEVER = re.compile(rb"[\s(]*(?:0|false)[\s)]*(?:$|&&[^|]*$)")
_ALWAYS = re.compile(rb"[\s(]*(?:1|true)[\s)]*$")
# The only macro bodies that linking needs: those that open or close a block, or are a name.
_NAMESPACE_MACRO = re.compile(
    rb"""(?:\([\w\s,]*\))? [\s\\]++ (?: [^;]{0,400} \bnamespace\b .{0,400} | \} [^{]{0,400}
      | (?: export | extern \s* "C\+*" ) [\s\\]* \{ \s*
      | (?: %(attribute)s [\s\\]* )? [A-Za-z_][\w:\s\\]{0,200}
        (?: < [^;{}]{0,400} > \s* | (?<=\s) %(attribute)s \s* )? )"""
    % {b"attribute": ATTRIBUTE.encode()},
    re.VERBOSE | re.DOTALL,
)

Range = tuple[int, int]


class _Conditional(Struct):
    opened: int  # where the branch being read began
    is_dead: bool
    is_settled: bool  # an earlier or the present branch is always taken
    is_guard: bool = False
    live: list[Range] = []


class Preprocessor:
    """Ranges here are of offsets into the batch's text."""

    def __init__(self, tokens: Tokens, scan: Scan) -> None:
        self._tokens = tokens
        self._kept = np.ones(len(tokens), dtype=np.bool_)
        self._dead: list[Range] = []
        self._closed: list[Range] = []  # the file's conditionals so far, by their first branches
        # Where the innermost branch changes, and to which; None is no branch.
        self._changes: list[int] = []
        self._branches: list[int | None] = []
        self._branch_ends: dict[int, int] = {}
        for (facts, start, stop), lines in zip(tokens.batch.files(), scan.directives, strict=True):
            self._read_file(facts, lines, start, stop)

        self._dead.sort()
        dead = ints(self._dead).reshape(-1, 2).T
        self.tokens = tokens if self._kept.all() else tokens.only(self._kept)
        self.code_lines = self._code_lines(scan, dead[0], dead[1])
        unclosed = ints(scan.unclosed)
        for offset in unclosed[~lie_within(unclosed, *dead)].tolist():
            what = "comment" if tokens.batch.text[offset] == ord("/") else "string"
            tokens.batch.report(offset, f"unclosed {what}")

    def has_branches(self, start: int, stop: int) -> bool:
        """Whether a stretch has several. One alone makes two changes: into it, and out again."""
        return bisect_right(self._changes, stop) - bisect_right(self._changes, start) > 2

    def branch_at(self, offset: int) -> Range | None:
        """The innermost conditional branch around an offset. An include guard is none."""
        change = bisect_right(self._changes, offset)
        opened = self._branches[change - 1] if change else None
        return None if opened is None else (opened, self._branch_ends[opened])

    def _code_lines(self, scan: Scan, *dead: np.ndarray) -> Flags:
        tokens, batch = self._tokens, self._tokens.batch
        directives = ints([offset for file in scan.directives for offset in file]).reshape(-1, 2)
        directives = directives[~lie_within(directives[:, 0], *dead)]
        starts, ends = tokens.start, tokens.end
        if self._dead:
            first, stop = np.searchsorted(starts, dead)
            live = ~covered(first, stop, len(tokens))
            starts, ends = starts[live], ends[live]
        return batch.lines_touched(starts, ends) | batch.lines_touched(*directives.T)

    def _read_file(
        self, facts: FileFacts, lines: list[int], file_start: int, file_stop: int
    ) -> None:
        text = self._tokens.batch.text
        stack: list[_Conditional] = []
        self._closed.clear()
        for number, (start, end) in enumerate(zip(lines[::2], lines[1::2], strict=True)):
            match = _DIRECTIVE.match(text, start, end)
            keyword = match and match.lastgroup
            if not match or (keyword in ("else", "endif") and not stack):
                continue
            if keyword == "if":
                self._open(stack, text[match.end() : end], end)
                stack[-1].is_guard = number == 0 and _is_guard(text, match, lines)
                self._note_branch(stack, end)
            elif keyword == "else":
                self._next_branch(stack[-1], text[match.end() : end], start, end)
                self._note_branch(stack, end)
            elif keyword == "endif":
                self._close(stack, start)
            elif not (stack and stack[-1].is_dead):
                _record(facts, match, end)
        while stack:
            self._close(stack, file_stop)
        if len(self._closed) > 1:
            self._drop_surplus_openers((file_start, file_stop))

    def _open(self, stack: list[_Conditional], condition: bytes, at: int) -> None:
        if len(stack) == MAX_NESTING:
            raise LimitError(f"#if nests more than {MAX_NESTING} deep")
        outer_is_dead = bool(stack) and stack[-1].is_dead
        is_dead = outer_is_dead or bool(_NEVER.match(condition))
        stack.append(_Conditional(at, is_dead, outer_is_dead or bool(_ALWAYS.match(condition))))

    def _next_branch(self, open_if: _Conditional, condition: bytes, start: int, end: int) -> None:
        self._end_branch(open_if, start)
        open_if.opened = end
        open_if.is_dead = open_if.is_settled or bool(_NEVER.match(condition))
        open_if.is_settled |= bool(_ALWAYS.match(condition))

    def _close(self, stack: list[_Conditional], at: int) -> None:
        closed = stack.pop()
        self._end_branch(closed, at)
        if not closed.is_guard:
            self._note_branch(stack, at)
            self._closed += closed.live[:1]
        if len(closed.live) > 1 and not all(map(self._stands_alone, closed.live)):
            self._keep_fullest([branch for branch in closed.live if self._shape(branch)])

    def _keep_fullest(self, branches: list[Range]) -> None:
        """Only one that leaves the same brackets open can take the place of the first."""
        shapes = list(map(self._shape, branches))
        fitting = [shape for shape in shapes if _left_open(shape) == _left_open(shapes[0])]
        fullest = max(fitting, key=lambda shape: (count_decisions(shape), shape.count(b";")))
        del branches[shapes.index(fullest)]
        for branch in branches:
            self._kept[self._slice(branch)] = False

    def _drop_surplus_openers(self, file: Range) -> None:
        """Separate conditionals are alternatives too, if each opens a block that closes once."""
        surplus, before = self._blocks_opened(file), 0
        for branch in self._closed:
            if not surplus:
                return
            opened = self._blocks_opened(branch)
            if opened == before and 0 < opened / surplus <= 1:
                self._kept[self._slice(branch)] = False
                surplus -= opened
            before = opened or before

    def _blocks_opened(self, stretch: Range) -> int:
        shape = self._shape(stretch)
        return shape.count(b"{") - shape.count(b"}")

    def _end_branch(self, open_if: _Conditional, at: int) -> None:
        branch = open_if.opened, at
        self._branch_ends[open_if.opened] = at
        if open_if.is_dead:
            self._dead.append(branch)
            self._kept[self._slice(branch)] = False
        else:
            open_if.live.append(branch)

    def _note_branch(self, stack: list[_Conditional], at: int) -> None:
        opened = stack[-1].opened if stack and not stack[-1].is_guard else None
        if opened != (self._branches[-1] if self._branches else None):
            self._changes.append(at)
            self._branches.append(opened)

    def _slice(self, branch: Range) -> slice:
        return slice(*self._tokens.start.searchsorted(branch))

    def _shape(self, branch: Range) -> bytes:
        part = self._slice(branch)
        return self._tokens.kinds[part][self._kept[part]].tobytes()

    def _stands_alone(self, branch: Range) -> bool:
        """Whether a branch holds whole statements, so that the next can simply follow it."""
        shape = self._shape(branch)
        if not shape:
            return True
        before = self._tokens.shape[self._slice(branch).start - 1]
        depth = np.cumsum(np.frombuffer(shape.translate(_DEPTH_CHANGES), np.int8))
        whole = before in b"$;{}:)M" and _WHOLE_ENDING.search(shape[-200:]) is not None
        return whole and depth[-1] == 0 and depth.min() >= 0


_DEPTH_CHANGES = bytes(1 if b in b"([{" else 255 if b in b")]}" else 0 for b in range(256))
# A statement's end, a label, or macro calls on their own.
_WHOLE_ENDING = re.compile(rb"[;}](?:M|[nM]\([^;{}]*\))*\Z|[Pp]:\Z")


def _left_open(shape: bytes) -> list[int]:
    return [shape.count(opener) - shape.count(closer) for opener, closer in (b"{}", b"()", b"[]")]


def _is_guard(text: bytes, opening: re.Match[bytes], lines: list[int]) -> bool:
    following = _DIRECTIVE.match(text, lines[2]) if len(lines) > 2 else None
    name = following and following["define"]
    return bool(name and name in text[opening.end() : lines[1]])


def _record(facts: FileFacts, directive: re.Match[bytes], end: int) -> None:
    if directive.lastgroup == "include":
        facts.imports.append(directive["include"].decode())
        return
    name = directive["define"].decode()
    if directive.string.startswith(b"(", directive.end()) and not name.isupper():
        facts.function_macros.append(name)
    if body := _NAMESPACE_MACRO.fullmatch(directive.string, directive.end(), end):
        text = body[0].decode()
        if name not in facts.macros or ("{" in text and "{" not in facts.macros[name]):
            facts.macros[name] = text
