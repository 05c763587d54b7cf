"""The classes and functions that a change takes past their limits."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from faultrank.features.check.growth import Growth, Place, outer_functions, place_of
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
    limit: int  # the most that would have passed
    percentile: int  # of `after`, among the project's classes or functions before the change
    method: str  # the function to which most was added
    method_written: int
    defined_in: str
    defined_at: int
    added: int  # how much of `after` is the change's own work
    method_added: int
    project_limit: int  # `limit` is higher for one that was near or past this already
    is_warning: bool  # under `warn-only`


class _Candidate(NamedTuple):
    level: str
    row: int
    before: int | None
    after: int
    added: int
    written: int
    method: int  # a function row


def breaches(
    trees: Trees, growth: Mapping[Place, Growth], limits: Mapping[str, Limit], are_warnings: bool
) -> list[Breach]:
    total = sum(grown.added for grown in growth.values())
    may_break_class = "class" in limits and total >= limits["class"].step
    if not (may_break_class or any(_breaks(one, limits["function"]) for one in growth.values())):
        return []  # and nothing has to be linked
    inspection = _Inspection(trees, growth)
    found = inspection.functions(limits["function"])
    found += inspection.classes(limits["class"]) if may_break_class else ()
    return [inspection.describe(one, limits[one.level], are_warnings) for one in found]


def _breaks(growth: Growth, limit: Limit) -> bool:
    # A piece that is simpler than the function it was cut from is an improvement.
    return growth.after > growth.origin and limit.is_broken(growth.after, growth.added)


class _Inspection:
    """Links what the change touches, and sums its growth up by function and by class."""

    def __init__(self, trees: Trees, growth: Mapping[Place, Growth]) -> None:
        self._trees = trees
        self._hunks = cache(lambda old_path, path: self._delta.hunks([(old_path, path)])[0])
        self._new = trees.project(trees.after)
        paths = {path for path, _ in growth}
        units = self._new.units
        is_changed = [file.path in paths for file in self._new.files]
        self._growth = {
            row: growth[place]
            for row, file in enumerate(units.file[units.function_units].tolist())
            if is_changed[file]
            and (place := place_of(self._new, row)) in growth
            and not self._is_ignored(row)
        }

    def functions(self, limit: Limit) -> list[_Candidate]:
        broken = {row: grown for row, grown in self._growth.items() if _breaks(grown, limit)}
        if self._trees.scale.holds_inner_functions:  # the innermost is the one to mend
            outer = outer_functions(self._new)
            for row in list(broken):
                while (row := outer.get(row, -1)) >= 0:
                    broken.pop(row, None)
        return [
            _Candidate("function", row, grown.before, grown.after, grown.added, grown.written, row)
            for row, grown in broken.items()
        ]

    def classes(self, limit: Limit) -> Iterator[_Candidate]:
        members = self._new.members
        grown_methods: defaultdict[int, dict[int, Growth]] = defaultdict(dict)
        for row, owner in zip(members.methods.tolist(), members.method_rows.tolist(), strict=True):
            if row in self._growth:
                grown_methods[owner][row] = self._growth[row]
        weights = self._weights(self._new)
        for owner, methods in grown_methods.items():
            after, added = int(weights[owner]), sum(grown.added for grown in methods.values())
            if limit.is_broken(after, added):
                before = self._weights_before[owner]
                # A class may have lost elsewhere what these methods gained.
                added = min(added, after - (before or 0))
                if limit.is_broken(after, added):
                    written = sum(grown.written for grown in methods.values())
                    worst = max(methods, key=lambda row: self._growth[row].added)
                    yield _Candidate("class", owner, before, after, added, written, worst)

    def _is_ignored(self, function_row: int) -> bool:
        project, owner = self._new, self._new.owner(function_row)
        if project.is_ignored(int(project.units.function_units[function_row])):
            return True
        return owner is not None and project.is_ignored(project.members.classes[owner].unit)

    def _weights(self, project: Project) -> Ints:
        """Complexity alone: the class table would work out coupling and cohesion too."""
        members = project.members
        values = self._trees.scale.of_units(project)[members.method_units]
        return total_by(members.method_rows, values, len(members.classes))

    @cached_property
    def _delta(self) -> Delta:
        return Delta(self._trees.project(self._trees.before), self._new)

    @cached_property
    def _weights_before(self) -> list[int | None]:
        weights = self._weights(self._delta.old).tolist()
        return [weights[row] if row >= 0 else None for row in self._delta.pairs("class").old_row]

    def _changed_line(self, path: str, path_before: str | None, head: int, span: range) -> int:
        """A line of the span that the diff shows as added: its head if possible, else the first."""
        old_paths = {file.path for file in self._delta.old.files}
        old_path = next((one for one in (path, path_before) if one in old_paths), None)
        hunks = self._hunks(old_path, path) if old_path else []
        added = [line for hunk in hunks for line in hunk.added]
        if head in added or not added:
            return head
        # The diff may have lined the span up with other code, or the edit is to an `#if` above.
        return min(added, key=lambda line: (line not in span, abs(line - head)))

    def describe(self, candidate: _Candidate, limit: Limit, is_warning: bool) -> Breach:
        project, units = self._new, self._new.units
        method, growth = candidate.method, self._growth[candidate.method]
        method_unit, method_name = units.function_units[method], project.function_name(method)
        if candidate.level == "class":
            linked = project.members.classes[candidate.row]
            unit, name, parameters = linked.unit, linked.name, ""
        else:
            unit, name = method_unit, method_name
            parameters = project.public_parameters(method)
        lines = units.counts[[Count.LINE, Count.FIRST_LINE, Count.LAST_LINE], method_unit]
        head, first, last = lines.tolist()
        path = project.function_file(method).path
        return Breach(
            language=self._trees.language,
            path=path,
            line=self._changed_line(path, growth.path_before, head, range(first, last + 1)),
            name=name,
            parameters=parameters,
            level=candidate.level,
            metric=self._trees.scale.metric,
            before=candidate.before,
            after=candidate.after,
            written=candidate.written,
            limit=limit.for_row(candidate.after, candidate.added),
            percentile=limit.percentile_of(candidate.after),
            method=method_name,
            method_written=growth.written,
            defined_in=project.files[units.file[unit]].path,
            defined_at=int(units.counts[Count.LINE, unit]),
            added=candidate.added,
            method_added=growth.added,
            project_limit=limit.value,
            is_warning=is_warning,
        )
