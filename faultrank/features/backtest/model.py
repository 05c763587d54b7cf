"""The outcome of a back-test, as data. Rendering is in `faultrank.render`."""

from dataclasses import asdict, dataclass, field, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from faultrank.features.backtest.calibration import Band, bands_of
from faultrank.features.backtest.scores import DEFAULT, ORDERS, RANDOM, SIZE, Score, mean_score
from faultrank.wording import counted, plural
from faultrank.workspace.notices import Notice

if TYPE_CHECKING:
    import pandas as pd

FEWEST_FIXED_IN_A_RELEASE = 3
FEWEST_FIXED_IN_ALL = 15
_FEWEST_CLASSES_FOR_TOP_20 = 40
MEAN = "mean"


@dataclass(frozen=True)
class ReleaseTest:
    release: str
    commit: str
    until: str  # the day or the release up to which fixes were counted
    table: dict[str, NDArray[Any]] = field(repr=False)
    """Each row, riskiest first, with the columns of `rank`, its later `fixes`, and `full_year`."""
    scores: dict[str, Score]
    """By order; empty if too few classes were fixed, or all of them."""
    level: str

    @property
    def classes(self) -> int:
        return len(self.table["fixes"])

    @property
    def fixed(self) -> int:
        """How many of the classes were later fixed."""
        return int(np.count_nonzero(self.table["fixes"]))


@dataclass(frozen=True)
class Backtest:
    source: str  # of the fixes: "commit messages", "release notes" or a file's name
    releases: list[ReleaseTest]  # oldest first
    notices: list[Notice]

    @property
    def notes(self) -> list[str]:
        return list(map(str, self.notices))

    @property
    def level(self) -> str:
        return self.releases[0].level

    @cached_property
    def scored(self) -> list[ReleaseTest]:
        return [release for release in self.releases if release.scores]

    @cached_property
    def means(self) -> dict[str, Score]:
        """Each order's mean over the scored releases; empty if there are none."""
        return {
            order: mean_score([release.scores[order] for release in self.scored])
            for order in (ORDERS if self.scored else ())
        }

    @cached_property
    def bands(self) -> list[Band]:
        """The chances of the releases that have a full year behind them, beside their fixes."""
        chance, fixes, full_year = map(self._column, ("chance", "fixes", "full_year"))
        return bands_of(np.where(full_year, chance, np.nan), fixes)

    @property
    def is_conclusive(self) -> bool:
        return sum(release.fixed for release in self.scored) >= FEWEST_FIXED_IN_ALL

    @property
    def verdict(self) -> str:
        """The outcome in one plain sentence."""
        return self.verdict_on(DEFAULT)

    def verdict_on(self, tested: str) -> str:
        if not self.is_conclusive:
            return self._why_inconclusive()
        is_small = min(release.classes for release in self.scored) < _FEWEST_CLASSES_FOR_TOP_20
        default, size, chance = (
            f"{round(mean.hits_in_top_10 if is_small else mean.hits_in_top_20, 1):g}"
            for mean in (self.means[order] for order in (tested, SIZE, RANDOM))
        )
        first, *others = self.scored
        top = counted(10 if is_small else 20, self.level)
        where = f"On average over {len(self.scored)} releases" if others else f"In {first.release}"
        return (
            f"{where}, {default} of the {top} ranked riskiest "
            f"later needed a fix, against {size} of the largest and {chance} of a random pick."
        )

    @property
    def scores(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.score_columns())

    @property
    def calibration(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(map(asdict, self.bands), columns=[one.name for one in fields(Band)])

    @property
    def labelled(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.labelled_columns())

    def score_columns(self) -> dict[str, list[Any]]:
        """A row for each scored release and order, then each order's mean."""
        groups = [(test.release, test.classes, test.fixed, test.scores) for test in self.scored]
        rows = [
            (release, order, classes, fixed, *(round(x, 6) for x in asdict(score).values()))
            for release, classes, fixed, scores in [*groups, (MEAN, None, None, self.means)]
            for order, score in scores.items()
        ]
        names = ("release", "order", "classes", "fixed", *(one.name for one in fields(Score)))
        return {name: [row[at] for row in rows] for at, name in enumerate(names)}

    def labelled_columns(self) -> dict[str, NDArray[Any]]:
        """Every release's rows in one table, with `fixes` as the label."""
        names = np.array([test.release for test in self.releases], dtype=object)
        return {"release": names.repeat([test.classes for test in self.releases])} | {
            column: self._column(column) for column in self.releases[0].table
        }

    def _column(self, name: str) -> NDArray[Any]:
        return np.concatenate([test.table[name] for test in self.releases])

    def _why_inconclusive(self) -> str:
        if all(release.fixed == release.classes for release in self.releases):
            return f"By {self.source} every {self.level} was later fixed, so no order can win."
        if not self.scored:
            return f"Too few fixes to tell: by {self.source}, no release can be scored."
        fixed = sum(release.fixed for release in self.scored)
        return (
            f"Too few fixes to tell: {fixed} {plural(self.level)} were fixed after "
            f"{counted(len(self.scored), 'scored release')}, and it takes {FEWEST_FIXED_IN_ALL}."
        )
