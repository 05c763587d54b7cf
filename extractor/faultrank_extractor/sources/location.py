"""What PATH arguments point at: one project, and the parts of it to show."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from faultrank_extractor.errors import InputError
from faultrank_extractor.git.repository import Repository, find_repository

Paths = Path | str | Sequence[Path | str]


@dataclass(frozen=True)
class Location:
    root: Path  # paths in rows are relative to it
    scopes: tuple[str, ...] = ()  # the folders and files that were asked for; none for all
    repository: Repository | None = None  # None for a plain folder
    bound: Path | None = None  # if set, no file outside this folder is read

    def __str__(self) -> str:
        return ", ".join(str(self.root / scope) for scope in self.scopes or [""])

    @property
    def folder(self) -> str:
        """The deepest path that holds every scope; empty for the root."""
        return os.path.commonpath(self.scopes).replace(os.sep, "/") if self.scopes else ""

    def folders(self) -> list[PurePosixPath]:
        """That path and each folder above it, up to the root or the bound."""
        deepest, top = PurePosixPath(self.folder), self.bound or self.root
        return [one for one in (deepest, *deepest.parents) if (self.root / one).is_relative_to(top)]

    def scope_of(self, path: str) -> str | None:
        return next(
            (s for s in self.scopes if not s or path == s or path.startswith(s + "/")), None
        )

    def shows(self, path: str) -> bool:
        return not self.scopes or self.scope_of(path) is not None

    def below_scope(self, path: str) -> str:
        scope = self.scope_of(path)
        return path[len(scope) + 1 :] if scope else path

    def in_git(self) -> Repository:
        if self.repository is None:
            raise InputError(f"{self} is not kept in a git repository, so it has no revisions")
        return self.repository


def admit(path: Path | str, bound: Path | None) -> None:
    """Refuse a path that leads out of the bound, whether by its name or by a link."""
    if bound and not Path(os.path.realpath(os.path.expanduser(path))).is_relative_to(bound):
        raise InputError(f"{path} leads outside {bound}, and nothing else may be read")


def locate(paths: Paths, *, in_history: bool = False, bound: Path | None = None) -> Location:
    """Find the paths' project. `in_history` allows a path that is gone or ignored today."""
    paths = [paths] if isinstance(paths, str | os.PathLike) else list(paths) or ["."]
    for path in paths:
        admit(path, bound)
    repositories: dict[Path, Repository | None] = {}
    places = [_place(path, in_history, repositories) for path in paths]
    targets, (repository, *others) = [target for target, _ in places], {of for _, of in places}
    if others:
        raise InputError(f"{', '.join(map(str, paths))} are not in one repository: give each a run")
    common = Path(os.path.commonpath(targets))
    root = repository.root if repository else common if common.is_dir() else common.parent
    # The longest first, so that a path's scope is the nearest one.
    scopes = sorted({"/".join(t.relative_to(root).parts) for t in targets}, reverse=True)
    if repository and bound:
        within = "" if root.is_relative_to(bound) else bound.relative_to(root).as_posix()
        repository = replace(repository, within=within)
    return Location(root, () if scopes == [""] else tuple(scopes), repository, bound)


def _place(
    path: Path | str, in_history: bool, repositories: dict[Path, Repository | None]
) -> tuple[Path, Repository | None]:
    try:
        target = Path(path).expanduser().resolve()
        exists = target.exists()
        folder = next(parent for parent in (target, *target.parents) if parent.is_dir())
    except (OSError, RuntimeError) as error:
        raise InputError(f"cannot read {path}: {error}") from error
    if folder not in repositories:
        repositories[folder] = find_repository(folder)
    if (repository := repositories[folder]) and target.is_relative_to(repository.root):
        scope = "/".join(target.relative_to(repository.root).parts)
        if in_history or repository.is_bare or not scope:
            return target, repository
        # What a sparse checkout leaves out is not on disk.
        if not repository.ignores(scope) if exists else repository.tracks(scope):
            return target, repository
    if not exists:
        raise InputError(f"no such file or folder: {path}")
    return target, None
