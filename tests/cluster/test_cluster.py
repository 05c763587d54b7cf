import json
import shutil
import socket
import subprocess
import sys
from concurrent.futures import BrokenExecutor
from contextlib import closing

import pytest

import faultrank
from faultrank_extractor.releases import series
from faultrank_extractor.running import cluster as executor
from faultrank_extractor.running.cache import cache_files, cache_folder
from support import FAULTRANK, ROOT, python_class, wait_for, write_files
from support.cluster import LocalCluster

METRICS = ("metrics", "--format=csv", "--no-cache")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with closing(LocalCluster(tmp_path_factory.mktemp("cluster"))) as started:
        started.add_workers(2)
        yield started


@pytest.fixture
def bare_cluster(tmp_path_factory):
    """A scheduler of its own, without workers."""
    with closing(LocalCluster(tmp_path_factory.mktemp("cluster"))) as started:
        yield started


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    files = {f"m{n}.py": python_class(f"C{n}", 30 + n % 9, 30) for n in range(200)}
    return write_files(tmp_path_factory.mktemp("large"), files)


def tasks_for(cluster, cli, *arguments):
    """How many tasks each worker ran for a command, whose output is the same as without them."""
    before = cluster.tasks_run()
    outcome = cli(*arguments, cluster.option)
    assert outcome.rows
    assert outcome == cli(*arguments)
    return [count - before[worker] for worker, count in cluster.tasks_run().items()]


def test_both_workers_share_the_extraction(cluster, large, cli):
    assert all(tasks_for(cluster, cli, *METRICS, large))


def test_lizard_runs_on_the_workers(cluster, tmp_path, cli):
    write_files(tmp_path, {"A.java": "class A { int f(int x) { return x > 0 ? 1 : 2; } }"})
    assert sum(tasks_for(cluster, cli, *METRICS, tmp_path, "--language=java")) == 1


def test_releases_are_read_and_linked_on_the_workers(cluster, project, cli, monkeypatch):
    monkeypatch.setattr(series, "_FACT_BYTES_WORTH_SENDING", 0)
    for number in (1, 2, 3):
        project.commit({"app/new.py": python_class("New", number)}, day=number)
        project.git("tag", f"v{number}.0")
    # Each release has a batch to parse, and all but the last are sent to be linked.
    assert sum(tasks_for(cluster, cli, *METRICS, project, "--releases")) == 5


def test_libclang_runs_on_the_workers(cluster, tmp_path, cli):
    pytest.importorskip("clang.cindex", reason="needs the [clang] extra")
    units = [
        {"directory": str(tmp_path), "file": f, "command": f"c++ -c {f}"} for f in ("a.cc", "b.cc")
    ]
    files = {"a.cc": "struct A { int f() { return 1; } };", "b.cc": "struct B { int x; };"}
    write_files(tmp_path, files | {"compile_commands.json": json.dumps(units)})
    arguments = (*METRICS, tmp_path, "--compile-commands", tmp_path)
    assert sum(tasks_for(cluster, cli, *arguments)) == 3
    assert cli(*arguments, cluster.option).column("engine") == ["libclang"] * 2


def test_python_api_takes_a_scheduler(cluster, project):
    frame = faultrank.rank(project.path, scheduler=cluster.address)
    assert frame.equals(faultrank.rank(project.path, cache=False))


def test_workers_must_see_the_compilation_database(cluster, tmp_path):
    with pytest.raises(ValueError, match="must see the same"):
        executor.Cluster(cluster.address, shared_paths=[str(tmp_path / "elsewhere")])


@pytest.mark.parametrize("victims", ["one worker", "all workers", "scheduler"])
def test_kills_in_mid_run_do_not_change_the_result(bare_cluster, large, cli, victims):
    workers = bare_cluster.add_workers(2 if victims == "one worker" else 1)
    address, worker = next(iter(workers.items()))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    run = subprocess.Popen([*FAULTRANK, *METRICS, large, bare_cluster.option], **pipes)
    wait_for(lambda: bare_cluster.client.processing()[address])
    if victims == "scheduler":
        bare_cluster.client.close()
    (bare_cluster.scheduler if victims == "scheduler" else worker).kill()
    out, err = run.communicate(timeout=120)
    assert (run.returncode, out) == (0, cli(*METRICS, large).out)
    count, *remarks = err.splitlines()
    assert count == "Read 200 files."
    expected = [] if victims == "one worker" else ["Went on without the cluster"]
    assert [remark.partition(" at ")[0] for remark in remarks] == expected


def test_no_workers_and_then_one_with_other_code(bare_cluster, project, cli, tmp_path, monkeypatch):
    monkeypatch.setattr(executor, "_SECONDS_TO_WAIT_FOR_A_WORKER", 0.2)
    assert "has no workers" in cli("rank", project, bare_cluster.option).refusal

    other = tmp_path / "other"
    shutil.copytree(ROOT / "extractor", other)
    write_files(other, {"faultrank_extractor/newer.py": "NEWER = True"})
    (ours,) = bare_cluster.add_workers(1).values()
    with executor.Cluster(bare_cluster.address) as connected:
        bare_cluster.add_workers(1, PYTHONPATH=str(other))
        ours.kill()
        with pytest.raises(BrokenExecutor, match="a worker has faultrank"):
            connected.submit(abs, -1).result()
    assert "; install ours, faultrank" in cli("rank", project, bare_cluster.option).refusal
    assert cache_files(cache_folder()) == []


def test_closed_port_gets_one_line(project, cli, monkeypatch):
    monkeypatch.setattr(executor, "_SECONDS_TO_CONNECT", 0.3)
    with socket.socket() as reserved:  # bound, but not listening
        reserved.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{reserved.getsockname()[1]}"
        outcome = cli("rank", project, "--scheduler", address)
    assert outcome.refusal == f"faultrank: no Dask scheduler answers at {address}"


@pytest.mark.parametrize("address", ["", "bogus://127.0.0.1:1", "127.0.0.1:port"])
def test_bad_address_gets_one_line(project, cli, address):
    assert "scheduler" in cli("rank", project, "--scheduler", address).refusal


def test_missing_extra_is_named(cluster, project, cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "[cluster] extra" in cli("rank", project, cluster.option).refusal


@pytest.mark.parametrize("file", ["faultrank.toml", "pyproject.toml"])
def test_a_project_cannot_name_the_scheduler(cluster, project, cli, file):
    project.commit({file: f"[tool.faultrank]\nscheduler = '{cluster.address}'"})
    before = cluster.tasks_run()
    for arguments in ([], ["--rev=HEAD"]):
        assert "may not choose the host" in cli("rank", project, *arguments).refusal
    assert cluster.tasks_run() == before
