"""Questions about a few of a snapshot's files, answered before any is parsed."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from posixpath import basename, commonprefix, dirname, splitext

from faultrank_extractor.git.process import GitError
from faultrank_extractor.git.trees import Entry
from faultrank_extractor.languages.catalogue import language_of
from faultrank_extractor.sources.snapshots import Snapshot

# Patterns are compiled on first use, which most runs never reach.
_IMPORT = r"(?m)^[ \t]*(?:from +([\w.]+) +c?import +\(?\s*([\w, ]*)|import +([\w.]+))"
# A bare name in angle brackets is the system's, even if the project has a `time.h` too.
_INCLUDE = r"(?m)^[ \t]*# *include *(?:\"|<(?=[^>\n]*/))(?:\.\.?/)*([^>\"\n]+)"
_LICENCE = r"(.*[-_.])?(licen[cs]e|copying|copyright)([-_.][\w.-]*)?"
_COPYRIGHT = r"(?:copyright\b\W*?(?:\(c\)|©|(?=\d{4}))|spdx-filecopyrighttext)(.*)"
_NOBODY = """all rights reserved inc ltd llc gmbh corp corporation the and authors contributors
    others developers team project present com org net gmail software foundation its affiliates"""
_WIRING = ("urls.py", "main.py", "app.py", "config.py", "__init__.py")
_OPENING = 3000  # characters, in which a copyright notice stands
_FILES_SAMPLED = 4
_MOST_SEARCHED = 1 << 19  # characters, for an import of one name
_COMMITS_OF_OWN_CODE = 3  # a copy is added, and perhaps updated


class Inquiry:
    """`sources` are the C++ and Python files, and `product` those that are surely the project's."""

    def __init__(
        self, snapshot: Snapshot, sources: Mapping[str, Entry], product: list[str]
    ) -> None:
        self._snapshot, self._sources, self._product = snapshot, sources, product
        self._texts: dict[str, str] = {}

    def read(self, paths: list[str]) -> Iterator[tuple[str, str]]:
        """Each path with its text, which is read only when its turn comes."""
        unread = [self._sources[path] for path in paths if path not in self._texts]
        contents = zip(unread, self._snapshot.read(unread), strict=True)
        for path in paths:
            while path not in self._texts:
                entry, content = next(contents)
                self._texts[entry.path] = _text(content)
            yield path, self._texts[path]

    def user_of(self, target: str, *, in_python: bool) -> str | None:
        """A product file that imports, includes or installs the folder or module."""

        def distance(path: str) -> tuple[bool, int, bool]:
            shared = len(dirname(commonprefix([path, target])))
            return "settings" not in path, -shared, not path.endswith(_WIRING)

        candidates = (path for path in self._product if is_python(path) == in_python)
        name, searched = basename(target), 0
        for path, text in self.read(sorted(candidates, key=distance)):
            if name in text and any(self._means(used, target) for used in _uses(path, text)):
                return path
            if (searched := searched + len(text)) > _MOST_SEARCHED:
                break
        return None

    def user_of_product(self, paths: list[str], folder: str) -> str | None:
        """One of the files that imports or includes product code, and no namesake in the folder."""
        uses = [(path, used) for path, text in self.read(paths) for used in _uses(path, text)]
        namesakes = self._files_called({basename(used) for _, used in uses})
        for path, used in uses:
            called = namesakes[basename(used)]
            meant = [file for target, file in called.items() if self._means(used, target)]
            is_inside = any(file.startswith(folder + "/") for file in meant)
            if not is_inside and any(file in self._product for file in meant):
                return path
        return None

    def holders(self, paths: list[str]) -> dict[str, set[str]]:
        """The words that name the holders of copyright, for each file that has a notice."""
        return {path: names for path, text in self.read(paths) if (names := _holders_in(text))}

    @cached_property
    def own_holders(self) -> set[str]:
        licences = [e for e in self._snapshot.entries if "/" not in e.path and _is_licence(e.path)]
        contents = self._snapshot.read(
            [*licences, *map(self._sources.__getitem__, sample(self._product))]
        )
        return {holder for content in contents for holder in _holders_in(_text(content))}

    def licence_in(self, folder: str) -> str | None:
        """The uppermost one."""
        prefix = folder + "/"
        inside = (path for path in self._licences if path.startswith(prefix))
        return min(inside, key=lambda path: (path.count("/"), path), default=None)

    def is_changed_here(self, folder: str) -> bool:
        repository, commit = self._snapshot.location.repository, self._snapshot.commit
        with suppress(GitError):  # a partial clone may lack the trees
            if repository and commit:
                return repository.is_changed_by(_COMMITS_OF_OWN_CODE, commit, folder)
        return False

    @cached_property
    def _licences(self) -> list[str]:
        entries = self._snapshot.entries
        return [path for path, _ in entries if path not in self._sources and _is_licence(path)]

    def _files_called(self, names: set[str]) -> dict[str, dict[str, str]]:
        """For each last name, the files that have it, by their paths as an import spells them."""
        file_names = {"__init__.py", *(name + end for name in names for end in ("", ".py", ".pyx"))}
        namesakes: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for path in (path for path in self._sources if path.rpartition("/")[2] in file_names):
            target = splitext(path)[0].removesuffix("/__init__") if is_python(path) else path
            namesakes[basename(target)][target] = path
        return namesakes

    def _means(self, used: str, target: str) -> bool:
        """Whether it is of or in the target, if any folder but a package is on the search path."""
        if used.startswith("/"):
            return f"{used}/".startswith(f"/{target}/")
        parts = used.split("/")
        is_module = "." not in used
        for start in ("/".join(parts[: depth + 1]) for depth in range(len(parts))):
            if f"/{target}".endswith("/" + start):
                in_package = f"{target.removesuffix(start)}__init__.py" in self._sources
                is_hidden = parts[0] in sys.stdlib_module_names or (in_package and target != start)
                return not (is_module and is_hidden)
        return False


def is_python(path: str) -> bool:
    return language_of(path) != "cpp"


def sample(paths: list[str]) -> list[str]:
    return paths[:: max(1, len(paths) // _FILES_SAMPLED)]


def _uses(path: str, text: str) -> Iterator[str]:
    """What a file imports, includes or installs, as paths. A leading slash means from the root."""
    if not is_python(path):
        yield from re.findall(_INCLUDE, text)
        return
    imports = re.findall(_IMPORT, text)
    if "_APPS" in text and "settings" in path:
        imports += [(app, "", "") for app in re.findall(r"[\"']([a-zA-Z][\w.]*)[\"']", text)]
    for package, names, module in imports:
        dotted = package or module
        stem = dotted.lstrip(".").replace(".", "/")
        if dots := len(dotted) - len(stem):
            stem = "/" + "/".join(filter(None, [*path.split("/")[:-dots], stem]))
        yield stem
        yield from (f"{stem.rstrip('/')}/{name}" for name in re.findall(r"(?:^|,) *(\w+)", names))


def _holders_in(text: str) -> set[str]:
    notices = " ".join(re.findall(_COPYRIGHT, text[:_OPENING].lower()))
    return set(re.findall(r"[^\W\d_]{3,}", notices)).difference(_NOBODY.split())


def _text(content: object) -> str:
    return content.decode("utf-8-sig", "replace") if isinstance(content, bytes) else ""


def _is_licence(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    is_near = "licen" in name or "copy" in name
    return is_near and bool(re.fullmatch(_LICENCE, name)) and not language_of(name)
