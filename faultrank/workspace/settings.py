"""Settings: the defaults, then the project's file, then the caller's options."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any

import msgspec

from faultrank.output.files import will_read
from faultrank_extractor import (
    DEFAULT_LANGUAGES,
    LEVELS,
    InputError,
    Location,
    Rules,
    admit,
    have_classes,
    languages_named,
)
from faultrank_predictor.names import PREDICTORS

TRAINED = "kdc"
RANKERS = (*PREDICTORS, TRAINED)


class SavedPath(str):
    """A file that the settings name, and that may not have been made yet."""


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    """The defaults, and the schema of the settings file, where keys have hyphens."""

    level: str | None = None  # classes, unless the project has too few
    predictor: str = "consensus"
    train: Any = None  # for kdc: a labelled table's file, or a DataFrame
    cutoff: Annotated[int, msgspec.Meta(ge=10, le=90)] = 50
    top: Annotated[int, msgspec.Meta(ge=0)] | None = None
    history: bool = True
    language: tuple[str, ...] = DEFAULT_LANGUAGES
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    default_excludes: bool = True
    jobs: Annotated[int, msgspec.Meta(ge=1, le=256)] | None = None
    scheduler: Annotated[str, msgspec.Meta(min_length=1)] | None = None  # never from a file
    cache: bool = True
    compile_commands: str | None = None
    coverage: tuple[str, ...] = ()  # reports of which lines the tests run
    fixes: str = "commits"  # or "notes", or a file
    fix_days: Annotated[int, msgspec.Meta(ge=1, le=36500)] = 365
    fix_pattern: str | None = None
    not_fix_pattern: str | None = None
    notes: tuple[str, ...] = ()
    tolerance: Annotated[float, msgspec.Meta(ge=0)] = 15  # of `check`, in percent
    warn_only: bool = False

    @property
    def chosen_level(self) -> str | None:
        """lizard finds no classes, so to choose one of its languages is to choose functions."""
        return self.level or ("function" if not have_classes(self.language) else None)

    @property
    def files_named(self) -> list[str]:
        database = self.compile_commands
        named = self.train, self.fixes, database, database and f"{database}/compile_commands.json"
        return [name for name in (*named, *self.coverage) if isinstance(name, str)]

    @property
    def rules(self) -> Rules:
        return Rules(self.language, self.include, self.exclude, self.default_excludes)


READING = ("language", "include", "exclude", "default_excludes", "jobs", "scheduler", "cache")
PREDICTING = ("level", "predictor", "train", "cutoff")
FIX_RULE = ("fix_pattern", "not_fix_pattern")

_CHOICES = {"level": LEVELS, "predictor": RANKERS}
_FILES = ("faultrank.toml", "pyproject.toml")
_LISTS = ("language", "include", "exclude", "notes", "coverage")


def load_settings(
    location: Location,
    options: Mapping[str, Any],
    revision: str | None = None,
    usual_languages: Callable[[Rules], tuple[str, ...]] = lambda rules: DEFAULT_LANGUAGES,
) -> Settings:
    """Options that are None or empty were not given. Their exclusions add to the file's.

    With a revision, the file is the one that it had, so that no later commit changes its ranking.
    """
    saved = _saved_settings(location, revision)
    given = _checked(options, where="")
    given["exclude"] = (*saved.get("exclude", ()), *given.get("exclude", ()))
    if "train" in given and given.setdefault("predictor", TRAINED) != TRAINED:
        raise InputError(f"{given['predictor']} uses no labels, so it has no use for --train")
    if "notes" in given:
        given.setdefault("fixes", "notes")
    settings = Settings(**(saved | given))
    if location.bound:  # libclang would read whatever the sources include
        settings = msgspec.structs.replace(settings, compile_commands=None)
        for name in filter(None, (settings.train, *settings.coverage)):
            admit(name, location.bound)
    if "language" in saved | given:
        return settings
    return msgspec.structs.replace(settings, language=usual_languages(settings.rules))


def has_settings(location: Location, folder: str) -> bool:
    files = [location.root / folder / name for name in _FILES]
    for file in files:
        admit(file, location.bound)
    return any(file.is_file() and _read_table(file, None) is not None for file in files)


def _saved_settings(location: Location, revision: str | None) -> dict[str, Any]:
    """Those of the nearest file, from the analysed folder up to the root."""
    if revision is None and location.repository and location.repository.is_bare:
        revision = location.repository.find_commit("HEAD")
    commit = None if revision is None else location.in_git().commit(revision)
    for folder in location.folders():
        for name in _FILES:
            file = location.root / folder / name
            admit(file, location.bound)
            stored = location.in_git().stored_file(commit, str(folder / name)) if commit else None
            exists = stored is not None if commit else file.is_file()
            if exists and (table := _read_table(file, stored)) is not None:
                will_read(file)
                saved = _checked(table, where=f"{file} at {revision}: " if commit else f"{file}: ")
                if "scheduler" in saved:
                    raise InputError(
                        f"{file}: a project may not choose the host that its source is sent to: "
                        "remove `scheduler`, and give --scheduler"
                    )
                return saved | _files_named(saved, file.parent)
    return {}


def _files_named(saved: dict[str, Any], folder: Path) -> dict[str, Any]:
    """A settings file names other files from its own folder."""
    reports = (SavedPath(folder / os.path.expanduser(one)) for one in saved.get("coverage", ()))
    return {"coverage": tuple(reports)} | {
        key: str(folder / os.path.expanduser(str(saved[key])))
        for key in ("compile_commands", "train", "fixes")
        if saved.get(key) and saved[key] not in ("commits", "notes")
    }


def _read_table(file: Path, stored: bytes | None) -> dict[str, Any] | None:
    is_ours = file.name == "faultrank.toml"
    try:
        content = file.read_bytes() if stored is None else stored
        if not is_ours and b"faultrank" not in content:  # other tools' mistakes are not our concern
            return None
        import tomllib

        document = tomllib.loads(content.decode("utf-8-sig"))
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"cannot read {file}: {error}") from error
    tools = document.pop("tool", None)
    table = tools.get("faultrank") if isinstance(tools, dict) else None
    if not isinstance(table, dict | None):
        raise InputError(f"{file}: tool.faultrank must be a table")
    return document | (table or {}) if is_ours else table


def _checked(values: Mapping[str, Any], where: str) -> dict[str, Any]:
    types = {field.name: field.type for field in msgspec.structs.fields(Settings)}
    checked = {}
    for key, value in values.items():
        name = key.replace("-", "_")
        if name not in types:
            raise InputError(f"{where}unknown setting {key!r}{_suggestion(name, list(types))}")
        if isinstance(value, os.PathLike):
            value = os.fspath(value)
        if name in _LISTS and isinstance(value, str):
            value = (value,)
        if name == "coverage" and isinstance(value, list | tuple):
            value = [os.fspath(one) if isinstance(one, os.PathLike) else one for one in value]
        if value is None or (name in _LISTS and value in ((), [])):
            continue
        try:
            checked[name] = msgspec.convert(value, types[name])
        except msgspec.ValidationError as error:
            raise InputError(f"{where}{key} cannot be {value!r}: {error}") from error
        if name in _CHOICES and value not in _CHOICES[name]:
            choices = ", ".join(_CHOICES[name])
            raise InputError(f"{where}unknown {key} {value!r}: choose from {choices}")
    if "language" in checked:
        checked["language"] = languages_named(checked["language"], where)
    return checked


def _suggestion(name: str, known: list[str]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(name.lower(), known, n=1)
    hint = f"did you mean {close[0]}?" if close else f"the settings are {', '.join(known)}"
    return ": " + hint.replace("_", "-")
