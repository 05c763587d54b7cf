"""Python's logical lines, statements and indented blocks."""

import numpy as np

from faultrank_extractor.languages.python.scanner import Scan
from faultrank_extractor.model.arrays import Flags, Ints, are_among, covered, distinct, ints
from faultrank_extractor.model.limits import MAX_NESTING, LimitError
from faultrank_extractor.model.vocabulary import symbols_of
from faultrank_extractor.tokens.brackets import OPENERS
from faultrank_extractor.tokens.stream import EDGE, STRING, Tokens

_MATCH, _CASE = symbols_of(["match", "case"])


class Layout:
    def __init__(self, tokens: Tokens, partner: Ints, scan: Scan) -> None:
        self._tokens = tokens
        self.openers = tokens.where(OPENERS)
        self.bracketed = covered(self.openers + 1, partner[self.openers] + 1, len(tokens))
        # Lines of the text that begin inside an f-string, where there may be no token.
        line_starts = tokens.batch.line_starts
        first, stop = np.searchsorted(line_starts, ints(scan.formatted)).reshape(-1, 2).T
        self.formatted_lines = covered(first, stop, len(line_starts))
        joined = self.formatted_lines.copy()
        joined[np.searchsorted(line_starts, ints(scan.joined))] = True
        # Tokens: the first of each logical line. The edges of files count as unindented lines.
        self.lines, self.indents = self._logical_lines(joined, scan.margins)
        self.line_lasts = np.append(self.lines[1:], len(tokens)) - 1
        self.cases = self._cases()

        starts_block = tokens.at(self.lines, "cdaifwxb")
        starts_block[self.cases] = starts_block[self.matches] = True
        self.headers = np.flatnonzero(starts_block)  # lines
        colons = self._colons(self.headers)
        self.pattern_ends = self._pattern_ends(colons[np.searchsorted(self.headers, self.cases)])
        self.starts_statement = np.zeros(len(tokens), dtype=np.bool_)
        self.starts_statement[self.lines] = True
        self.starts_statement[np.concatenate([colons, self.outside_where(";")]) + 1] = True
        starts = np.flatnonzero(self.starts_statement)
        self.statements = starts[~tokens.at(starts, EDGE)]
        self.statement_lasts = np.append(starts[1:], len(tokens))[~tokens.at(starts, EDGE)] - 1

    def outside_where(self, kinds: str) -> Ints:
        """The tokens of these kinds that are in no bracket."""
        found = self._tokens.where(kinds)
        return found[~self.bracketed[found]]

    def statement_of(self, positions: Ints) -> Ints:
        return np.searchsorted(self.statements, positions, side="right") - 1

    def docstrings(self) -> Flags:
        """Which statements are nothing but strings."""
        found = self._tokens.at(self.statements, STRING)
        for statement in np.flatnonzero(found & (self.statement_lasts > self.statements)).tolist():
            shape = self._tokens.shape[
                self.statements[statement] : self.statement_lasts[statement] + 1
            ]
            found[statement] = not shape.strip(b'";')
        return found

    def block_lasts(self, lines: Ints) -> Ints:
        """The last token of the block that each of these lines heads."""
        lasts = np.zeros(len(lines), dtype=np.int64)
        indents = self.indents[lines]
        levels = distinct(indents)
        if len(levels) > MAX_NESTING:
            raise LimitError(f"more than {MAX_NESTING} levels of indentation")
        for level in levels.tolist():
            heads, no_deeper = indents == level, np.flatnonzero(self.indents <= level)
            following = no_deeper[np.searchsorted(no_deeper, lines[heads], side="right")]
            lasts[heads] = self.lines[following] - 1
        return lasts

    def _logical_lines(self, joined: Flags, margins: dict[int, bytes]) -> tuple[Ints, Ints]:
        tokens, batch = self._tokens, self._tokens.batch
        first = np.searchsorted(tokens.start, batch.line_starts)
        is_last_to_reach = np.diff(first, append=len(tokens)) > 0
        first, line_start = first[is_last_to_reach], batch.line_starts[is_last_to_reach]
        at_edge = tokens.at(first - 1, EDGE) | tokens.at(first, EDGE)
        continued = self.bracketed[first] | joined[is_last_to_reach] & ~at_edge
        continued |= tokens.end[first - 1] > line_start
        first, line_start = first[~continued], line_start[~continued]

        indents = tokens.start[first] - line_start
        # A string's prefix lies before its token, and a tab reaches the next multiple of eight.
        irregular = batch.bytes[tokens.start[first] - 1] != ord(" ")
        if b"\t" in batch.text or b"\f" in batch.text:
            odd = np.flatnonzero((batch.bytes == ord("\t")) | (batch.bytes == ord("\f")))
            irregular |= np.searchsorted(odd, line_start) < np.searchsorted(
                odd, tokens.start[first]
            )
        irregular &= indents > 0
        if margins:
            irregular |= are_among(line_start, ints(list(margins)))
        for line in np.flatnonzero(irregular).tolist():
            start = line_start[line]
            margin = margins.get(start) or batch.text[start : start + indents[line]]
            indents[line] = len(margin.rstrip(b"rbuftRBUFT").rpartition(b"\f")[2].expandtabs())
        return first, indents

    def _cases(self) -> Ints:
        """`match` and `case` are keywords only where they head a block, so find those lines."""
        tokens = self._tokens
        words = tokens.symbol[self.lines]
        self.matches = np.flatnonzero((words == _MATCH) & tokens.at(self.line_lasts, ":"))
        is_case = np.zeros(len(self.lines), dtype=np.bool_)
        stops = np.searchsorted(self.lines, self.block_lasts(self.matches), side="right")
        for match, stop in zip(self.matches.tolist(), stops.tolist(), strict=True):
            is_case[match + 1 : stop] |= self.indents[match + 1 : stop] == self.indents[match + 1]
        return np.flatnonzero(is_case & (words == _CASE))

    def _pattern_ends(self, colons: Ints) -> Ints:
        """The token after each case's pattern: its guard's `if`, or its colon."""
        if not len(colons):
            return colons
        ifs = np.append(self.outside_where("i"), len(self._tokens))
        ends: Ints = np.minimum(ifs[np.searchsorted(ifs, self.lines[self.cases])], colons)
        return ends

    def _colons(self, headers: Ints) -> Ints:
        """The colon that ends each header, or its line's last token."""
        colons = np.append(self.outside_where(":"), len(self._tokens))
        first = colons[np.searchsorted(colons, self.lines[headers])]
        lasts = self.line_lasts[headers]
        found: Ints = np.where(self._tokens.at(lasts, ":"), lasts, np.minimum(first, lasts))
        return found
