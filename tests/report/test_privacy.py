from pathlib import Path

import pytest

from faultrank.features.report.privacy import public_note, public_subject
from faultrank.signals.remote import parse_remote
from support import python_class
from support.report import write_all


@pytest.mark.parametrize(
    ("url", "pages"),
    [
        ("https://github.com/o/r.git", "https://github.com/o/r"),
        ("https://me:s3cret@GitHub.com/o/r/", "https://github.com/o/r"),
        ("https://me@corp.example:s3@cret@github.com/o/r?token=x", "https://github.com/o/r"),
        ("git@github.com:o/r.js.git", "https://github.com/o/r.js"),
        ("github.com-work:o/r", "https://github.com/o/r"),
        ("ssh://git@ssh.github.com:443/o/r.git", "https://github.com/o/r"),
        ("git://github.com/o/r", "https://github.com/o/r"),
        ("ssh://git@gitlab.corp.example:7999/a/b/c.git", "https://gitlab.corp.example/a/b/c/-"),
        ("http://ci:s3cret@gitlab.example:8080/a/b.git", "http://gitlab.example:8080/a/b/-"),
        ("https://github:1/s3cret@github.com/o/r", None),
        ("https://me:s3/cret@github.com/o/r", None),
        ('https://github.com/o/r"><script>', None),
        ("javascript://github.com/o/r", "https://github.com/o/r"),
        ("https://example.org/o/r.git", None),
        ("/srv/github.com/o/r", None),
        ("file://github/srv/r", None),
        ("C:/github/o/r", None),
    ],
)
def test_remote(url, pages):
    remote = parse_remote(url)
    assert (remote and remote.pages) == pages


def test_company_server_is_known_in_its_own_jobs(monkeypatch):
    monkeypatch.setenv("CI_SERVER_HOST", "git.corp.example")
    assert parse_remote("https://t:x@git.corp.example/a/b").pages.endswith("example/a/b/-")


@pytest.mark.parametrize(
    ("subject", "public"),
    [
        ("Patch from <ann.b+c@mail.example.org>.", "Patch from <[e-mail]>."),
        ("Use https://me:pw@host.example/x?token=abc", "Use https://host.example/x?token=…"),
        ("Drop '/home/ann/x.log' and C:\\Users\\ann\\y", "Drop '…/x.log' and …/y"),
        ("Read /srv/app/data", "Read app/data"),
        ("Fix /api/users, a/home/b, @cached and lib@1.2.3", None),
    ],
)
def test_subject(subject, public):
    assert public_subject(subject, Path("/srv/app")) == (public or subject)


def test_note():
    note = "git: bad /srv/other/objects/ab in /srv/app for a/b.py"
    assert public_note(note, Path("/srv/app")) == "git: bad …/ab in app for a/b.py"


@pytest.mark.parametrize("remote", ["https://ann:s3cret@github.com/o/r.git", None])
def test_nothing_private_reaches_any_format(project, cli, tmp_path, remote):
    project.git("remote", "add", "origin", remote or str(tmp_path / "mirror"))
    subject = f"Thank ann@example.org for {project.path}/log at https://ann:s3cret@example.org"
    source = python_class("Part12", 13, 13) + "def log_in(a='ann@example.org', b='s3cret'): pass\n"
    project.commit({"app/part12.py": source, "CODEOWNERS": "* @the/team\n"}, subject)
    texts = write_all(cli, project, tmp_path / "out", "--backtest")
    assert all("Thank [e-mail] for repo/log" in texts[name] for name in ("r.html", "r.json"))
    assert ("https://github.com/o/r/blob/" in texts["r.md"]) == bool(remote)
    for name, text in texts.items():
        for secret in ("s3cret", "@example", "Tester", "the/team", str(tmp_path)):
            assert secret not in text, name


def test_names_come_when_asked_for(project, cli, tmp_path):
    project.commit({"CODEOWNERS": "/app/ @the/team\n"})
    texts = write_all(cli, project, tmp_path / "out", "--names")
    assert "owned by `@the/team`" in texts["r.md"]
    assert all('"author":"Tester"' in texts[name] for name in ("r.html", "r.json"))
