"""Run the engine on sources given as text or as a folder, with no git and no cache."""

from textwrap import dedent

from faultrank_extractor.languages.catalogue import LANGUAGES, language_of
from faultrank_extractor.model.facts import decode
from faultrank_extractor.model.units import SourceFile
from faultrank_extractor.project.rows import Project
from support import ROOT

FIXTURES = ROOT / "fixtures"


def read_batch(language, sources, dialect=""):
    return LANGUAGES[language].read(dialect, sources)


def read_sources(language, sources, dialect=""):
    return list(map(decode, read_batch(language, sources, dialect)))


def facts_of(path, source):
    data = source if isinstance(source, bytes) else dedent(source).lstrip("\n").encode()
    language = language_of(path)
    return read_sources(language, [data], LANGUAGES[language].dialect(path))[0]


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
