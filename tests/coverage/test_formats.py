import gzip
import json
import shutil
import subprocess
import tracemalloc

import pytest

from faultrank.signals.coverage.formats import read_report
from support import write_files
from support.coverage import PARTLY, WHOLLY, cobertura, coverage_json, lcov

FILES = {"src/shop/cart.py": PARTLY, "src/shop/order.py": WHOLLY}
SAVINGS = {
    "plain": str.encode,
    "gzipped": lambda text: gzip.compress(text.encode()),
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "powershell": lambda text: text.encode("utf-16"),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("write", [cobertura, lcov, coverage_json])
def test_each_format_gives_the_same_however_it_is_saved(shares, write, saving):
    known, notes = shares(SAVINGS[saving](write(FILES)))
    assert known == {"Cart": 0.67, "Order": 1}
    assert "known for 2 of 6 files: tests run 15 of 18 lines" in notes


def test_a_line_ran_if_it_did_in_any_report(shares):
    other = lcov({"src/shop/cart.py": {6: 1, 7: 0}})
    assert shares(cobertura(FILES), other)[0] == {"Cart": 0.78, "Order": 1}
    assert shares(lcov(FILES) + other)[0] == {"Cart": 0.78, "Order": 1}


def test_docstrings_and_excluded_lines_that_ran_do_not_count(shares):
    lines = {"executed_lines": [1, 2, 4, 9, 10], "missing_lines": [5], "excluded_lines": [9, 10]}
    assert shares(json.dumps({"files": {"src/shop/cart.py": lines}}))[0] == {"Cart": 0.67}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "it is empty"),
        ("name,bugs\n", "not Cobertura XML"),
        ("<testsuites/>", "not Cobertura XML"),
        ("<coverage><project/></coverage>", "not Cobertura XML"),
        ('{"name": "shop"}', "not Cobertura XML"),
        ('{"files": []}', "not Cobertura XML"),
        ('{"files": {"a.py": 3}}', "damaged"),
        (b"SQLite format 3\0", "run `coverage xml`"),
        (lcov(FILES)[:-20], "cut short"),
        (coverage_json(FILES)[:-40], "cut short"),
        (cobertura(FILES)[:-40], "cut short"),
        (gzip.compress(lcov(FILES).encode(), mtime=0)[:-12], "cut short"),
        (lcov({"src/shop/cart.py": {10**30: 1}}), "damaged"),
        ('<!DOCTYPE c [<!ENTITY a "aa">]><coverage>&a;</coverage>', "declares XML entities"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_is_no_report_is_refused_in_one_line(shop, cli, tmp_path, content, cause):
    file = write_files(tmp_path, {"report": content}) / "report"
    assert cause in cli("rank", shop, "--coverage", file).refusal


@pytest.mark.parametrize("write", [cobertura, lcov, coverage_json])
def test_a_report_is_never_held_whole(tmp_path, write, monkeypatch):
    monkeypatch.setattr("faultrank.signals.coverage.formats._CHUNK", 1000)
    lines = dict.fromkeys(range(10_000, 10_100), 1)
    file = write_files(tmp_path, {"r": write({f"{n}.py": lines for n in range(300)})}) / "r"
    tracemalloc.start()
    count = sum(len(entry.ran) for entry in read_report(file))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 30_000
    assert peak < file.stat().st_size / 2


@pytest.mark.skipif(not (shutil.which("g++") and shutil.which("gcov")), reason="needs GCC")
def test_the_lines_of_a_real_cpp_run_go_to_their_classes(repo, cli, tmp_path):
    repo.commit(
        {
            "box.h": "struct Box {\n  int open(int);\n  int shut();\n};\nstruct Lid {};\n",
            "box.cc": '#include "box.h"\n\nint Box::open(int n) {\n  return n;\n}\n\n'
            "int Box::shut() {\n  return 0;\n}\n\nint main() { return Box().open(0); }\n",
        }
    )
    script = f"g++ --coverage -c {repo}/box.cc && g++ --coverage box.o && ./a.out && gcov -tj box.o"
    [file] = json.loads(subprocess.check_output(script, shell=True, cwd=tmp_path))["files"]
    hits = {line["line_number"]: line["count"] for line in file["lines"]}
    report = write_files(tmp_path, {"r": lcov({file["file"]: hits})}) / "r"
    rows = cli("rank", repo, "--coverage", report, "--format=csv").rows
    assert {row["name"]: row["coverage"] for row in rows} == {"Box": "0.5", "Lid": ""}
