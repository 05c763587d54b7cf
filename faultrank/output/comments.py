"""One comment on the pull or merge request of a CI job, which later runs update."""

import hashlib
import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

_PER_PAGE = 100
_MOST_PAGES = 50
_SECONDS = 30
_FORBIDDEN = 403


class _CannotPost(Exception):
    pass


@dataclass(frozen=True)
class _Thread:
    """What GitHub and GitLab name differently."""

    api: str
    token: str
    comments: str  # the path of the list
    one_comment: str  # and that under which each has its id
    update: str  # the method
    author: str  # a comment's field

    def post(self, marker: str, text: str) -> str:
        body, me = {"body": f"{marker}\n{text}\n"}, self._user()
        for comment in self._all():
            # Anybody can write the marker, and could then put words under our name.
            author = comment[self.author] or {}
            is_ours = author.get("id") == me if me else author.get("type") == "Bot"
            if is_ours and comment["body"].startswith(marker):
                self._ask(self.update, f"{self.one_comment}/{comment['id']}", body)
                return "Updated the comment."
        self._ask("POST", self.comments, body)
        return "Posted the comment."

    def _user(self) -> int | None:
        """None for an app's token, such as a workflow's own, which may not ask."""
        try:
            return int(self._ask("GET", "user")["id"])
        except HTTPError as error:
            if error.code != _FORBIDDEN:
                raise
            return None

    def _all(self) -> Iterator[Any]:
        for page in range(1, _MOST_PAGES + 1):
            yield from (
                some := self._ask("GET", f"{self.comments}?per_page={_PER_PAGE}&page={page}")
            )
            if len(some) < _PER_PAGE:
                return

    def _ask(self, method: str, path: str, body: object = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        headers = {"Content-Type": "application/json", "User-Agent": "faultrank"}
        request = Request(f"{self.api}/{path}", data, headers, method=method)
        request.add_unredirected_header("Authorization", f"Bearer {self.token}")
        with urlopen(request, timeout=_SECONDS) as response:
            return json.load(response)


def post_comment(text: str, scopes: Sequence[str]) -> str:
    """Says how it went, and never fails. Each set of `scopes` has a comment of its own."""
    key = hashlib.sha256(os.fsencode("\0".join(scopes))).hexdigest()[:8]
    try:
        return _thread().post(f"<!-- faultrank review {key} -->", text)
    except HTTPError as error:
        why = f"the server answered {error.code}"
        why += ", so the token may not write here" * (error.code in (401, _FORBIDDEN, 404))
    except (_CannotPost, OSError, HTTPException) as error:
        why = str(getattr(error, "reason", error))
    except (ValueError, LookupError, TypeError):  # whose text may quote the token
        why = "the job's variables or the server's answer could not be read"
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(summary, "a", encoding="utf-8") as file:
            file.write(f"{text}\n")
    return f"Posted no comment: {why}." + " The review is in the job summary." * bool(summary)


def _thread() -> _Thread:
    env = os.environ
    if number := env.get("CI_MERGE_REQUEST_IID"):
        notes = f"projects/{env['CI_MERGE_REQUEST_PROJECT_ID']}/merge_requests/{number}/notes"
        return _Thread(env["CI_API_V4_URL"], _token("GITLAB_TOKEN"), notes, notes, "PUT", "author")
    event = json.loads(Path(file).read_bytes()) if (file := env.get("GITHUB_EVENT_PATH")) else {}
    if "pull_request" not in event:
        raise _CannotPost("this is not the CI job of a pull or merge request")
    issues = f"repos/{env['GITHUB_REPOSITORY']}/issues"
    paths = f"{issues}/{event['pull_request']['number']}/comments", f"{issues}/comments"
    return _Thread(env["GITHUB_API_URL"], _token("GITHUB_TOKEN"), *paths, "PATCH", "user")


def _token(variable: str) -> str:
    if token := os.environ.get(variable, "").strip():
        return token
    raise _CannotPost(f"{variable} is not set, as in a fork's job")
