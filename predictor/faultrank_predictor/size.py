"""The baseline that every predictor has to beat: larger is riskier."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from faultrank_predictor.arrays import Flags, Floats
from faultrank_predictor.thresholds import median

# What tools call lines of code, without case or punctuation, best first.
SIZE_NAMES = (
    *("sloc", "nloc", "ncloc", "countlinecode", "linesofcode", "numberoflinesofcode"),
    *("sourcelinesofcode", "codelines", "loc", "loctotal", "totalloc", "tloc", "lloc", "ncss"),
    *("kloc", "lines", "countline", "linecount", "numberoflines", "totallines", "size"),
)


@dataclass(frozen=True)
class Size:
    column: int
    limit: float

    def scores(self, X: Floats) -> Floats:
        return X[:, self.column].copy()

    def flags(self, X: Floats) -> Flags:
        return X[:, self.column] > self.limit


def fit_size(X: Floats, column: int) -> Size:
    return Size(column, median(X[:, column]))


def plain_name(name: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", name.casefold())


def size_column(names: Sequence[str]) -> int | None:
    """The position of the column that holds lines of code, going by its name."""
    plain = [plain_name(name) for name in names]
    return next((plain.index(name) for name in SIZE_NAMES if name in plain), None)
