import os
import shutil
import subprocess

import pytest

from faultrank_extractor.running.cache import cache_files, cache_folder
from support import FAULTRANK, Outcome, python_class

# Without these two capabilities, root is held to a file's mode like any other owner.
_LESSER = "-dac_override,-dac_read_search"
_AS_MORTAL = ["setpriv", f"--bounding-set={_LESSER}", f"--inh-caps={_LESSER}"]


@pytest.fixture
def mortal():
    """Run a command line in a process that file modes apply to."""
    if os.name != "posix" or (os.geteuid() == 0 and not shutil.which("setpriv")):
        pytest.skip("needs file modes and, for root, setpriv")
    prefix = _AS_MORTAL if os.geteuid() == 0 else []

    def call(*arguments):
        command = [*prefix, *FAULTRANK, *map(str, arguments)]
        run = subprocess.run(command, capture_output=True, text=True)
        return Outcome(run.returncode, run.stdout, run.stderr)

    return call


def test_read_only_cache_is_read_and_left_alone(project, cli, mortal):
    warm = cli("metrics", project)
    (file,) = cache_files(cache_folder())
    content = file.read_bytes()
    file.chmod(0o444)
    cache_folder().chmod(0o555)
    assert mortal("metrics", project) == warm

    project.write({"app/new.py": python_class("New")})
    outcome = mortal("metrics", project)
    assert (outcome.code, outcome.out) == (0, cli("metrics", project, "--no-cache").out)
    assert outcome.err.count("without the cache") == 1
    assert str(cache_folder()) in mortal("cache", "clear").refusal
    assert file.read_bytes() == content


@pytest.mark.parametrize("mode", [0o555, 0o000])
def test_closed_cache_folder_costs_one_line(project, cli, mortal, mode):
    cache_folder().chmod(mode)
    outcome, shown = mortal("metrics", project), mortal("cache")
    cache_folder().chmod(0o700)
    assert (outcome.code, outcome.out) == (0, cli("metrics", project, "--no-cache").out)
    assert outcome.err.count("without the cache") == 1
    assert "Traceback" not in shown.err


def test_unreadable_source_is_named_and_read_once_it_can_be(project, mortal):
    file = project.path / "app/part03.py"
    file.chmod(0o000)
    outcome = mortal("rank", project, "--format=csv")
    assert len(outcome.rows) == 11
    assert "app/part03.py: not read: permission denied" in outcome.err
    file.chmod(0o644)
    assert len(mortal("rank", project, "--format=csv").rows) == 12


@pytest.mark.parametrize("is_in_git", [True, False])
def test_unreadable_folder_is_named(project, mortal, is_in_git):
    project.commit({"closed/a.py": python_class("A")})
    if not is_in_git:
        shutil.rmtree(project.path / ".git")
    (project.path / "closed").chmod(0o000)
    outcome = mortal("metrics", project, "--format=csv")
    (project.path / "closed").chmod(0o700)
    assert len(outcome.rows) == 12
    assert outcome.err.splitlines()[1].startswith("closed/")


def test_output_that_cannot_be_written_gets_one_line(project, mortal, tmp_path):
    (tmp_path / "out").mkdir(mode=0o555)
    outcome = mortal("metrics", project, "-o", tmp_path / "out/a.csv")
    assert outcome.code == 2
    assert outcome.err.splitlines()[-1].startswith("faultrank: cannot write")
