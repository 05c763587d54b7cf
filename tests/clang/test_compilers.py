"""Commands that are valid for their own compiler, and the headers that come with it."""

import json
import platform
import shutil

import pytest

from support import write_files
from support.clang import exact_metrics, pick, write_project

needs_gcc = pytest.mark.skipif(platform.system() != "Linux", reason="`gcc` must be GCC")


def read(cli, folder, command, source):
    entry = {"directory": ".", "file": f"../{command.split()[-1]}", "command": command}
    write_files(folder, {command.split()[-1]: source})
    write_files(folder, {"build/compile_commands.json": json.dumps([entry])})
    outcome = exact_metrics(cli, folder)
    assert "fell back" not in outcome.err
    return outcome


def required(condition):
    return f"#if !({condition})\n#error unsupported\n#endif\n"


@pytest.mark.parametrize("flags", ["-stdlib=libc++", "-nostdinc++"])
def test_the_standard_library_is_found(cli, tmp_path, flags):
    source = """#include <stddef.h>
#include <utility>
struct Item {};
struct Store : std::pair<Item, size_t> {};
"""
    outcome = read(cli, tmp_path, f"c++ {flags} a.cc", source)
    assert pick(outcome, "dit", "ce")["Store"] == (1, 1)


def test_a_cross_build_gets_none_of_this_systems_headers(cli, tmp_path):
    write_files(tmp_path, {"board/usr/include/stdlib.h": "#define BOARD 1\n"})
    source = "#include <stddef.h>\n#include <stdlib.h>\nstruct A { size_t n; };\n"
    command = "c++ --target=arm-linux-gnueabi --sysroot ../board a.cc"
    assert pick(read(cli, tmp_path, command, source + required("BOARD")), "nof") == {"A": 1}


@needs_gcc
def test_code_under_an_openmp_pragma_is_read(cli, tmp_path):
    source = """#include <omp.h>
struct Cell {};
struct Grid {
  void fill() {
#pragma omp parallel for
    for (int i = 0; i < omp_get_max_threads(); ++i) { Cell cell; }
  }
};
"""
    outcome = read(cli, tmp_path, "g++ -fopenmp a.cc", required("_OPENMP") + source)
    assert pick(outcome, "ce", "rfc")["Grid"] == (1, 2)


@needs_gcc
@pytest.mark.skipif(platform.machine() != "x86_64", reason="these headers are x86's")
def test_builtins_that_only_gcc_has_spoil_nothing(cli, tmp_path):
    source = """#include <immintrin.h>
#include <quadmath.h>
struct Lanes {
  __m128i held;
  __m128i turned() { return _mm_shuffle_epi32(held, 27); }
  __m128i doubled() { return _mm_add_epi32(held, held); }
};
"""
    assert pick(read(cli, tmp_path, "g++ a.cc", source), "nom", "nof", "lcom")["Lanes"] == (2, 1, 0)


@needs_gcc
@pytest.mark.parametrize("command", ["g++ a.cc", "gcc -D_GNU_SOURCE -std=c++17 a.c"])
def test_a_project_may_insist_on_a_recent_gcc(cli, tmp_path, command):
    source = (
        "#include <stdio.h>\n#include <stdlib.h>\n#include <stdatomic.h>\nstruct A { FILE *f; };\n"
    )
    outcome = read(cli, tmp_path, command, source + required("__GNUC__ >= 7"))
    assert pick(outcome, "engine") == {"A": "libclang"}


@needs_gcc
def test_a_real_error_is_named_rather_than_the_guard_before_it(cli, tmp_path):
    write_project(tmp_path, {"a.cc": required("__GNUC__ >= 7") + "struct A { Unknown x; };\n"})
    assert "a.cc:4: unknown type name 'Unknown'" in exact_metrics(cli, tmp_path).err


@pytest.mark.parametrize(
    ("command", "prelude"),
    [
        ("cl.exe /std:clatest a.c", required("__STDC_VERSION__ > 201710 && _MSC_VER && _WIN32")),
        ("cl /openmp a.cc", required("_MSC_VER >= 1920 && _OPENMP") + "#include <cstdlib>\n"),
    ],
)
def test_cl_commands_are_read_as_microsofts(cli, tmp_path, command, prelude):
    outcome = read(cli, tmp_path, command, prelude + "struct A { __int64 size; };\n")
    assert pick(outcome, "nof", "engine") == {"A": (1, "libclang")}


def test_no_compiler_is_taken_from_the_project(cli, tmp_path, monkeypatch):
    write_project(tmp_path, {"a.cc": "struct A {};\n", "gcc": "#!/bin/sh\n: > ran\n"})
    (tmp_path / "gcc").chmod(0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f".:{tmp_path}", prepend=":")
    assert pick(exact_metrics(cli, tmp_path), "engine") == {"A": "libclang"}
    assert not (tmp_path / "ran").exists()


def test_a_machine_without_a_compiler_gets_one_line(cli, tmp_path, monkeypatch):
    project = write_project(tmp_path / "app", {"a.cc": "struct A {};\n"})
    (tmp_path / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("LIBCLANG_LIBRARY_FILE", raising=False)
    assert "put gcc or clang on the PATH" in exact_metrics(cli, project).refusal
