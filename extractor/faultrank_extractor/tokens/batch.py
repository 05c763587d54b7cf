"""Many files laid end to end, so that one array operation serves them all."""

import numpy as np

from faultrank_extractor.model.arrays import Flags, Ints, covered, ints
from faultrank_extractor.model.facts import FileFacts
from faultrank_extractor.model.limits import MAX_LINES, LimitError
from faultrank_extractor.model.vocabulary import PADDING


class Batch:
    """UTF-8 sources in one text. Each stands between two NULs, which become its edge tokens."""

    def __init__(self, sources: list[bytes]) -> None:
        sources = [s if not s or s.endswith(b"\n") else s + b"\n" for s in sources]
        self.text = b"\0\n" + b"\0\0\n".join(sources) + b"\0" + b" " * len(PADDING)
        self.bytes = np.frombuffer(self.text, dtype=np.uint8)
        sizes = ints([len(source) for source in sources])
        self.stops: Ints = np.cumsum(sizes + 3) - 1
        self.starts: Ints = self.stops - sizes
        self.line_starts: Ints = np.flatnonzero(self.bytes == ord("\n")) + 1
        if len(self.line_starts) > MAX_LINES + 1:
            raise LimitError(f"more than {MAX_LINES:,} lines")
        self.facts = [FileFacts() for _ in sources]

    def files(self) -> list[tuple[FileFacts, int, int]]:
        return list(zip(self.facts, self.starts.tolist(), self.stops.tolist(), strict=True))

    def overwrite(self, changes: dict[int, bytes]) -> None:
        """Put other bytes at some offsets. Lines still begin where they did."""
        if changes:
            text = bytearray(self.text)
            for offset, new in changes.items():
                text[offset : offset + len(new)] = new
            self.text = bytes(text)
            self.bytes = np.frombuffer(self.text, dtype=np.uint8)

    def texts(self, starts: Ints, ends: Ints) -> list[str]:
        text, spans = self.text, zip(starts.tolist(), ends.tolist(), strict=True)
        return [text[start:end].decode() for start, end in spans]

    def line_of(self, offsets: Ints) -> Ints:
        """The index into `line_starts` of the line that holds each offset."""
        return np.searchsorted(self.line_starts, offsets, side="right") - 1

    def blank_lines(self) -> Flags:
        starts = self.line_starts
        # Most lines are empty or end in ink. Only the others are looked at in full.
        stops = np.append(starts[1:], len(self.text) - 1)
        blank: Flags = self.bytes.take(stops - 2) <= ord(" ")
        unsure = np.flatnonzero(blank & (stops > starts + 1))
        edges = np.column_stack([starts[unsure], stops[unsure]]).ravel()
        blank[unsure] = np.maximum.reduceat(self.bytes, edges)[::2] <= ord(" ")
        return blank

    def lines_touched(self, starts: Ints, ends: Ints) -> Flags:
        """Which lines hold a part of any of the ranges. These are sorted and do not overlap."""
        if 2 * len(starts) < len(self.line_starts):  # search for whichever are fewer
            return covered(self.line_of(starts), self.line_of(ends - 1) + 1, len(self.line_starts))
        begun = np.searchsorted(starts, self.line_starts)
        carried_over = (begun > 0) & (ends.take(begun - 1) > self.line_starts)
        touched: Flags = carried_over | (np.diff(begun, append=len(starts)) > 0)
        return touched

    def locate(self, offset: int) -> tuple[FileFacts, int]:
        """The file that holds an offset, and the line number within it."""
        file = int(np.searchsorted(self.stops, offset))
        first, line = self.line_of(ints([self.starts[file], offset])).tolist()
        return self.facts[file], line - first + 1

    def report(self, offset: int, problem: str) -> None:
        """Record a file's first problem."""
        facts, line = self.locate(offset)
        facts.problem = facts.problem or f"{problem} at line {line}"
