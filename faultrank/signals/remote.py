"""Where a repository's files can be seen on the web."""

import os
import re
from dataclasses import dataclass
from urllib.parse import quote, urlsplit

from faultrank_extractor import Repository

# Links are built from a host and a path that match these, so that nothing else can get through.
_HOST = re.compile(r"[a-z0-9][a-z0-9.-]*")
_PATH = re.compile(r"/*([\w.~-]+(?:/[\w.~-]+?)+)(?:\.git)?/*", re.ASCII)
_SCP_FORM = re.compile(r"([^/:]+):(?!//)(.*)")
# The hosts for SSH over port 443, and the aliases that people with two accounts give them.
_PUBLIC_HOST = re.compile(r"(?:ssh\.|altssh\.|www\.)?(github|gitlab)(?:\.com)?(?:[-_][\w-]+)?")


@dataclass(frozen=True)
class Remote:
    name: str
    pages: str  # GitHub and GitLab differ only up to here

    def source_url(self, commit: str) -> str:
        return f"{self.pages}/blob/{commit}/"

    @property
    def commit_url(self) -> str:
        return f"{self.pages}/commit/"


def find_remote(repository: Repository) -> Remote | None:
    """The first remote that is on GitHub or GitLab, with `origin` before the others."""
    return next(filter(None, map(parse_remote, repository.remote_urls())), None)


def parse_remote(url: str) -> Remote | None:
    if short := _SCP_FORM.fullmatch(url):
        url = f"ssh://{short[1]}/{short[2]}"
    try:
        parts = urlsplit(url)
        host, port = parts.hostname or "", parts.port
    except ValueError:
        return None
    if public := _PUBLIC_HOST.fullmatch(host):
        host = public[1] + ".com"
    path, service = _PATH.fullmatch(parts.path), _service(host)
    if not (path and service and _HOST.fullmatch(host)) or parts.scheme == "file":
        return None
    is_web = parts.scheme in ("http", "https")
    site = f"{parts.scheme if is_web else 'https'}://{host}" + (
        f":{port}" if is_web and port else ""
    )
    pages = f"{site}/{path[1]}" + ("/-" if service == "gitlab" else "")
    return Remote(path[1].rpartition("/")[2], pages)


def link(source_url: str | None, path: str, line: int) -> str | None:
    return source_url and f"{source_url}{quote(path)}#L{line}"


def _service(host: str) -> str | None:
    """A company's server is known by its name or, in its own CI jobs, by their variables."""
    words = re.split(r"[.-]", host)
    if "gitlab" in words or host == os.environ.get("CI_SERVER_HOST"):
        return "gitlab"
    is_in_its_job = f"https://{host}" == os.environ.get("GITHUB_SERVER_URL")
    return "github" if "github" in words or host.endswith(".ghe.com") or is_in_its_job else None
