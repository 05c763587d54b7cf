"""Run the engine on sources given as text or as a folder, with no git and no cache."""

from textwrap import dedent

from faultrank_extractor.engine import read_sources
from faultrank_extractor.facts import encode
from faultrank_extractor.languages import language_of
from faultrank_extractor.project import Project
from faultrank_extractor.sources.blobs import blob_id
from faultrank_extractor.units import SourceFile
from support import ROOT

FIXTURES = ROOT / "fixtures"
FACT_DIGESTS = FIXTURES / "fact-digests.json"


def facts_of(path, source):
    data = source if isinstance(source, bytes) else dedent(source).lstrip("\n").encode()
    return read_sources(language_of(path), [data])[0]


def project_of(sources):
    return Project([SourceFile(p, language_of(p), facts_of(p, s)) for p, s in sources.items()])


def sources_in(folder):
    paths = [path for path in sorted(folder.rglob("*")) if language_of(path.name)]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def rows(project, level):
    table = {name: column.tolist() for name, column in project.table(level).items()}
    return [dict(zip(table, values, strict=True)) for values in zip(*table.values(), strict=True)]


def by_name(project, level):
    return {row["name"]: row for row in rows(project, level)}


def fact_digests():
    """A digest of each fixture's facts, by its path and its content."""
    return {
        f"{path} {blob_id(source)[:8]}": blob_id(encode(facts_of(path, source)))[:12]
        for path, source in sources_in(FIXTURES).items()
    }
