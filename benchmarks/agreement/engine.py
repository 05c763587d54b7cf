"""The default engine's rows for a checkout."""

from pathlib import Path

from benchmarks.agreement.oracle import Key, Rows
from faultrank_extractor.languages.catalogue import DEFAULT_LANGUAGES
from faultrank_extractor.metrics import registry
from faultrank_extractor.project.assembly import extract
from faultrank_extractor.project.rows import Project
from faultrank_extractor.running.cache import Cache
from faultrank_extractor.running.pool import Pool
from faultrank_extractor.running.reader import Reader
from faultrank_extractor.sources.location import Location
from faultrank_extractor.sources.selection import Rules
from faultrank_extractor.sources.snapshots import take_snapshot


def read_project(root: Path, default_excludes: bool = True) -> Project:
    """The folder as it is on disk, read afresh."""
    snapshot = take_snapshot(Location(root))
    rules = Rules(DEFAULT_LANGUAGES, default_excludes=default_excludes)
    with Cache(None) as cache, Pool() as pool:
        return extract(snapshot, rules, Reader(cache, pool)).project


def engine_rows(project: Project) -> Rows:
    rows: Rows = []
    for level in ("class", "function", "file"):
        table = {name: column.tolist() for name, column in project.table(level).items()}
        metrics = registry.columns(level)
        places = zip(table["path"], table["line"], table["name"], strict=True)
        values = zip(*(table[metric] for metric in metrics), strict=True)
        rows += [
            (Key(level, *place), dict(zip(metrics, row, strict=True)))
            for place, row in zip(places, values, strict=True)
        ]
    return rows
