"""What a PATH argument points at."""

from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from faultrank_extractor.errors import InputError
from faultrank_extractor.git.repository import Repository, find_repository


@dataclass(frozen=True)
class Location:
    root: Path  # paths in rows are relative to it
    scope: str  # the folder or file below the root that was asked for; empty for all of it
    repository: Repository | None  # None for a plain folder

    def __str__(self) -> str:
        return str(self.root / self.scope)

    def below_scope(self, path: str) -> str:
        return path[len(self.scope) + 1 :] if self.scope else path

    def folders(self) -> list[PurePosixPath]:
        """The scope and each folder above it, up to the root."""
        scope = PurePosixPath(self.scope)
        return [scope, *scope.parents]


def locate(path: Path | str, *, in_history: bool = False) -> Location:
    """Find `path`'s repository. `in_history` allows a path that is gone or ignored today."""
    try:
        target = Path(path).expanduser().resolve()
        exists = target.exists()
        folder = next(parent for parent in (target, *target.parents) if parent.is_dir())
    except (OSError, RuntimeError) as error:
        raise InputError(f"cannot read {path}: {error}") from error
    repository = find_repository(folder) if exists or in_history else None
    if repository and target.is_relative_to(repository.root):
        scope = "/".join(target.relative_to(repository.root).parts)
        if in_history or repository.is_bare or not (scope and repository.ignores(scope)):
            return Location(repository.root, scope, repository)
    if not exists:
        raise InputError(f"no such file or folder: {path}")
    return Location(folder, "" if folder == target else target.name, None)
