"""The pull requests and issues that release notes list by number, and as what."""

import re
from collections.abc import Sequence

from faultrank.signals.fixes.kinds import entry_filed_as
from faultrank.signals.fixes.notes import is_usual_name, split_entries
from faultrank_extractor import Repository, files_at, read_blobs

# "since #12" names the change at fault.
_NUMBER = re.compile(
    r"(?<!in )(?<!by )(?<!from )(?<!since )(?:#|GH[- ]|:(?:gh|issue|pr|pull):`)(\d+)"
    r"|/(?:pull|issues|merge_requests)/(\d+)"
)
_FOLDERS = ("./", "doc/", "docs/", "doc/source/", "docs/source/")
_BYTES_OF_RECENT_NOTES = 300_000


def main_notes(repository: Repository, tip: str) -> list[str]:
    """The blobs of files such as `CHANGELOG.md` and `docs/news.rst`."""
    files, _ = files_at(repository, tip, _FOLDERS)
    return [file.blob_id for file in files if is_usual_name(file.path)]


def read_listings(repository: Repository, blobs: Sequence[str]) -> tuple[dict[str, str], list[str]]:
    """Each number's reason, empty if it is listed as anything else; and the blobs read."""
    reasons, read = dict[str, str](), []
    for blob, content in zip(blobs, read_blobs(repository, blobs), strict=True):
        if isinstance(content, bytes):
            read.append(blob)
            text = content[:_BYTES_OF_RECENT_NOTES].decode("utf-8-sig", "replace")
            for entry in split_entries(text):
                if (numbers := _NUMBER.findall(entry.text)) and (verdict := entry_filed_as(entry)):
                    for number in map("".join, numbers):
                        reasons[number] = reasons.get(number, verdict.reason) and verdict.reason
    return reasons, read
