"""Settings: the defaults, then the project's file, then the caller's options."""

import tomllib
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

import msgspec

from faultrank_extractor.errors import InputError
from faultrank_extractor.languages import LANGUAGES
from faultrank_extractor.registry import LEVELS
from faultrank_extractor.sources.location import Location
from faultrank_extractor.sources.selection import Rules
from faultrank_predictor.methods import PREDICTORS


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    """The defaults, and the schema of the settings file, where keys have hyphens."""

    level: str | None = None  # classes, unless the project has too few
    predictor: str = "consensus"
    cutoff: Annotated[int, msgspec.Meta(ge=10, le=90)] = 50
    top: Annotated[int, msgspec.Meta(ge=0)] | None = None
    history: bool = True
    language: tuple[str, ...] = LANGUAGES
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    default_excludes: bool = True
    jobs: Annotated[int, msgspec.Meta(ge=1, le=256)] | None = None
    cache: bool = True

    @property
    def rules(self) -> Rules:
        return Rules(self.language, self.include, self.exclude, self.default_excludes)


_CHOICES = {"level": LEVELS, "predictor": PREDICTORS, "language": LANGUAGES}
_LISTS = ("language", "include", "exclude")


def load_settings(location: Location, options: Mapping[str, Any]) -> Settings:
    """Options that are None or empty were not given. Their exclusions add to the file's."""
    saved = _saved_settings(location)
    given = _checked(options, where="")
    given["exclude"] = (*saved.get("exclude", ()), *given.get("exclude", ()))
    return Settings(**(saved | given))


def _saved_settings(location: Location) -> dict[str, Any]:
    """Those of the nearest file, from the analysed folder up to the root."""
    for folder in location.folders():
        for name in ("faultrank.toml", "pyproject.toml"):
            file = location.root / folder / name
            if file.is_file() and (table := _read_table(file)) is not None:
                return _checked(table, where=f"{file}: ")
    return {}


def _read_table(file: Path) -> dict[str, Any] | None:
    is_ours = file.name == "faultrank.toml"
    try:
        content = file.read_bytes()
        if not is_ours and b"faultrank" not in content:  # other tools' mistakes are not our concern
            return None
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
        if name in _LISTS and isinstance(value, str):
            value = (value,)
        if value is None or (name in _LISTS and value in ((), [])):
            continue
        try:
            checked[name] = msgspec.convert(value, types[name])
        except msgspec.ValidationError as error:
            raise InputError(f"{where}{key} cannot be {value!r}: {error}") from error
        if name in _CHOICES:
            for choice in value if name in _LISTS else [value]:
                if choice not in _CHOICES[name]:
                    choices = ", ".join(_CHOICES[name])
                    raise InputError(f"{where}unknown {key} {choice!r}: choose from {choices}")
    return checked


def _suggestion(name: str, known: list[str]) -> str:
    close = get_close_matches(name.lower(), known, n=1)
    hint = f"did you mean {close[0]}?" if close else f"the settings are {', '.join(known)}"
    return ": " + hint.replace("_", "-")
