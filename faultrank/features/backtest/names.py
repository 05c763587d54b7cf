"""Finding a release's classes by the names that later code, notes and lists give them."""

from faultrank_extractor import Project, name_parts

Name = tuple[str, ...]  # `io::Queue` is ("io", "Queue")


def split_name(name: str) -> Name:
    return tuple(part for part in name_parts(name.replace("/", ".")) if part)


class RowIndex:
    """The rows of a release's table, by name and by the files that they are written in."""

    def __init__(self, project: Project, level: str) -> None:
        self._named: dict[str, set[tuple[int, Name, str]]] = {}
        names, spans = project.table(level)["name"], project.spans(level)
        for row, file in set(zip(spans.row.tolist(), spans.file.tolist(), strict=True)):
            if name := split_name(names[row]):
                self._named.setdefault(name[-1], set()).add((row, name, project.files[file].path))

    def find(self, name: Name, path: str | None = None) -> set[int]:
        """The rows whose names end most like `name`. More than one means that it is ambiguous."""
        by_likeness: dict[int, set[int]] = {}
        for row, known, known_path in self._named.get(name[-1], ()) if name else ():
            if path in (None, known_path):
                by_likeness.setdefault(_likeness(name, known, known_path), set()).add(row)
        return by_likeness[max(by_likeness)] if by_likeness else set()


def _likeness(name: Name, known: Name, path: str) -> int:
    """Twice the number of last parts in common, and one more for an exact match."""
    with_module = (*path.rpartition(".")[0].removesuffix("/__init__").split("/"), *known)
    pairs = enumerate(zip(reversed(name), reversed(with_module), strict=False))
    common = next((at for at, (ours, theirs) in pairs if ours != theirs), len(name))
    return 2 * common + (name == known)
