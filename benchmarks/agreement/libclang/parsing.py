"""Parse a compilation database's translation units, and keep those that have no errors."""

import os
import pickle
import random
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from benchmarks.agreement.libclang.declarations import Program, UnitReader
from benchmarks.agreement.libclang.source import Source
from benchmarks.agreement.oracle import Subject
from faultrank_extractor.languages.clang import library, parsing
from faultrank_extractor.languages.clang.compilers import Compilers
from faultrank_extractor.languages.clang.database import Command, load_database

_READERS = ["bodies.py", "cursors.py", "declarations.py", "entities.py", "source.py"]


class Parsed(NamedTuple):
    program: Program
    units: int
    errors: list[str]  # the first of each unit that was left out


def parse(subject: Subject) -> Parsed:
    if subject.cache is None:
        return _parse(subject)
    key = sha256(repr((subject.root, subject.compile_commands, subject.sample)).encode())
    key.update(library.identity().encode())
    inputs = [Path(__file__).with_name(name) for name in _READERS]
    for path in inputs + [subject.root / path for path in subject.languages]:
        key.update(path.read_bytes())
    kept = subject.cache / f"{key.hexdigest()}.pickle"
    if not kept.exists():
        subject.cache.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(pickle.dumps(_parse(subject)))
    return pickle.loads(kept.read_bytes())


def sampled_commands(subject: Subject) -> list[Command]:
    commands = [
        command
        for command in load_database(subject.compile_commands)
        if os.path.relpath(command.file, subject.root) in subject.languages
    ]
    random.Random(0).shuffle(commands)
    return commands[: subject.sample]


def _parse(subject: Subject) -> Parsed:
    commands = sampled_commands(subject)
    program, errors, compilers = Program(), [], Compilers(subject.root)
    for command in commands:
        # The engine reads what is asserted, so the compiler should too.
        unit, found = parsing.parse(command.file, [*command.flags.arguments, "-UNDEBUG"], compilers)
        if found:
            errors.append(str(found[0]))
        else:
            UnitReader(program, Source(unit, subject)).read(unit)
    return Parsed(program, len(commands), errors)
