"""Reading a project: the step that every command on source starts with."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from faultrank.output.progress import progress_bar
from faultrank.output.terminal import note
from faultrank.signals.log import History, HistoryReader
from faultrank.wording import counted, listed
from faultrank.workspace.settings import Settings, load_settings
from faultrank_extractor.errors import InputError
from faultrank_extractor.languages.catalogue import have_classes, language_of, libraries_of
from faultrank_extractor.project.assembly import Extraction, Problem, extract
from faultrank_extractor.project.rows import Project
from faultrank_extractor.running.cache import Cache, cache_folder
from faultrank_extractor.running.pool import Pool
from faultrank_extractor.running.reader import Reader
from faultrank_extractor.sources.conventions import Kind
from faultrank_extractor.sources.location import locate
from faultrank_extractor.sources.snapshots import DiskSnapshot, Snapshot, take_snapshot


@dataclass(frozen=True)
class Analysis:
    snapshot: Snapshot
    settings: Settings
    project: Project
    left_out: Counter[Kind]
    problems: list[Problem]
    history: History | None
    remarks: list[str]  # on the history and the cache

    def notes(self) -> list[str]:
        """What a user should know about how the project was read."""
        summary = f"Read {counted(len(self.project.files), 'file')}"
        if self.left_out:
            summary += f"; left out {describe_left_out(self.left_out)}"
        return [summary + ".", *map(str, self.problems), *self.remarks]


def analyse(
    path: Path | str, revision: str | None, options: Mapping[str, Any], *, for_ranking: bool
) -> Analysis:
    """Read the project at `path`. `options` are settings by name, and override the project's."""
    location = locate(path, in_history=revision is not None)
    settings = load_settings(location, options, revision)
    snapshot = take_snapshot(location, revision)
    is_on_disk = isinstance(snapshot, DiskSnapshot)
    remarks = [] if is_on_disk else without_database(settings, options)
    with open_reader(settings) as reader:
        analysis = analyse_snapshot(snapshot, settings, reader, for_ranking=for_ranking)
        if is_on_disk and settings.compile_commands:
            analysis = _with_database(analysis, Path(settings.compile_commands), reader)
    analysis.remarks.extend(remarks)
    if reader.cache.problem:
        analysis.remarks.append(reader.cache.problem)
    return analysis


@contextmanager
def open_reader(settings: Settings) -> Iterator[Reader]:
    """The cache, the workers and the progress bar, for any number of snapshots."""
    with (
        Cache(cache_folder() if settings.cache else None) as cache,
        _cluster_pool(settings) if settings.scheduler else Pool(settings.jobs) as pool,
        progress_bar("Reading") as progress,
    ):
        yield Reader(cache, pool, progress)


@contextmanager
def _cluster_pool(settings: Settings) -> Iterator[Pool]:
    from faultrank_extractor.running.cluster import Cluster

    packages = libraries_of(settings.language)
    shared_paths = []
    if settings.compile_commands and (database := Path(settings.compile_commands)).exists():
        packages.append("libclang-ng")
        shared_paths.append(str(database.absolute()))
    with Cluster(str(settings.scheduler), packages, shared_paths) as cluster:
        yield Pool(settings.jobs or cluster.threads, cluster)
    if cluster.problem:
        note(cluster.problem)


def analyse_snapshot(
    snapshot: Snapshot, settings: Settings, reader: Reader, *, for_ranking: bool
) -> Analysis:
    needs_history = for_ranking and settings.history and settings.predictor == "consensus"
    log_reader = HistoryReader(snapshot, reader.cache, settings.language)
    with log_reader if needs_history else nullcontext() as log:
        extraction = extract(snapshot, settings.rules, reader)
        if not extraction.project.files:
            raise InputError(_why_nothing_was_read(snapshot, extraction, settings))
        history = log.result() if log else None
    return Analysis(
        snapshot,
        settings,
        extraction.project,
        extraction.left_out,
        extraction.problems,
        history,
        [log.note] if log and log.note else [],
    )


def without_database(settings: Settings, options: Mapping[str, Any]) -> list[str]:
    """For stored revisions: refuse a compilation database, or say that a saved one is not used."""
    why = "a compilation database describes the working tree, not a revision"
    if options.get("compile_commands"):
        raise InputError(f"cannot use --compile-commands here: {why}")
    return [f"Read C++ by tokens: {why}."] if settings.compile_commands else []


def _with_database(analysis: Analysis, database: Path, reader: Reader) -> Analysis:
    from faultrank_extractor.exact.project import make_exact
    from faultrank_extractor.languages.clang.facts import ENGINE

    project, problems = make_exact(analysis.project, database, analysis.snapshot, reader)
    engines = [file.facts.engine for file in project.files if file.language == "cpp"]
    remark = f"libclang read {engines.count(ENGINE):,} of {counted(len(engines), 'C++ file')}."
    problems, remarks = analysis.problems + problems, [remark, *analysis.remarks]
    return replace(analysis, project=project, problems=problems, remarks=remarks)


def describe_left_out(left_out: Counter[Kind]) -> str:
    kinds = ", ".join(f"{left_out[kind]:,} {kind}" for kind in Kind if left_out[kind])
    hint = ": see --language" if left_out[Kind.OTHER_LANGUAGE] else ""  # it is the last kind
    return f"{left_out.total():,} ({kinds}{hint})"


def _why_nothing_was_read(snapshot: Snapshot, extraction: Extraction, settings: Settings) -> str:
    where, left_out = snapshot.location, extraction.left_out
    if extraction.problems:
        problems = [f"{problem.path} ({problem.reason})" for problem in extraction.problems]
        return f"no source file in {where} could be read: {listed(problems, 3)}"
    if left_out.keys() == {Kind.OTHER_LANGUAGE}:
        found = Counter(filter(None, (language_of(entry.path) for entry in snapshot.entries)))
        counts = [f"{count:,} {language}" for language, count in found.most_common()]
        return (
            f"{where} has only {counted(left_out.total(), 'other-language file')} "
            f"({listed(counts, 3)}): use --language {found.most_common(1)[0][0]}"
        )
    if left_out:
        by_default = left_out.keys() - {Kind.EXCLUDED, Kind.OTHER_LANGUAGE}
        remedy = (
            "use --no-default-excludes" if by_default else "see --language, --include, --exclude"
        )
        return f"every source file in {where} was left out, {describe_left_out(left_out)}: {remedy}"
    if where.repository and not snapshot.commit and not snapshot.entries:
        return f"the repository at {where.root} is empty: it has no commits and no source files"
    return f"no {'C++ or Python ' * have_classes(settings.language)}source files in {where}"
