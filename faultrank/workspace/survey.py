"""Reading a project at each of its releases."""

from collections import Counter
from collections.abc import Iterator

from faultrank.wording import counted, listed
from faultrank.workspace.notices import (
    OBJECTS_MISSING,
    Notice,
    Summary,
    Unread,
    describe_left_out,
    no_rows,
)
from faultrank_extractor import (
    REPAIR,
    InputError,
    Kind,
    Location,
    Measurement,
    Problem,
    Release,
    Series,
)


class Survey:
    """Iterate over it once for each release that has source. Its notices are then complete."""

    def __init__(
        self,
        location: Location,
        releases: list[Release],
        series: Series,
        level: str,
        remarks: list[Notice],
    ) -> None:
        self.level, self.remarks = level, remarks
        self._location, self._releases, self._series = location, releases, series
        self._read: list[str] = []
        self._has_rows = False
        self._empty: list[str] = []
        self._left_out: Counter[Kind] = Counter()
        self._problems: dict[Problem, list[str]] = {}

    def __iter__(self) -> Iterator[tuple[Release, Measurement]]:
        for release, measurement in self._series.measure(self._releases):
            for problem in measurement.problems:
                self._problems.setdefault(problem, []).append(release.tag)
            if measurement.totals["files"] or not self._read:
                self._left_out = Counter(measurement.left_out)
            if measurement.totals["files"]:
                self._read.append(release.tag)
                self._has_rows |= bool(measurement.shown.any())
                yield release, measurement
            else:
                self._empty.append(release.tag)
        if not self._read:
            raise InputError(self._why_nothing_was_read())

    @property
    def unread(self) -> list[Unread]:
        """Each file that was not read in full, once, with the releases where that was so."""
        return [Unread(f"{p} (in {listed(tags, 2)})", p) for p, tags in self._problems.items()]

    @property
    def notices(self) -> list[Notice]:
        first, last = self._read[0], self._read[-1]
        summary = f"Read {counted(len(self._read), 'release')}, {first}"
        summary += f" to {last}" if first != last else ""
        if self._left_out:
            summary += f"; in {last}, left out {describe_left_out(self._left_out)}"
            summary += f". `faultrank files --rev {last}` says why"
        notices = [Summary(summary + "."), *self.remarks]
        if self._empty:
            notices.append(Notice(f"Skipped for want of source files: {listed(self._empty, 5)}."))
        if not self._has_rows:
            notices.append(no_rows(self.level))
        return [*notices, *self.unread, *[OBJECTS_MISSING] * self._lacks_objects()]

    def _lacks_objects(self) -> bool:
        return any(problem.lacks_object for problem in self._problems)

    def _why_nothing_was_read(self) -> str:
        where = f"{self._location} at {listed(self._empty, 3)}"
        if self._problems:
            remedy = f"; {REPAIR}" if self._lacks_objects() else ""
            some = listed(list(map(str, self.unread)), 3)
            return f"no source file in {where} could be read: {some}{remedy}"
        if self._left_out:
            return (
                f"every source file in {where} was left out, {describe_left_out(self._left_out)}: "
                "see --no-default-excludes, --language, --include, --exclude"
            )
        return f"no C++ or Python source files in {where}"
