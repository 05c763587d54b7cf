"""A libclang that cannot serve ends the run with one line."""

import ctypes.util
import sys

import pytest

from faultrank_extractor.languages.clang import library
from support.clang import exact_metrics, write_project

FILES = dict.fromkeys(("a.cc", "b.cc", "c.cc"), "struct A {};\n")


def test_missing_bindings(cli, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "clang.cindex", None)
    assert "[clang] extra" in exact_metrics(cli, write_project(tmp_path, FILES)).refusal


@pytest.mark.parametrize(
    ("file", "cause"),
    [("/absent/libclang.so", "/absent"), (ctypes.util.find_library("m"), "clang_")],
)
def test_a_library_that_is_absent_or_lacks_functions(cli, tmp_path, monkeypatch, file, cause):
    monkeypatch.setenv("LIBCLANG_LIBRARY_FILE", file)
    refusal = exact_metrics(cli, write_project(tmp_path, FILES)).refusal
    assert cause in refusal
    assert "set LIBCLANG_LIBRARY_FILE to libclang 18 or later" in refusal


def test_a_replaced_library_has_another_identity(tmp_path, monkeypatch):
    file = tmp_path / "libclang.so"
    monkeypatch.setenv("LIBCLANG_LIBRARY_FILE", str(file))
    file.write_text("old")
    before = library.identity()
    file.write_text("newer")
    assert library.identity() != before
