"""The one place where a project is opened. Every feature starts from here."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import faultrank_extractor as extractor
from faultrank.output.files import will_read
from faultrank.output.progress import progress_bar
from faultrank.workspace.notices import (
    Notice,
    Outage,
    chosen_for_user,
    in_conflict,
    summary,
)
from faultrank.workspace.revision import NothingRead, Revision, Span
from faultrank.workspace.settings import Settings, load_settings
from faultrank_extractor import (
    REPAIR,
    Cache,
    Extraction,
    InputError,
    Paths,
    Pool,
    Project,
    Reader,
    Repository,
    Rules,
    Snapshot,
)

if TYPE_CHECKING:  # the commit hook is spared these
    from faultrank.workspace.survey import Survey
    from faultrank_extractor import Found, Journal, ReleaseChoice

WORKING_TREE = "the working tree"


class Workspace:
    """A project with its settings, cache and workers. Close it, or use it in a `with`.

    `options` are settings by name, and override the project's. With a `revision`, that is the
    present, and has the settings. `in_history` allows paths that are gone or ignored today.
    With None for `paths`, it shows the whole repository that we are in. With a `bound`, it
    reads no file outside that folder, even of the same repository.
    """

    def __init__(
        self,
        paths: Paths | None = ".",
        options: Mapping[str, Any] | None = None,
        revision: str | None = None,
        *,
        in_history: bool = False,
        shows_progress: bool = True,
        bound: Path | None = None,
    ) -> None:
        self.revision, self.options = revision, options or {}
        in_history = in_history or bool(revision)
        self.location = extractor.locate(paths or ".", in_history=in_history, bound=bound)
        if paths is None:
            self.location = replace(self.location, scopes=())
        self._usual_languages: tuple[str, ...] = ()
        self._listed: Snapshot | None = None  # the present, until it is first read
        self.settings = self.settings_at(revision)
        self.outages: list[Notice] = []  # complete once it is closed
        self._shows_progress = shows_progress
        self._resources = ExitStack()
        will_read(*self.settings.files_named)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._resources.close()

    def rest(self) -> None:
        """Save what the cache has gathered, and stop the workers until there is more to do."""
        if "reader" in vars(self):
            self.reader.cache.flush()
            self.reader.pool.stop()

    def at_path(self, path: Path) -> "Workspace":
        """Another, with the settings that are nearest to that path."""
        return Workspace(path, self.options, bound=self.location.bound)

    @property
    def repository(self) -> Repository:
        return self.location.in_git()

    def refuse_unknown_paths(self, *ends: str) -> None:
        """A path that is neither on disk nor at an end of a change would seem to be unchanged."""
        repository = self.repository
        for path in filter(None, self.location.scopes):
            if not (repository.root / path).exists() and not any(
                repository.holds(repository.commit(end), path) for end in ends
            ):
                is_revision = ".." in path or repository.find_commit(path)
                hint = "; give revisions with --from-ref and --to-ref" * bool(is_revision)
                raise InputError(f"no such file or folder: {path}{hint}")

    def settings_at(self, revision: str | None, **overrides: Any) -> Settings:
        options = {**self.options, **overrides}
        return load_settings(self.location, options, revision, self._settle_languages)

    def _settle_languages(self, rules: Rules) -> tuple[str, ...]:
        """Once, and by the present, so that all revisions are read alike."""
        if not self._usual_languages:
            place = self.location, self.revision
            self._usual_languages = extractor.usual_languages(*place, rules, self._list_early)
        return self._usual_languages

    def _list_early(self) -> Snapshot:
        self._listed = self._listed or self.snapshot(self.revision)
        return self._listed

    @cached_property
    def reader(self) -> Reader:
        """The cache, the workers and the progress bar, for any number of snapshots."""
        cache = Cache(extractor.cache_folder() if self.settings.cache else None)
        self._resources.callback(lambda: self._note_outage(cache.problem))
        enter = self._resources.enter_context
        enter(cache)
        pool = self._cluster_pool() if self.settings.scheduler else enter(Pool(self.settings.jobs))
        return Reader(cache, pool, enter(progress_bar("Reading")) if self._shows_progress else None)

    def snapshot(self, revision: str | None) -> Snapshot:
        listed, self._listed = self._listed, None
        is_at_hand = revision == self.revision and listed
        return is_at_hand or extractor.take_snapshot(self.location, revision)

    def now(self, *, history: bool = True, exact: bool = False, copies: bool = False) -> Revision:
        """`exact` lets libclang read the working tree, if the settings name a database.

        With `copies`, what is needed to find those is read in the same pass.
        """
        snapshot, database = self.snapshot(self.revision), self.settings.compile_commands
        is_exact = exact and snapshot.is_on_disk
        remarks = [] if is_exact else self.without_database()
        revision = self.read(snapshot, self._label(self.revision), self.settings, history, copies)
        revision.remarks.extend([*chosen_for_user(self._usual_languages), *remarks])
        return (
            revision.made_exact(Path(database), self.reader) if is_exact and database else revision
        )

    def account(self) -> tuple[Extraction, list[Notice]]:
        """What is read of the present and what is not, even if nothing is."""
        read = extractor.extract(self.snapshot(self.revision), self.settings.rules, self.reader)
        return read, [summary(read, hint=False), *chosen_for_user(self._usual_languages)]

    def at(self, revision: str | None, label: str = "", *, is_base: bool = False) -> Revision:
        """A revision to compare with, for which a clone that lacks most of it is refused.

        The base of a change may have no source at all, and is read ready to find copies in.
        """
        label = label or self._label(revision)
        with extractor.explaining_missing_trees(self.repository, label):
            snapshot = self.snapshot(revision)
        try:
            found = self.read(snapshot, label, self.settings, copies=is_base, may_be_empty=is_base)
        except NothingRead as error:
            if error.lacks_objects:
                extractor.refuse_partial_clone(self.repository, label)
            raise InputError(
                f"at {label}: {error}" + f"; {REPAIR}" * error.lacks_objects
            ) from error
        if found.lacks_objects:
            extractor.refuse_partial_clone(self.repository, label)
        return found

    def delta(self, old: Revision, new: Revision) -> Span:
        return Span(old, new, extractor.Delta(old.project, new.project))

    def releases(self, choice: "ReleaseChoice", *, required: bool = True) -> "Found":
        found = extractor.find_releases(self.repository, choice)
        if required and not found.releases:
            raise InputError(f"no releases in {self.repository.root}: {found.why_none}")
        return found

    def survey(self, found: "Found", level: str) -> "Survey":
        from faultrank.workspace.survey import Survey

        series = extractor.Series(self.location, self.settings.rules, level, self.reader)
        remarks = [*map(Notice, found.notes), *self.without_database()]
        remarks += chosen_for_user(self._usual_languages)
        return Survey(self.location, found.releases, series, level, remarks)

    def without_database(self) -> list[Notice]:
        """Refuse a compilation database that was asked for, or say that a saved one is not used."""
        why = "a compilation database describes the working tree, not a revision"
        if self.options.get("compile_commands"):
            raise InputError(f"cannot use --compile-commands here: {why}")
        return [Notice(f"Read C++ by tokens: {why}.")] if self.settings.compile_commands else []

    def _label(self, revision: str | None) -> str:
        repository = self.location.repository
        return revision or ("HEAD" if repository and repository.is_bare else WORKING_TREE)

    def read(
        self,
        snapshot: Snapshot,
        label: str,
        settings: Settings,
        history: bool = True,
        copies: bool = False,
        may_be_empty: bool = False,
    ) -> Revision:
        reader = extractor.PrintingReader(**vars(self.reader)) if copies else self.reader
        read = extractor.extract(snapshot, settings.rules, reader)
        if not (may_be_empty or any(self.location.shows(f.path) for f in read.project.files)):
            raise NothingRead(snapshot, read, settings)
        is_wanted, obstacle = history and settings.history, _obstacle_to_history(snapshot)
        journal = self.journal(read.project, settings) if is_wanted and not obstacle else None
        remarks = [Notice(f"Ranked without history: {obstacle}.")] if is_wanted and obstacle else []
        if snapshot.is_on_disk and snapshot.commit:
            remarks += in_conflict(self.repository.conflicted(), read.project.file_numbers)
        return Revision(
            **vars(read),
            snapshot=snapshot,
            settings=settings,
            label=label,
            journal=journal,
            remarks=remarks,
        )

    def journal(self, project: Project | None, settings: Settings) -> "Journal":
        """It follows the project's files, and source that is gone: code may have come from it."""
        known: dict[str, str | None] = {}
        if project and project.snapshot:
            known = dict.fromkeys(extractor.row_path(e.path) for e in project.snapshot.entries)
            known |= {file.path: file.language for file in project.files}

        def language_of(path: str) -> str | None:
            language = known[path] if path in known else extractor.language_of(path)
            return language if language in settings.language else None

        pool = Pool(1) if settings.scheduler else self.reader.pool  # a cluster lacks the repository
        return extractor.Journal(self.repository, self.reader.cache, pool, language_of)

    def _cluster_pool(self) -> Pool:
        settings = self.settings
        packages, shared_paths = extractor.libraries_of(settings.language), []
        if settings.compile_commands and (database := Path(settings.compile_commands)).exists():
            packages += extractor.PACKAGES
            shared_paths.append(str(database.absolute()))
        cluster = extractor.Cluster(str(settings.scheduler), packages, shared_paths)
        self._resources.callback(lambda: self._note_outage(cluster.problem))
        return Pool(settings.jobs or cluster.threads, self._resources.enter_context(cluster))

    def _note_outage(self, problem: str) -> None:
        self.outages += [Outage(problem)] if problem else []


def _obstacle_to_history(snapshot: Snapshot) -> str:
    repository = snapshot.location.repository
    if repository is None:
        return "this folder is not kept in git"
    if snapshot.commit is None:
        return "the repository has no commits yet"
    return "the clone is shallow (`git fetch --unshallow`)" * repository.is_shallow
