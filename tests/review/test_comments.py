"""A review in CI: its formats, and its comment on local stand-ins for GitHub and GitLab."""

import json
import os
import re
import subprocess
import sysconfig
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest
import yaml

from support import ROOT
from support.review import commit_as, replaced

CART = "app/cart.py"
ROUTES = {  # the list of comments, the method and path that update one, and who we are
    "github": (
        "/repos/o/r/issues/7/comments",
        "PATCH /repos/o/r/issues/comments/",
        {"user": {"id": 9, "type": "Bot"}},
    ),
    "gitlab": (
        "/projects/5/merge_requests/7/notes",
        "PUT /projects/5/merge_requests/7/notes/",
        {"author": {"id": 9}},
    ),
}


class StandIn(BaseHTTPRequestHandler):
    def answer(self):
        server, url = self.server, urlsplit(self.path)
        listing, update, ours = ROUTES[server.service]
        request = f"{self.command} {url.path}"
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        if self.headers["Authorization"] not in ("Bearer secret", "Bearer read-only"):
            return 401, {}
        if request == "GET /user":
            return (403, {}) if server.service == "github" else (200, {"id": 9})
        if request == f"GET {listing}":
            page, size = (int(parse_qs(url.query)[name][0]) for name in ("page", "per_page"))
            return 200, server.comments[(page - 1) * size : page * size]
        if self.headers["Authorization"] == "Bearer read-only":
            return 403, {}
        if request == f"POST {listing}":
            server.comments.append({"id": len(server.comments), **ours, **body})
            return 201, server.comments[-1]
        if request.startswith(update):
            server.comments[int(request.removeprefix(update))] |= body
            return 200, {}
        return 404, {}

    def do_GET(self):
        status, document = self.answer()
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(document).encode())

    do_POST = do_PUT = do_PATCH = do_GET

    def log_message(self, *arguments):
        pass


@pytest.fixture
def serve(monkeypatch, tmp_path):
    """Start a stand-in, and set the variables of that service's jobs. Returns its comments."""
    server = HTTPServer(("127.0.0.1", 0), StandIn)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()

    def start(service, token="secret"):
        server.service, server.comments = service, []
        url, event = f"http://127.0.0.1:{server.server_port}", tmp_path / "event.json"
        event.write_text('{"pull_request": {"number": 7}}')
        github = {
            "API_URL": url,
            "REPOSITORY": "o/r",
            "EVENT_PATH": event,
            "STEP_SUMMARY": tmp_path / "summary",
        }
        gitlab = {"API_V4_URL": url, "MERGE_REQUEST_PROJECT_ID": 5, "MERGE_REQUEST_IID": 7}
        prefix, variables = ("GITHUB_", github) if service == "github" else ("CI_", gitlab)
        for name, value in variables.items():
            monkeypatch.setenv(prefix + name, str(value))
        monkeypatch.setenv(f"{service.upper()}_TOKEN", token)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        return server.comments

    yield start
    server.shutdown()
    server.server_close()


@pytest.fixture
def proposed(shop):
    """A branch that undoes a fix whose author and subject would mention people."""
    shop.git("remote", "add", "origin", "https://github.com/o/r")
    commit_as(
        shop,
        "@octocat",
        replaced(shop, CART, "amount = 0", "amount = 0.0"),
        "Fix #1 for @team/all `x` | <b>",
    )
    shop.git("checkout", "-qb", "topic")
    shop.commit(replaced(shop, CART, "amount = 0.0", "amount = 1"))
    return shop


@pytest.mark.parametrize("service", ROUTES)
def test_one_comment_is_updated_and_nobody_elses(proposed, cli, serve, service):
    comments = serve(service)
    assert cli("review", proposed, "--comment").err == "Posted the comment.\n"
    stranger = {"user": {"id": 1, "type": "User"}, "author": {"id": 1}, "body": comments[0]["body"]}
    comments[:] = [*({**stranger, "id": n} for n in range(150)), comments[0] | {"id": 150}]
    proposed.write(replaced(proposed, CART, "[]", "[None]"))
    assert cli("review", proposed, "--comment").err == "Updated the comment.\n"
    assert ["Cart.clear" in comment["body"] for comment in comments] == [False] * 150 + [True]


@pytest.mark.parametrize(
    ("token", "why"),
    [("", "is not set"), ("read-only", "answered 403"), ("a\nb", "could not be read")],
)
def test_a_fork_gets_the_job_summary(proposed, cli, serve, tmp_path, token, why):
    comments = serve("github", token)
    outcome = cli("review", proposed, "--comment")
    assert (outcome.code, comments) == (0, [])
    assert why in outcome.err
    assert "Cart.total" in (tmp_path / "summary").read_text()


def run_script(script, repo, **variables):
    path = f"{sysconfig.get_path('scripts')}{os.pathsep}{os.environ['PATH']}"
    shell = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script]
    variables = os.environ | variables | {"PATH": path}
    return subprocess.check_output(shell, cwd=repo.path, env=variables, text=True)


def trial_merge(repo):
    """Check out a merge with a main branch that has moved on. Returns the two tips."""
    repo.git("checkout", "-q", "main")
    target = repo.commit(replaced(repo, "app/part12.py", "value -= 3", "value -= 4"))
    repo.git("checkout", "-q", "--detach")
    repo.git("merge", "-q", "--no-edit", "topic")
    return target, repo.git("rev-parse", "topic")


def test_the_action_posts_and_never_fails(proposed, serve):
    steps = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"]
    (script,) = (step["run"] for step in steps if step.get("id") == "review")
    comments, (_, tip) = serve("github"), trial_merge(proposed)
    variables = {"FAULTRANK": "faultrank", "REVIEW_PATH": ".", "GITHUB_BASE_REF": "main"}
    run_script(script, proposed, REVIEW_TIP=tip, **variables)
    assert f"/blob/{tip}/{CART}" in comments[0]["body"]
    assert "Part12" not in comments[0]["body"]
    assert "::warning::" in run_script(script, proposed, REVIEW_TIP="unknown", **variables)


def test_the_gitlab_job_posts(proposed, serve):
    job = yaml.safe_load((ROOT / "examples/gitlab-review.yml").read_text())["faultrank-review"]
    comments, (target, tip) = serve("gitlab"), trial_merge(proposed)
    shas = {"CI_MERGE_REQUEST_TARGET_BRANCH_SHA": target, "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA": tip}
    assert "Cart.total" in run_script(job["script"][-1], proposed, **shas)
    assert f"Against {target[:10]}: +1 -1 lines" in comments[0]["body"]


def test_markdown_mentions_nobody(proposed, cli):
    text = cli("review", proposed, "--to-ref=HEAD", "--format=markdown").out
    assert "octocat" in text
    assert f"(https://github.com/o/r/blob/{proposed.git('rev-parse', 'HEAD')}/{CART}#L4)" in text
    assert not re.search("@|#1|<b>", re.sub(r"`[^`]*`|&#\d+;", "", text))


def test_ci_formats_hold_no_errors(proposed, cli):
    (result,) = cli("review", proposed, "--format=sarif").json["runs"][0]["results"]
    assert (result["ruleId"], result["level"]) == ("undone-fix", "note")
    (issue,) = cli("review", proposed, "--format=gitlab").json
    assert issue["location"] == {"path": CART, "lines": {"begin": 4}}
    assert cli("review", proposed, "--format=github").out.startswith(
        f"::notice file={CART},line=4,"
    )
