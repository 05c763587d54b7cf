"""No command replaces what it reads, publishes a default string, or ends in a traceback."""

import os
import shutil
import subprocess
import sys

import pytest

import faultrank
from support import FAULTRANK, write_files


@pytest.mark.parametrize(
    "arguments",
    [
        "backtest --fixes kept.csv --export kept.csv",
        "backtest --fixes kept.csv -o link.csv",
        "rank --train kept.csv -o ./kept.csv",
        "predict kept.csv -o kept.csv",
        "evaluate kept.csv kept.csv --statistics kept.csv",
        "rank -o app/part01.py",
        "report --format json -o tool",
        "metrics -o faultrank.toml",
        "metrics -o .git/config",
        "metrics --compile-commands . -o compile_commands.json",
    ],
)
def test_no_input_or_source_is_replaced(project, cli, monkeypatch, arguments):
    files = {"kept.csv": "class,release\n", "tool": "#!/usr/bin/python\n", "faultrank.toml": ""}
    project.commit(files | {"compile_commands.json": "[]"})
    (project.path / "link.csv").symlink_to("kept.csv")
    monkeypatch.chdir(project.path)
    target = project.path / arguments.split()[-1]
    before = target.read_bytes()
    assert "write to another file" in cli(*arguments.split()).refusal
    assert target.read_bytes() == before


def test_one_result_does_not_replace_another(project, tmp_path, cli):
    output = tmp_path / "out.csv"
    assert "two results" in cli("backtest", project, "-o", output, "--export", output).refusal


def test_the_api_does_not_replace_source(project):
    with pytest.raises(faultrank.InputError, match="source code"):
        faultrank.report(project.path).write(project.path / "app/part01.py")


@pytest.mark.parametrize("redirection", ["/dev/stdout >> log", "/dev/fd/3 3>> log", "log >> log"])
def test_a_log_that_the_shell_opened_is_added_to(project, tmp_path, redirection):
    (tmp_path / "log").write_text("earlier\n")
    script = f'"$@" -o {redirection}'
    subprocess.run(
        ["sh", "-c", script, "-", *FAULTRANK, "metrics", project.path], cwd=tmp_path, check=True
    )
    assert (tmp_path / "log").read_text().startswith("earlier\nlanguage,")


DEFAULTS = {
    "a.py": '''def f(x, a="""{"k": "SECRET"}\n# SECRET""", b=rb'SECRET', c=f"{x}SECRET"):\n'''
    + "".join(" " * depth + f"if x > {depth}:\n" for depth in range(1, 30))
    + " " * 30
    + "pass\n",
    "a.cc": 'void g(auto a = R"x(")" SECRET)x",\n#if 0\nauto c = "SECRET"\n#endif\n) {}',
    "a.kt": 'fun h(a: String = """{"k": "SECRET"}""", b: String = "SECRET") { }',
    "a.js": "function i(a = `\" SECRET`, b = 'SECRET') { }",
}


def test_no_default_string_is_published(project, cli):
    project.write(DEFAULTS)
    project.git("add", "--all")
    report = cli("report", project, "--format=json", "--language=all")
    parameters = report.json["tables"]["function"]["columns"]["parameters"]
    assert sum('"…"' in one for one in parameters) >= 3
    check = cli("check", project, "--format=json")
    assert '"…"' in check.json[0]["parameters"]
    assert "SECRET" not in report.out + check.out


def run_with(prelude, *arguments):
    script = f"{prelude}\nfrom faultrank.__main__ import main\nmain()"
    return subprocess.run(
        [sys.executable, "-c", script, *map(str, arguments)], capture_output=True, text=True
    )


def test_no_temporary_folder_gets_one_line(project):
    done = run_with("import tempfile; tempfile._candidate_tempdir_list = list", "check", project)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "temporary" in done.stderr


def test_ctrl_c_during_the_first_import_gets_one_line():
    interrupt = (
        "event == 'import' and not args[0].startswith('faultrank') and signal.raise_signal(2)"
    )
    # Tests that run as a background job inherit an ignored Ctrl-C.
    heeded = "import signal, sys; signal.signal(2, signal.default_int_handler)"
    done = run_with(f"{heeded}; sys.addaudithook(lambda event, args: {interrupt})", "rank")
    assert (done.returncode, done.stderr) == (130, "faultrank: interrupted\n")


def test_a_crash_is_not_taken_for_a_finding(project):
    done = run_with("import faultrank.commands.check as c; c.check = None", "check", project)
    assert (done.returncode, "TypeError" in done.stderr) == (3, True)


def test_latin_1_subject_under_windows_codec(project, cli, monkeypatch):
    project.commit({"app/part12.py": "class Part12: x = 1\n"}, day=1)
    raw = subprocess.check_output(["git", "-C", project.path, "cat-file", "commit", "HEAD"])
    rewrite = ["git", "-C", project.path, "hash-object", "-t", "commit", "-w", "--stdin"]
    commit = subprocess.check_output(rewrite, input=raw.replace(b"Change", b"Fix caf\xe9"))
    project.git("reset", "--quiet", commit.decode().strip())
    monkeypatch.setattr(
        os,
        "fsdecode",
        lambda name: (
            os.fspath(name).decode("utf-8", "surrogatepass")
            if isinstance(name, bytes)
            else os.fspath(name)
        ),
    )
    assert "Fix caf\\xe9" in cli("explain", "Part12", project).out


def program(folder, script):
    write_files(folder, {"git": f"#!/bin/sh\n{script}\n"})
    (folder / "git").chmod(0o755)


def test_an_old_git_is_refused_by_name(project, tmp_path, cli, monkeypatch):
    program(tmp_path / "old", "echo git version 2.25.1")
    monkeypatch.setenv("PATH", str(tmp_path / "old"))
    assert "is git 2.25.1: it takes git 2.30 or later" in cli("rank", project).refusal


def test_git_is_never_the_projects_own(project, tmp_path, cli, monkeypatch):
    program(project.path, f"touch {tmp_path / 'ran'}")
    monkeypatch.chdir(project.path)
    real = os.path.dirname(shutil.which("git"))
    monkeypatch.setenv("PATH", os.pathsep.join([".", "", str(project.path), real, os.defpath]))
    assert cli("rank").code == cli("rank", "app").code == 0
    assert not (tmp_path / "ran").exists()
