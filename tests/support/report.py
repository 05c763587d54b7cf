"""Projects to report on, the programs that the report's tests need, and a page's contents."""

import base64
import os
import re
import shutil
import zlib

import pytest

from support import python_class, sample_project

FILES = ("r.html", "r.md", "r.json", "r.sarif", "gl-code-quality-report.json")
ODD_FOLDER = "x</script><img src=x onerror=alert(1)> \"q\" 'r' &amp; %{label}"
ODD_PATH = f"{ODD_FOLDER}/a|b`c` @octocat #1 [l](u) *s* \\|.py"
ODD_SUBJECT = "Fix </script><script>alert(2)</script> <b>bold</b>"


def program(*names):
    """The first that is installed. Without any, the test is skipped, but in CI it fails."""
    found = next(filter(None, map(shutil.which, names)), None)
    if not found:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"{names[0]} is not on the PATH: .ci/run shows how to install it")
    return found


def release_twice(repo):
    """Since v1.1, Part11 got worse, Part10 improved, Part01 went and Fresh came."""
    repo.commit(sample_project() | {"lib/deep/tool.py": python_class("Tool", 2, 1)}, day=0)
    repo.git("tag", "v1.0")
    repo.commit({"app/part11.py": python_class("Part11", 11, 12)}, day=10)
    repo.git("tag", "v1.1")
    repo.commit({"app/part11.py": python_class("Part11", 13, 18)}, "Grow Part11", day=20)
    changed = {
        "app/part10.py": python_class("Part10", 10, 6),
        "app/part01.py": None,
        "lib/fresh.py": "class Fresh:\n    size = 1\n",
        "tests/test_app.py": "",
    }
    repo.commit(changed, day=30)
    return repo


def knot(word):
    """A class whose one method has loops that are worth extracting."""
    loop = "        for item in value:\n            if item:\n" + "".join(
        f"                if item > {n}:\n                    print({word!r})\n" for n in range(4)
    )
    return "class Knot:\n    def run(self, value):\n" + (loop + "        print()\n") * 3


def add_odd_names(repo):
    """The riskiest class, the last release and a commit all get names that are markup."""
    repo.commit({ODD_PATH: python_class("Odd", 14, 14)})
    repo.git("tag", "v1.2")
    repo.git("tag", "<b>@octocat</b>|`x`")
    repo.commit({ODD_PATH: python_class("Odd", 20, 20), ODD_PATH + "2.py": "f(\n"}, ODD_SUBJECT)
    return repo


def write_all(cli, project, folder, *options):
    """Every format's text by file name, with a page's packed data spelled out."""
    folder.mkdir(exist_ok=True)
    outcome = cli("report", project, *options, *(f"--output={folder / name}" for name in FILES))
    assert outcome.code == 0, outcome.err
    texts = {name: (folder / name).read_text() for name in FILES}
    for packed in re.findall(r'application/octet-stream">([^<]*)', texts["r.html"]):
        texts["r.html"] += zlib.decompress(base64.b64decode(packed)).decode()
    return texts
