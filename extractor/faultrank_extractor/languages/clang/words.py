"""Cut a command line into words. Nothing is expanded and no shell is involved."""

import os
import re

# `shlex` would take a quarter of a minute over Geant4's commands.
_POSIX_WORD = re.compile(r"""(?:[^\s"'\\]++|\\.|"(?:[^"\\]|\\.)*+"|'[^']*+')++""", re.DOTALL)
_POSIX_QUOTING = re.compile(r"""\\(.)|"((?:[^"\\]|\\.)*+)"|'([^']*+)'""", re.DOTALL)
_ESCAPE_IN_QUOTES = re.compile(r"""\\(["\\$`])""")
_WINDOWS_WORD = re.compile(r"""(?:[^\s"\\]++|\\[\\"]?|"(?:[^"\\]|\\.)*+")++""")
_WINDOWS_QUOTING = re.compile(r'(?<!\\)(\\*+)"')


def split_command(command: str) -> list[str]:
    if not any(sign in command for sign in "\"'\\"):
        return command.split()
    return split_for_windows(command) if os.name == "nt" else _split_for_posix(command)


def split_for_windows(command: str) -> list[str]:
    """A backslash is itself, except in a run that ends at a quote."""

    def unquote(quote: re.Match[str]) -> str:
        backslashes, is_escaped = divmod(len(quote[1]), 2)
        return "\\" * backslashes + '"' * is_escaped

    return [_WINDOWS_QUOTING.sub(unquote, word) for word in _WINDOWS_WORD.findall(command)]


def _split_for_posix(command: str) -> list[str]:
    def unquote(part: re.Match[str]) -> str:
        return part[1] or part[3] or _ESCAPE_IN_QUOTES.sub(r"\1", part[2] or "")

    return [_POSIX_QUOTING.sub(unquote, word) for word in _POSIX_WORD.findall(command)]
