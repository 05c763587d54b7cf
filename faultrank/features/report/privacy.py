"""A report is published, so addresses, credentials and this machine's paths are kept out of it."""

import re
from pathlib import Path

_CREDENTIALS = re.compile(r"(?<=://)\S{1,2000}@")
_SECRET_IN_QUERY = re.compile(r"([?&][\w-]{0,40}(?:token|key|secret|password)=)[^\s&]+", re.I)
_ADDRESS = re.compile(r"[\w.%+\[\]-]{1,64}@(?:[\w-]{1,63}\.){1,8}[^\W\d_]{2,24}\b")
_START = r"""(?<![^\s'"`(<\[=:])(?:file://)?"""
_REST = r"""[^\s'"`)>\]]"""
_ANY_PATH = re.compile(rf"{_START}(?:/(?!/)|[A-Z]:\\){_REST}+")
# In a commit's subject, `/api/users` is more likely a route than a folder.
_PERSONAL_PATH = re.compile(
    rf"{_START}(?:/(?:home|Users|root|tmp|private|mnt|builds|var/folders)/|[A-Z]:\\){_REST}+"
)


def public_note(note: str, root: Path) -> str:
    """One of our own messages, or git's, about the project at `root`."""
    return _ANY_PATH.sub(_last_part, _without_secrets(note, root))


def public_subject(subject: str, root: Path) -> str:
    return _PERSONAL_PATH.sub(_last_part, _without_secrets(subject, root))


def _without_secrets(text: str, root: Path) -> str:
    if root.name:
        text = re.sub(_START + re.escape(str(root)) + r"(?![\w-])", lambda _: root.name, text)
    text = _SECRET_IN_QUERY.sub(r"\1…", _CREDENTIALS.sub("", text))
    return _ADDRESS.sub("[e-mail]", text)


def _last_part(path: re.Match[str]) -> str:
    return "…/" + re.split(r"[/\\]", path[0].rstrip("/\\"))[-1]
