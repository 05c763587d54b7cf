"""What all tests share: throwaway repositories, sample source, and the outcome of a command.

Each module here serves the folder of tests that has its name.
"""

import csv
import io
import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from faultrank.workspace.workspace import Workspace

ROOT = Path(__file__).parents[2]
FAULTRANK = [sys.executable, "-m", "faultrank"]
FIRST_COMMIT_TIME = 1_600_000_000


def write_files(folder, files):
    """Write text or bytes by relative path. None deletes the file."""
    for name, content in files.items():
        path = folder / name
        if content is None:
            path.unlink()
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


@dataclass
class Repo:
    path: Path
    day: int = 0  # of the next commit, counted from FIRST_COMMIT_TIME

    @classmethod
    def create(cls, path, *options):
        path.mkdir(parents=True)
        repo = cls(path)
        repo.git("init", "--quiet", "--initial-branch=main", *options)
        return repo

    def __str__(self):
        return str(self.path)

    def git(self, *arguments):
        identity = {
            "NAME": "Tester",
            "EMAIL": "tester@example.com",
            "DATE": f"{FIRST_COMMIT_TIME + self.day * 86400} +0000",
        }
        variables = {
            f"GIT_{role}_{key}": value
            for role in ("AUTHOR", "COMMITTER")
            for key, value in identity.items()
        }
        command = ["git", "-c", "maintenance.auto=false", "-C", self.path, *arguments]
        return subprocess.check_output(command, env=os.environ | variables, text=True).strip()

    def write(self, files):
        write_files(self.path, files)

    def commit(self, files=None, message="Change", day=None):
        """Write the files, commit everything, and return the commit's id."""
        self.day = self.day if day is None else day
        self.write(files or {})
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)
        return self.git("rev-parse", "HEAD")

    def clone(self, path, *options):
        self.git("config", "uploadpack.allowFilter", "true")
        self.git("clone", "--quiet", *options, self.path.as_uri(), path)
        return Repo(path, self.day)

    def object_file(self, name):
        """Where a loose object such as `HEAD:a.py` is kept."""
        object_id = self.git("rev-parse", name)
        return self.path / ".git/objects" / object_id[:2] / object_id[2:]


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def rows(self):
        """The rows of a successful run's CSV."""
        assert self.code == 0, self.err
        return list(csv.DictReader(io.StringIO(self.out)))

    @property
    def json(self):
        return json.loads(self.out)

    def column(self, name):
        return [row[name] for row in self.rows]

    @property
    def refusal(self):
        """The one line of a run that refused its input."""
        assert (self.code, self.out, self.err.count("\n")) == (2, "", 1), self.err
        return self.err.strip()


def python_class(name, methods=1, branches=0):
    """A class whose complexity is `methods * (1 + branches)`."""
    lines = [f"class {name}:"]
    for method in range(methods):
        lines.append(f"    def step{method}(self, value):")
        for branch in range(branches):
            lines += [f"        if value > {branch}:", f"            value -= {method}"]
        lines.append(f"        self.field{method} = value")
    return "\n".join(lines) + "\n"


def sample_project():
    return {f"app/part{n:02}.py": python_class(f"Part{n:02}", n, n) for n in range(1, 13)}


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.002)
    return result


def read_project(path):
    with Workspace(path) as workspace:
        return workspace.now(history=False).project
