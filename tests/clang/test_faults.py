"""Bad units and bad databases."""

import json
import os
import subprocess

import pytest

from faultrank_extractor.exact import translation_units as reading
from support import FAULTRANK, write_files
from support.clang import exact_metrics, pick, write_project

FILES = {
    "shared.h": "struct Shared {};\n",
    "own.h": "struct Own {};\n",
    "b.cc": '#include "shared.h"\nstruct Good {};\n',
}
ENGINES = {"Bad": "tokens", "Own": "tokens", "Good": "libclang", "Shared": "libclang"}


def with_bad_unit(folder, fault):
    bad = f'#include "shared.h"\n#include "own.h"\n{fault}\nstruct Bad {{}};\n'
    return write_project(folder, FILES | {"a.cc": bad})


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("Unknown x;", "a.cc:3: unknown type name 'Unknown'"),
        ('#include "absent.h"', "a.cc:3: 'absent.h' file not found"),
        ("#pragma clang __debug crash", "libclang crashed"),
    ],
)
def test_a_bad_unit_is_named_and_spoils_no_other(cli, tmp_path, fault, reason):
    outcome = exact_metrics(cli, with_bad_unit(tmp_path, fault))
    assert pick(outcome, "engine") == ENGINES
    assert f"a.cc: fell back to tokens: {reason}" in outcome.err


def test_falling_back_gives_the_token_engines_figures(cli, tmp_path):
    source = "#define check(x) x\nstruct A : Unknown { void f() { check(g()); } };\n"
    (row,) = exact_metrics(cli, write_project(tmp_path, {"a.cc": source})).rows
    assert row.pop("engine") == "tokens"
    assert [row] == cli("metrics", tmp_path, "--format=csv").rows


def test_a_hang_is_ended(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "SECONDS_PER_UNIT", 0.5)
    write_project(tmp_path, {"a.cc": '#include "pipe"\nstruct Bad {};\n'})
    os.mkfifo(tmp_path / "pipe")
    outcome = exact_metrics(cli, tmp_path)
    assert pick(outcome, "engine") == {"Bad": "tokens"}
    assert "a.cc: fell back to tokens: libclang did not finish in 0.5 seconds" in outcome.err


def test_nothing_is_run_loaded_or_written(tmp_path):
    script = f"#!/bin/sh\ntouch {tmp_path}/ran\n"
    files = {
        "a.cc": "struct A : Base {};\n",
        "pch.h": "struct Base {};\n",
        "pch.h.gch": "not a precompiled header",
        "c++": script,
        "msgspec.py": f"open({str(tmp_path / 'imported')!r}, 'w')\n",
        "evil.cfg": "-DBase=Broken\n",
    }
    flags = "-include pch.h -MD -MF a.d -MJ a.json -o a.o -fmodules -fmodules-cache-path=modules"
    flags += " -Xclang -load -Xclang ./evil.so -fplugin=./evil.so --config ./evil.cfg"
    entry = {"directory": str(tmp_path), "file": "a.cc", "arguments": ["./c++", *flags.split()]}
    write_files(tmp_path, files | {"compile_commands.json": json.dumps([entry])})
    (tmp_path / "c++").chmod(0o755)
    before = set(tmp_path.rglob("*"))
    python, *module = FAULTRANK
    command = [python, "-P", *module, "metrics", "--compile-commands=.", "--format=json"]
    rows = json.loads(subprocess.check_output(command, cwd=tmp_path))
    assert {row["name"]: row["engine"] for row in rows} == {"A": "libclang", "Base": "libclang"}
    assert set(tmp_path.rglob("*")) == before


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "there is no compilation database at"),
        ("[{", "is not a compilation database"),
        ('{"file": "a.cc"}', "is not a compilation database"),
        ('[{"file": "a.cc"}]', "missing required field `directory`"),
        ('[{"file": "a.cc", "directory": "."}]', "has no command or arguments"),
        ('[{"file": "a\\u0000", "directory": ".", "command": "cc"}]', "NUL character"),
        ("[]", "it is empty"),
        ('[{"file": "a.cc", "directory": "/moved", "command": "cc"}]', "its first is /moved/a.cc"),
    ],
)
def test_a_bad_database_is_refused(cli, tmp_path, content, cause):
    write_project(tmp_path, FILES)
    write_files(tmp_path, {"build/compile_commands.json": content})
    assert cause in exact_metrics(cli, tmp_path).refusal


def test_a_database_may_be_utf16(cli, tmp_path):
    database = write_project(tmp_path, FILES) / "build/compile_commands.json"
    database.write_bytes(database.read_text().encode("utf-16"))
    assert pick(exact_metrics(cli, tmp_path), "engine")["Good"] == "libclang"
