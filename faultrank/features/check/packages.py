"""In a repository of several packages, a file is judged by the settings nearest to it."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from faultrank.workspace.settings import has_settings
from faultrank.workspace.workspace import Workspace
from faultrank_extractor import Entry


def by_package(
    workspace: Workspace, entries: Iterable[Entry]
) -> list[tuple[Workspace, list[Entry]]]:
    """The entries of each package. Only a package's location and settings are for use."""
    location = workspace.location

    @cache
    def package_of(folder: str) -> str:
        if len(folder) <= len(location.folder):
            return ""
        return folder if has_settings(location, folder) else package_of(_parent(folder))

    groups: defaultdict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        groups[package_of(_parent(entry.path))].append(entry)
    return [
        (workspace.at_path(location.root / folder) if folder else workspace, its)
        for folder, its in sorted(groups.items())
    ]


def _parent(path: str) -> str:
    return path.rpartition("/")[0]
