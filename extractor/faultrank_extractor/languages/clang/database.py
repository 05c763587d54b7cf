"""Read a `compile_commands.json`."""

import json
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import msgspec

from faultrank_extractor.errors import InputError
from faultrank_extractor.languages.clang.flags import Flags, safe_flags
from faultrank_extractor.languages.clang.words import split_command

_FILE_NAME = "compile_commands.json"
_MAX_BYTES = 10**9  # Chromium's has about half of that


class _Entry(msgspec.Struct):
    directory: str
    file: str
    arguments: list[str] | None = None
    command: str | None = None


@dataclass(frozen=True)
class Command:
    """How one translation unit is compiled."""

    file: str  # absolute, with links resolved
    directory: str
    written: str | list[str]

    @cached_property
    def flags(self) -> Flags:
        words = split_command(self.written) if isinstance(self.written, str) else self.written
        return safe_flags(words, self.directory, self.file)


def load_database(path: Path) -> list[Command]:
    """The first command for each file, in order of path. `path` is the database or its folder."""
    path = Path(os.path.expanduser(path))
    if os.path.isdir(path):
        path /= _FILE_NAME
    commands: dict[str, Command] = {}
    for entry in _read_entries(path):
        written = entry.arguments or entry.command
        if not written:
            raise InputError(f"{path}: the entry for {entry.file} has no command or arguments")
        if "\0" in "".join(
            [entry.directory, entry.file, *(entry.arguments or [entry.command or ""])]
        ):
            raise InputError(f"{path}: the entry for {entry.file!r} holds a NUL character")
        directory = os.path.join(path.absolute().parent, entry.directory)
        file = os.path.realpath(os.path.join(directory, entry.file))
        commands.setdefault(file, Command(file, directory, written))
    return [commands[file] for file in sorted(commands)]


def _read_entries(path: Path) -> list[_Entry]:
    try:
        if not path.is_file():
            raise InputError(f"there is no compilation database at {path}")
        if path.stat().st_size > _MAX_BYTES:
            raise InputError(f"{path} is larger than {_MAX_BYTES // 10**9} GB")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    try:
        # The standard decoder takes the byte-order marks and UTF-16 that Windows tools write.
        return msgspec.convert(json.loads(content), list[_Entry])
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        raise InputError(f"{path} is not a compilation database: {error}") from error
