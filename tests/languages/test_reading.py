import subprocess
import sys
from contextlib import chdir

import pytest

from faultrank_extractor.languages.catalogue import LANGUAGES
from faultrank_extractor.languages.lizard import front_end
from faultrank_extractor.running import reader
from support import write_files
from support.languages import java_class

C_BODY = "{\n  if (a > 0 && b > 0) {\n    while (a > b) { a = a - 1; }\n  }\n  return a;\n}\n"
# Each has two parameters, a complexity of 4 and a nesting depth of 2.
SAMPLES = {
    "Shop.java": ("java", "Shop.pay", f"class Shop {{ int pay(int a, int b) {C_BODY} }}"),
    "Shop.cs": ("csharp", "Shop.Pay", f"class Shop {{ int Pay(int a, int b) {C_BODY} }}"),
    "shop.js": ("javascript", "pay", f"function pay(a, b) {C_BODY}"),
    "shop.mts": ("typescript", "pay", f"function pay(a: number, b: number): number {C_BODY}"),
    "shop.tsx": ("typescript", "pay", f"function pay(a, b) {C_BODY.replace('n a', 'n <i/>')}"),
    "shop.go": ("go", "Shop.Pay", f"func (s *Shop) Pay(a, b int) {C_BODY.replace('while', 'for')}"),
    "shop.rs": ("rust", "pay", f"fn pay(a: i32, b: i32) -> i32 {C_BODY}"),
    "shop.kt": ("kotlin", "pay", f"fun pay(a: Int, b: Int): Int {C_BODY}"),
    "shop.php": ("php", "pay", f"<?php function pay($a, $b) {C_BODY}"),
}


@pytest.fixture
def metrics(tmp_path, cli):
    def run(files, *options):
        write_files(tmp_path, files)
        return cli("metrics", tmp_path, "--language=all", "--format=csv", *options)

    return run


def test_each_language_gives_the_same_figures_for_the_same_function(metrics):
    rows = metrics({path: source for path, (*_, source) in SAMPLES.items()}).rows
    names = ("language", "name", "line", "sloc", "params", "cc", "max_nesting")
    assert {row["path"]: tuple(row[name] for name in names) for row in rows} == {
        path: (language, name, "1", "6", "2", "4", "2")
        for path, (language, name, _) in SAMPLES.items()
    }


def test_lizard_has_a_reader_for_every_extension():
    from lizard_languages import get_reader_for

    extensions = " ".join(
        one.extensions for one in LANGUAGES.values() if not one.has_classes
    ).split()
    assert [e for e in extensions if not get_reader_for(f"a.{e}")] == ["cts", "mts"]


@pytest.mark.parametrize("level", ["function", "file"])
def test_what_lizard_does_not_give_is_empty(metrics, level):
    files = {"A.java": java_class("A", 2), "b.py": "def f():\n    return 1\n"}
    java, python = metrics(files, "--level", level).rows
    metric_names = list(java)[5:]
    assert {name for name in metric_names if not java[name]} == java.keys() & LANGUAGES["java"].gaps
    assert all(python[name] for name in metric_names)


def test_languages_in_which_lizard_counts_no_parameters_or_nesting(repo, cli):
    cobol = "       PROCEDURE DIVISION.\n       MAIN.\n{}           STOP RUN.\n"
    repo.commit({"a.pl": f"sub pay {C_BODY}", "b.cbl": cobol.format("")})
    repo.write({"b.cbl": cobol.format("           IF A > 0 DISPLAY A END-IF\n" * 15)})
    options = ("--language=all", "--format=csv")
    rows = sorted(cli("rank", repo, *options).rows, key=lambda row: row["path"])
    assert [(row["params"], row["max_nesting"]) for row in rows] == [("", "2.0"), ("", "")]
    with chdir(repo.path):
        assert cli("diff", "HEAD", *options).column("why") == ["complexity 1 → 16"]


def test_nested_functions_and_top_level_code(metrics):
    source = (
        "if (a) { b(); }\nfunction load(x) {\n  x.map((y) => {\n    if (y) { z(); }\n  });\n}\n"
    )
    functions = metrics({"a.js": source}).rows
    assert [(f["name"], f["cc"]) for f in functions] == [("load", "1"), ("load.(anonymous)", "2")]
    (file,) = metrics({}, "--level=file").rows
    assert (file["loc"], file["functions"], file["cc"], file["max_cc"]) == ("6", "2", "5", "2")


def test_a_file_gives_the_same_rows_however_it_is_saved(metrics):
    text = java_class("Café", 3)
    saved = [text.replace("\n", "\r\n"), text.encode("utf-16"), text.encode("utf-8-sig"), text]
    rows = metrics({f"{n}/A.JAVA": content for n, content in enumerate(saved)}).rows
    assert [row | {"path": ""} for row in rows] == [rows[-1] | {"path": ""}] * 4


@pytest.mark.parametrize("comment", ["// #lizard forgives", "/* no GENERATED CODE here */"])
def test_lizards_own_directives_lose_no_function(metrics, comment):
    assert metrics({"A.java": java_class("A", 2, comment)}).column("cc") == ["3"]


def test_bad_files_are_named_and_spoil_nothing(metrics):
    outcome = metrics(
        {
            "Good.java": java_class("Good", 1),
            "Empty.java": "",
            "Cut.java": java_class("Cut", 3)[:-20],
            "Binary.java": b"\0\1",
            "deep.js": "function f() {\n" * 3000,
        }
    )
    assert outcome.column("name") == ["Good.run"]
    named = [line.partition(":")[0] for line in outcome.err.splitlines()[1:]]
    assert named == ["Binary.java", "Cut.java", "deep.js"]


@pytest.mark.parametrize(
    ("fault", "reason"),
    [("re.match('(a+)+b', 'a' * 99)", "did not finish in 3 seconds"), ("os._exit(9)", "crashed")],
)
def test_hang_or_crash_is_named_and_not_cached(metrics, monkeypatch, fault, reason):
    faulty = f"""
import os, re
from faultrank_extractor.languages.lizard import child
real = child.report_on
child.report_on = lambda extension, text: {fault} if "Bad" in text else real(extension, text)
child._main()
"""
    files = {f"{name}.java": java_class(name, 1) for name in ("A", "Bad", "C")}
    with monkeypatch.context() as patch:
        patch.setattr(front_end, "_CHILD", [sys.executable, "-c", faulty])
        patch.setattr(front_end, "SECONDS_PER_FILE", 3)
        outcome = metrics(files)
    assert outcome.column("name") == ["A.run", "C.run"]
    assert f"Bad.java: not read: lizard stopped: it {reason}" in outcome.err
    assert metrics({}).column("name") == ["A.run", "Bad.run", "C.run"]


def test_another_lizard_version_misses_the_cache(metrics, monkeypatch):
    assert metrics({"A.java": java_class("A", 1), "b.py": "def f(): pass"}).code == 0
    # From here on, only the cache can give a row for Java.
    monkeypatch.setattr(front_end, "_CHILD", [sys.executable, "-c", "raise SystemExit(9)"])
    assert metrics({}).column("name") == ["A.run", "f"]
    monkeypatch.setattr(reader, "library_stamp", lambda name: " lizard 99" * (name == "java"))
    assert metrics({}).column("name") == ["f"]


def test_default_run_loads_neither_lizard_nor_dask(project):
    project.commit({"A.java": java_class("A", 1)})
    command = [sys.executable, "-X", "importtime", "-m", "faultrank", "rank", project.path]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition(" ")[2] for line in log.splitlines()}
    assert "numpy" in imported
    assert imported.isdisjoint({"lizard", "distributed", front_end.__name__})
