"""Where results go: standard output, or a file that is replaced whole or not at all."""

import os
import shutil
import stat
import sys
from codecs import BOM_UTF8
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import click
import msgspec

import faultrank_extractor as extractor
from faultrank_extractor import InputError

_READ_BY_GIT = (".gitattributes", ".gitignore", ".gitmodules", ".mailmap", ".git-blame-ignore-revs")
# What the running command reads and writes, each file by its identity.
_read: set[object] = set()
_to_write: dict[object, Path] = {}


def forget_files() -> None:
    _read.clear()
    _to_write.clear()


def will_read(*names: str | Path) -> None:
    """No result may take the place of these. `-` is standard input."""
    for name in names:
        identity = _identity(0 if name == "-" else os.path.expanduser(name))
        if identity in _to_write:
            raise _is_input(_to_write[identity])
        _read.add(identity)


def will_write(output: Path) -> None:
    """Refuse a destination before the work, not after it."""
    if not output.parent.is_dir():
        raise InputError(f"cannot write {output}: there is no folder {output.parent}")
    if not _is_stream(output):
        _refuse_precious(output)
        identity = _identity(output) or output.resolve()
        if identity in _to_write:
            raise InputError(f"{output} is named for two results: give each a file")
        _to_write[identity] = output


def write(chunks: Iterable[bytes], output: Path | None) -> None:
    """Write to the file `output`, or to standard output when there is none."""
    try:
        if output is None:
            sys.stdout.buffer.writelines(chunks)
            sys.stdout.buffer.flush()
        elif _is_stream(output):
            with output.open("ab") as stream:
                stream.writelines(chunks)
        else:
            _refuse_precious(output)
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


def _identity(file: str | Path | int) -> object:
    """The same through any link; None unless it is a regular file."""
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _is_stream(output: Path) -> bool:
    """A device, a pipe, or a file that the shell has opened for us, as in `/dev/stdout >> log`."""
    is_descriptor = output.parent.resolve() == Path("/dev/fd").resolve()
    return output.exists() and (
        is_descriptor or _identity(output) in (None, _identity(1), _identity(2))
    )


def _refuse_precious(output: Path) -> None:
    if not output.is_file():
        return
    if _identity(output) in _read:
        raise _is_input(output)
    target = output.resolve()
    is_gits = ".git" in target.parts or target.name in _READ_BY_GIT
    with suppress(OSError), target.open("rb") as file:
        is_script = file.read(5).removeprefix(BOM_UTF8).startswith(b"#!")
        if is_gits or is_script or extractor.is_source_name(target.name):
            kind = "a file of git" if is_gits else "source code"
            raise InputError(f"{output} is {kind}: write to another file")


def _is_input(output: Path) -> InputError:
    return InputError(f"{output} is a file that this command reads: write to another file")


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
