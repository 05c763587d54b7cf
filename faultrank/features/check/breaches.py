"""The classes and functions that a change takes past their limits."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from faultrank.features.check.growth import Growth, Place, place_of
from faultrank.features.check.limits import Limit
from faultrank.features.check.trees import Trees
from faultrank_extractor import Count, Delta, Ints, Project, total_by


@dataclass(frozen=True)
class Breach:
    language: str
    path: str
    line: int  # a changed line of `method`
    name: str
    parameters: str  # of a function
    level: str
    metric: str
    before: int | None  # None if it is new
    after: int
    written: int  # branches that the change wrote, not moved
    limit: int
    percentile: int  # of `after`, among the project's classes or functions before the change
    method: str  # the function in which most of the branches were written
    method_written: int
    defined_in: str
    defined_at: int


class Candidate(NamedTuple):
    level: str
    row: int
    after: int
    written: int
    method: int  # a function row


class Inspection:
    """Links what the change touches, and sums its growth up by function and by class."""

    def __init__(self, trees: Trees, growth: Mapping[Place, Growth]) -> None:
        self._trees = trees
        self._new = trees.project(trees.after)
        paths = {path for path, _ in growth}
        units = self._new.units
        is_changed = [file.path in paths for file in self._new.files]
        self._growth = {
            row: growth[place]
            for row, file in enumerate(units.file[units.function_units].tolist())
            if is_changed[file] and (place := place_of(self._new, row)) in growth
        }

    def breaches(self, limits: Mapping[str, Limit], tolerance: float) -> Iterator[Breach]:
        for candidate in self.candidates():
            limit = limits[candidate.level]
            if limit.is_broken(candidate.after, candidate.written, tolerance):
                before = self.before(candidate)
                # A class may have lost elsewhere what these methods gained.
                written = min(candidate.written, candidate.after - (before or 0))
                if limit.is_broken(candidate.after, written, tolerance):
                    yield self._describe(candidate._replace(written=written), before, limit)

    def candidates(self) -> Iterator[Candidate]:
        """Every function and class in which branches were written, and that is not ignored."""
        units, members = self._new.units, self._new.members
        is_ignored = self._new.is_ignored
        methods = set(members.methods.tolist())
        grown_methods: defaultdict[int, dict[int, int]] = defaultdict(dict)
        for row, growth in self._growth.items():
            unit = int(units.function_units[row])
            owner = int(members.row[unit])
            if is_ignored(unit) or (owner >= 0 and is_ignored(members.classes[owner].unit)):
                continue
            cc = 1 + int(units.counts[Count.DECISIONS, unit])
            # A piece that is simpler than the function it was cut from is an improvement.
            if cc > growth.cc_of_origin:
                yield Candidate("function", row, cc, growth.written, row)
            if row in methods:
                grown_methods[owner][row] = growth.written
        weights = _weights(self._new)
        for owner, written in grown_methods.items():
            worst = max(written, key=written.__getitem__)
            yield Candidate("class", owner, int(weights[owner]), sum(written.values()), worst)

    def before(self, candidate: Candidate) -> int | None:
        if candidate.level == "function":
            return self._growth[candidate.row].cc_before
        return self._weights_before[candidate.row]

    @cached_property
    def _delta(self) -> Delta:
        return Delta(self._trees.project(self._trees.before), self._new)

    @cached_property
    def _weights_before(self) -> list[int | None]:
        weights = _weights(self._delta.old).tolist()
        return [weights[row] if row >= 0 else None for row in self._delta.pairs("class").old_row]

    def _changed_line(self, path: str, path_before: str | None, head: int, span: range) -> int:
        """A line of the span that the diff shows as added: its head if possible, else the first."""
        old_paths = {file.path for file in self._delta.old.files}
        old_path = next((one for one in (path, path_before) if one in old_paths), None)
        hunks = self._delta.hunks(old_path, path) if old_path else []
        added = [line for hunk in hunks for line in hunk.added]
        if head in added or not added:
            return head
        # The diff may have lined the span up with other code, or the edit is to an `#if` above.
        return min(added, key=lambda line: (line not in span, abs(line - head)))

    def _describe(self, candidate: Candidate, before: int | None, limit: Limit) -> Breach:
        project, units = self._new, self._new.units
        functions: Mapping[str, Any] = project.table("function")
        method, growth = candidate.method, self._growth[candidate.method]
        method_unit = units.function_units[method]
        if candidate.level == "class":
            linked = project.members.classes[candidate.row]
            unit, name, parameters = linked.unit, linked.name, ""
        else:
            unit, name = method_unit, functions["name"][method]
            parameters = project.public_parameters(method)
        lines = units.counts[[Count.LINE, Count.FIRST_LINE, Count.LAST_LINE], method_unit]
        head, first, last = lines.tolist()
        path = functions["path"][method]
        return Breach(
            language=self._trees.language,
            path=path,
            line=self._changed_line(path, growth.path_before, head, range(first, last + 1)),
            name=name,
            parameters=parameters,
            level=candidate.level,
            metric=limit.standard.metric,
            before=before,
            after=candidate.after,
            written=candidate.written,
            limit=limit.value,
            percentile=limit.percentile_of(candidate.after),
            method=functions["name"][method],
            method_written=growth.written,
            defined_in=project.files[units.file[unit]].path,
            defined_at=int(units.counts[Count.LINE, unit]),
        )


def _weights(project: Project) -> Ints:
    """`wmc` alone: the class table would work out coupling and cohesion too."""
    members = project.members
    cc = 1 + project.units.counts[Count.DECISIONS, members.method_units]
    return total_by(members.method_rows, cc, len(members.classes))
