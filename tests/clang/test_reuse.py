"""The same bytes out, whatever the cache and the workers, and no parsing done twice."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

from faultrank_extractor.exact import translation_units as reading
from faultrank_extractor.languages.clang import task
from faultrank_extractor.running.cache import Cache
from faultrank_extractor.running.pool import Pool
from faultrank_extractor.running.reader import Reader
from faultrank_extractor.sources.location import locate
from faultrank_extractor.sources.snapshots import take_snapshot
from support import write_files
from support.clang import exact_metrics, pick, write_database, write_project

FILES = {
    "include/common.h": "struct One {};\nstruct Two : One {};\nstruct Common : BASE {};\n",
    "a.cc": "#define BASE One\n#include <common.h>\n",
    "b.cc": "#define BASE Two\n#include <common.h>\n",
    "c.cc": "#if __has_include(<extra.h>)\nstruct Extra {};\n#endif\n",
}
FLAGS = "-I../first -I../include"


@pytest.fixture
def rerun(cli, tmp_path, monkeypatch):
    """After a first run, changes files, and gives the next outcome and the units that it parsed."""
    parsed = []

    def spy(request):
        parsed.append(request.file.rpartition("/")[2])
        return task.read_unit(request)

    def run(changes):
        parsed.clear()
        return exact_metrics(cli, write_files(tmp_path, changes), "--jobs=1"), sorted(parsed)

    monkeypatch.setattr(reading, "read_unit", spy)
    write_project(tmp_path, FILES, FLAGS)
    assert run({})[1] == ["a.cc", "b.cc", "c.cc"]
    return run


def test_the_first_unit_decides_a_header_whatever_the_jobs_and_the_cache(cli, tmp_path):
    write_project(tmp_path, FILES | {"a.cc": "#include <utility>\n" + FILES["a.cc"]}, FLAGS)
    runs = [exact_metrics(cli, tmp_path, *o) for o in (["-j3"], ["-j3"], ["-j1", "--no-cache"])]
    assert pick(runs[0], "dit")["Common"] == 1
    assert runs[0] == runs[1] == runs[2]


def test_only_units_that_a_change_reaches_are_parsed_again(rerun, tmp_path):
    assert rerun({"include/unrelated.h": ""})[1] == []
    outcome, parsed = rerun({"include/common.h": "struct One {};\nstruct Common {};\n"})
    assert (pick(outcome, "dit")["Common"], parsed) == (0, ["a.cc", "b.cc"])
    write_database(tmp_path, ["c.cc"], "-DOTHER")
    assert rerun({})[1] == ["c.cc"]


def test_a_header_passes_to_the_next_unit_and_a_new_one_may_hide_it(rerun):
    outcome, parsed = rerun({"a.cc": ""})
    assert (pick(outcome, "dit")["Common"], parsed) == (2, ["a.cc", "b.cc"])

    outcome, _ = rerun({"first/common.h": "struct Hiding {};\n", "first/extra.h": ""})
    engines = pick(outcome, "engine")
    assert [engines[n] for n in ("Hiding", "Extra", "Common")] == ["libclang", "libclang", "tokens"]


def test_any_executor_will_do_and_each_header_is_reported_once(tmp_path):
    reported = []

    class Pickling(ThreadPoolExecutor):
        def submit(self, *call):
            function, *arguments = pickle.loads(pickle.dumps(call))
            outcome = pickle.loads(pickle.dumps(function(*arguments)))
            reported.extend(outcome.facts)
            return super().submit(lambda: outcome)

    late = {f"d{number}.cc": FILES["b.cc"] for number in range(3)}
    snapshot = take_snapshot(locate(write_project(tmp_path, FILES | late, FLAGS)))
    with Pickling(1) as executor:
        reader = Reader(Cache(None), Pool(1, executor))
        found = reading.read_exactly(tmp_path / "build", snapshot, [*FILES, *late], reader)
    assert found.facts.keys() == {*FILES, *late}
    assert reported.count("include/common.h") == 2  # by the two that were in flight together
