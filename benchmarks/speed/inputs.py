"""Copies of the files that faultrank reads, for the peers and for larger inputs."""

from pathlib import Path

from faultrank.workspace.settings import load_settings
from faultrank_extractor.sources.location import locate
from faultrank_extractor.sources.selection import select
from faultrank_extractor.sources.snapshots import take_snapshot

Sources = dict[str, tuple[str, bytes]]  # by path: language and content
_COMMENT = {"cpp": b"//", "python": b"#"}


def read_sources(checkout: str, revision: str | None = None, **settings: object) -> Sources:
    location = locate(checkout, in_history=revision is not None)
    snapshot = take_snapshot(location, revision)
    files = select(snapshot, load_settings(location, settings).rules).languages
    contents = zip(files.items(), snapshot.read(list(files)), strict=True)
    return {
        entry.path: (language, content)
        for (entry, language), content in contents
        if isinstance(content, bytes)
    }


def megabytes(sources: Sources) -> float:
    return sum(len(content) for _, content in sources.values()) / 1e6


def copy_for_peers(sources: Sources, folder: Path) -> None:
    """Under extensions that every peer knows, which .icc is not."""
    folder.mkdir()
    for number, (language, content) in enumerate(sources.values()):
        (folder / f"{number}.{'py' if language == 'python' else 'cpp'}").write_bytes(content)


def copy_many_times(sources: Sources, folder: Path, times: int) -> None:
    """Each copy ends in a comment of its own, or it would be parsed only once."""
    for copy in range(times):
        for path, (language, content) in sources.items():
            target = folder / f"copy{copy}" / path
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(b"%s\n%s %d\n" % (content, _COMMENT[language], copy))
