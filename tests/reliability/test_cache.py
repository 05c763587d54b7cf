import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from faultrank_extractor.running.cache import Cache, cache_files, cache_folder
from faultrank_extractor.tokens.front_end import FrontEnd
from support import FAULTRANK, python_class


def change_cache(statement):
    with closing(sqlite3.connect(cache_files(cache_folder())[0])) as connection:
        connection.executescript(statement)


@pytest.fixture
def parsed(monkeypatch):
    """The sources that reach the engine."""
    sources, parse = [], FrontEnd.read

    def recording(front_end, batch):
        sources.extend(batch)
        return parse(front_end, batch)

    monkeypatch.setattr(FrontEnd, "read", recording)
    return sources


def test_each_content_is_parsed_once_from_disk_or_from_git(project, cli, parsed):
    project.commit({"app/copy.py": python_class("Part01", 1, 1)})
    cold = cli("rank", project, "--format=csv")
    assert len(parsed) == 12
    assert cli("rank", project, "--format=csv", "--rev=HEAD") == cold
    project.write({"app/copy.py": python_class("Edited")})
    assert "Edited" in cli("metrics", project).out
    assert len(parsed) == 13


def test_no_cache_writes_nothing(project, cli):
    assert cli("rank", project, "--no-cache").code == 0
    assert cache_files(cache_folder()) == []


@pytest.mark.parametrize(
    "damage",
    [
        lambda file: file.write_bytes(b"not a database" * 999),
        lambda file: os.truncate(file, file.stat().st_size // 2),
        lambda file: change_cache("UPDATE entries SET value = zeroblob(length(value))"),
        lambda file: change_cache("DROP TABLE entries; CREATE TABLE entries (older, layout)"),
    ],
    ids=["garbage", "truncated", "wrong values", "outdated"],
)
def test_damaged_cache_rebuilds_itself(project, cli, parsed, damage):
    expected = cli("metrics", project)
    damage(cache_files(cache_folder())[0])
    assert cli("metrics", project) == expected
    parsed.clear()
    assert cli("metrics", project) == expected
    assert parsed == []


def test_unusable_folder_costs_one_line(project, cli, monkeypatch):
    expected = cli("metrics", project)
    monkeypatch.setenv("FAULTRANK_CACHE_DIR", str(project.path / "app/part01.py/cache"))
    outcome = cli("metrics", project)
    assert (outcome.code, outcome.out) == (0, expected.out)
    assert outcome.err.count("without the cache") == 1


def test_full_disk_costs_one_line(project, cli):
    command = ["sh", "-c", 'ulimit -f 8; exec "$@"', "sh", *FAULTRANK, "metrics", project.path]
    outcome = subprocess.run(command, capture_output=True, text=True, check=True)
    assert outcome.stdout == cli("metrics", project).out
    assert outcome.stderr.count("without the cache") == 1


def test_kill_in_mid_write_loses_nothing_older(project, cli, parsed):
    expected = cli("metrics", project)
    writer = (
        "import os, sqlite3, sys; c = sqlite3.connect(sys.argv[1]);"
        "c.execute('PRAGMA cache_size = 1');"
        "c.execute('UPDATE entries SET value = zeroblob(99999)'); os.kill(os.getpid(), 9)"
    )
    subprocess.run([sys.executable, "-c", writer, cache_files(cache_folder())[0]], check=False)
    assert len(cache_files(cache_folder())) == 2  # the journal is there
    parsed.clear()
    assert cli("metrics", project) == expected
    assert parsed == []


def test_eight_runs_share_one_cache(project, cli):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    runs = [subprocess.Popen([*FAULTRANK, "rank", project.path], **pipes) for _ in range(8)]
    expected = cli("rank", project, "--no-cache")
    assert {run.communicate() for run in runs} == {(expected.out, expected.err)}


def test_cache_that_another_run_holds_is_used_again_once_it_is_free(monkeypatch):
    monkeypatch.setattr("faultrank_extractor.running.cache._SECONDS_TO_WAIT_FOR_LOCK", 0.01)
    with Cache(cache_folder()) as cache:
        cache.put("kind", "old", b"1")
    other = sqlite3.connect(cache_files(cache_folder())[0])
    other.execute("BEGIN EXCLUSIVE")
    with Cache(cache_folder()) as cache:
        assert cache.get("kind", ["old"]) == {}
        other.close()
        assert cache.get("kind", ["old"]) == {"old": b"1"}
        cache.put("kind", "new", b"2")
    with Cache(cache_folder()) as later:
        assert (cache.problem, later.get("kind", ["new"])) == ("", {"new": b"2"})


def test_limit_drops_what_was_least_recently_used(monkeypatch):
    monkeypatch.setenv("FAULTRANK_CACHE_LIMIT_MB", "1")
    keys = [str(n) for n in range(12)]
    with Cache(cache_folder()) as cache:
        for key in keys[:8]:
            cache.put("kind", key, bytes(100_000))
    change_cache("UPDATE entries SET day_used = day_used - 1")
    with Cache(cache_folder()) as cache:
        cache.get("kind", ["0"])
        for key in keys[8:]:
            cache.put("kind", key, bytes(100_000))
    with Cache(cache_folder()) as cache:
        assert set(keys) - set(cache.get("kind", keys)) == {"1", "2", "3", "4"}


def test_cache_command_shows_and_clears_only_its_own_files(project, cli):
    cli("metrics", project)
    (cache_folder() / "theirs.txt").touch()
    assert str(cache_folder()) in cli("cache").out
    assert cli("cache", "clear").code == 0
    assert [file.name for file in cache_folder().iterdir()] == ["theirs.txt"]
