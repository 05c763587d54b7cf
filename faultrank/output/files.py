"""Where results go: standard output, or a file that is replaced whole or not at all."""

import os
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

import click
import msgspec

from faultrank_extractor.errors import InputError


def write(chunks: Iterable[bytes], output: Path | None) -> None:
    """Write to the file `output`, or to standard output when there is none."""
    try:
        if output is None:
            sys.stdout.buffer.writelines(chunks)
            sys.stdout.buffer.flush()
        elif output.exists() and not output.is_file():  # a device or a pipe
            with output.open("wb") as stream:
                stream.writelines(chunks)
        else:
            _replace(output.resolve(), chunks)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {output or 'the output'}: {error.strerror}") from error


def write_lines(lines: Iterable[str], output: Path | None) -> None:
    """Write text for people. Its styles are kept only on a terminal."""
    text = "".join(line + "\n" for line in lines)
    if output is None and sys.stdout.isatty():
        click.echo(text, nl=False, color=not os.environ.get("NO_COLOR"))
    else:
        write([click.unstyle(text).encode()], output)


def write_record(record: object, output: Path | None) -> None:
    """Write a dataclass or plain data as indented JSON."""
    write([msgspec.json.format(msgspec.json.encode(record)), b"\n"], output)


def _replace(target: Path, chunks: Iterable[bytes]) -> None:
    draft = target.with_name(f".faultrank-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as stream:
            stream.writelines(chunks)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
