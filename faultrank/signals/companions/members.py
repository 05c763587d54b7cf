"""Clues from linked classes: where a changed method is declared, defined or overridden."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property

from faultrank.signals.companions.clues import Clue, Force, Sign
from faultrank.signals.companions.edits import Edit, Name
from faultrank_extractor import LinkedClass, Project, name_parts

_MAKERS = ("__init__", "__new__", "__post_init__")  # whose parameters are each class's own


class Members:
    def __init__(self, project: Project) -> None:
        self._project = project

    def clues(self, edits: Mapping[str, Edit]) -> Iterator[Clue]:
        defined = {name for edit in edits.values() for name in edit.new.defined}
        for path, edit in edits.items():
            for name, linked in self._in_classes(edit.reshaped, path):
                yield from self._reshaped(name, linked, edit.reshaped[name])
            for name, linked in self._in_classes(edit.new.defined - edit.old.defined, path):
                if not _has(linked, name.own):
                    text = f"does not declare the new {name}"
                    yield Clue(
                        Sign.LACKS_DECLARATION, self._path(linked.unit), 1, text, Force.ENOUGH
                    )
            undefined = edit.new.declared - edit.old.declared - defined
            for name, linked in self._in_classes(undefined, path):
                for other in (parts := set(map(self._path, linked.parts))):
                    text = f"does not define the new {name}"
                    yield Clue(Sign.LACKS_DEFINITION, other, 1 / len(parts), text, Force.FIRM)

    def _reshaped(self, name: Name, linked: LinkedClass, is_wrong: bool) -> Iterator[Clue]:
        what = f"{name}, whose parameters change"
        if is_wrong:  # otherwise perhaps only their names
            yield Clue(Sign.DECLARES, self._path(linked.unit), 1, f"declares {what}", Force.FIRM)
        if name.own in (*_MAKERS, name.owner):
            return
        above = [base for base in _reach([linked], lambda c: c.bases) if _has(base, name.own)]
        below = _reach([linked], self._derived.__getitem__)
        functions = self._project.units.function_at
        for other in _reach(above, self._derived.__getitem__):
            if other is not linked and _has(other, name.own):
                own = Name(name_parts(other.name)[-1], name.own, name.separator)
                relation = "overrides" if other in below else "is overridden by"
                relation = relation if other in below + above else "overrides the same method as"
                sign = Sign.OVERRIDES_WRONGLY if is_wrong else Sign.OVERRIDES
                parts = [u for u in other.parts if u in functions and functions[u].name == name.own]
                for path in set(map(self._path, (other.unit, *parts))):
                    force = Force.ENOUGH if is_wrong and other in below + above else Force.FIRM
                    yield Clue(sign, path, 1, f"{own} {relation} {what}", force)

    def _in_classes(self, names: Iterable[Name], path: str) -> Iterator[tuple[Name, LinkedClass]]:
        """Those whose class is written in that file, at least in part."""
        classes = {name_parts(one.name)[-1]: one for one in self._project.classes_in(path)}
        return ((name, classes[name.owner]) for name in sorted(names) if name.owner in classes)

    def _path(self, unit: int) -> str:
        return self._project.files[int(self._project.units.file[unit])].path

    @cached_property
    def _derived(self) -> Mapping[LinkedClass, list[LinkedClass]]:
        derived = defaultdict(list)
        for linked in self._project.members.classes:
            for base in linked.bases:
                derived[base].append(linked)
        return derived


def _reach(
    starts: list[LinkedClass], steps: Callable[[LinkedClass], list[LinkedClass]]
) -> list[LinkedClass]:
    found, seen = list(starts), set(starts)
    for one in found:
        found += [other for other in steps(one) if other not in seen]
        seen.update(steps(one))
    return found


def _has(linked: LinkedClass, method: str) -> bool:
    return method in linked.public_methods or method in linked.other_methods
