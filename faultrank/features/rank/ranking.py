"""The ranking of one level of a project."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import faultrank_predictor
from faultrank.features.rank.reasons import Reasons
from faultrank.signals.activity import Activity, measure_activity
from faultrank.signals.chance import Outlook, outlook_of
from faultrank.signals.coverage import Coverage, load_coverage
from faultrank.signals.own_history import OwnHistory, lacking_lines, own_history
from faultrank.wording import counted, plural
from faultrank.workspace.notices import Notice
from faultrank.workspace.revision import Revision
from faultrank.workspace.settings import TRAINED, Settings
from faultrank_extractor import (
    FEWEST_ROWS,
    MUCH_OUTSIDE_CLASSES,
    PREDICTOR_COLUMNS,
    History,
    InputError,
    Project,
    Table,
    code_digest,
    complete,
    extended,
    have_classes,
)
from faultrank_predictor.arrays import Flags, Floats, Indices
from faultrank_predictor.methods import Prediction, predict, top_tenth
from faultrank_predictor.percentiles import mean_of_percentiles, percentiles

_ALWAYS_RISKY = 20  # the first rows, even where a tenth of the project is fewer


@dataclass(frozen=True)
class Ranking:
    """The arrays are parallel to `table`, which is in the project's order, not the ranking's."""

    project: Project
    level: str
    predictor: str
    prediction: Prediction  # from the metrics alone
    risk: Floats
    flagged: Flags
    order: Indices  # rows, riskiest first
    shown: Flags  # the rows under the paths that were asked for
    notices: list[Notice]
    activity: Activity | None = None  # None unless it went into the order
    own: OwnHistory | None = None
    outlook: Outlook | None = None
    coverage: Coverage | None = None  # see `with_coverage`

    @cached_property
    def table(self) -> Table:
        return self.project.table(self.level)

    @cached_property
    def rank(self) -> Indices:
        """Each row's place, where 1 is the riskiest."""
        return np.argsort(self.order) + 1

    @cached_property
    def chance(self) -> Floats | None:
        return self.outlook.chance if self.outlook else None

    @cached_property
    def covered(self) -> Floats | None:
        """The share of each row's executable lines that ran; NaN where it is unknown."""
        return self.coverage.share(self.level) if self.coverage else None

    @cached_property
    def reasons(self) -> Reasons:
        is_risky = self.flagged | (self.rank <= _ALWAYS_RISKY)
        covered = None if self.covered is None else np.where(is_risky, self.covered, np.nan)
        return Reasons(self.table, self.level, self.own, self.chance, covered)

    @property
    def votes(self) -> dict[str, Prediction]:
        """The consensus's members, or the one predictor that was chosen."""
        return self.prediction.votes or {self.predictor: self.prediction}

    def shown_in_order(self) -> list[int]:
        rows: list[int] = self.order[self.shown[self.order]].tolist()
        return rows

    def columns(self, rows: Sequence[int]) -> dict[str, NDArray[Any]]:
        """The given rows, with their metrics and their verdict."""
        missing = np.full(len(self.risk), np.nan)
        verdict = {
            "commits": self.activity.commits_in_last_year if self.activity else missing,
            "activity": self.activity.score if self.activity else missing,
            "rank": self.rank,
            "risk": self.risk.round(8),
            "flagged": self.flagged.astype(np.int64),
        }
        chosen = np.array(rows, dtype=np.intp)
        reasons = np.array(["; ".join(self.reasons.of(row)) for row in rows], dtype=object)
        shown = {name: column[chosen] for name, column in (self.table | verdict).items()}
        own = self.own
        past = {
            "own_commits": own.commits_in_last_year if own else missing,
            "past_fixes": own.fixes if own else missing,
            "authors": own.authors if own else missing,
            "main_share": own.main_share.round(4) if own else missing,
            "chance": missing if self.chance is None else self.chance,
        }
        if self.covered is not None:
            past["coverage"] = self.covered.round(4)
        return extended(shown, {"reasons": reasons}) | {n: c[chosen] for n, c in past.items()}


def rank_project(revision: Revision, level: str | None = None) -> Ranking:
    """Rank a level: the one given, else that of the settings, else classes if there are enough."""
    project, settings = revision.project, revision.settings
    history = revision.history  # first, so that the workers read it while the project is linked
    level, notes = _choose_level(project, level or settings.chosen_level, settings)
    prediction = predict_risk(project.table(level), level, settings)
    notes += [note[0].upper() + note[1:].rstrip(".") + "." for note in prediction.notes]

    risk, flagged = prediction.risk, prediction.flagged
    own = own_history(revision, level)
    history = history if settings.predictor == "consensus" else None
    activity = measure_activity(history, level) if history else None
    outlook = outlook_of(own) if own else None
    if activity:
        # A function is so small a part of its file that the file's commits say little of it.
        own_work = outlook.work.round(6) if outlook and level == "function" else 0
        risk = mean_of_percentiles([prediction.risk, percentiles(activity.score + own_work)])
        flagged = top_tenth(percentiles(risk, prediction.risk))
    elif history:
        notes.append("Ranked without history: fewer than two recent commits touch these files.")
    order = np.lexsort((-prediction.risk, -risk))
    if activity or not history:
        notes += _notes_on_history(revision.history, outlook)
    verdict = (prediction, risk, flagged, order, revision.shown(level), [*map(Notice, notes)])
    return Ranking(project, level, settings.predictor, *verdict, activity, own, outlook)


def with_coverage(ranking: Ranking, revision: Revision) -> Ranking:
    """The same order, with what the reports in the settings say of each row."""
    if not revision.settings.coverage:
        return ranking
    coverage = load_coverage(revision.settings.coverage, revision)
    return replace(ranking, coverage=coverage, notices=ranking.notices + coverage.notices)


def rank_however_few(revision: Revision, level: str) -> Ranking:
    """A young project may have had one class or none: too few to rank, but not to compare with."""
    count = revision.project.count(level)
    if count >= FEWEST_ROWS:
        return rank_project(revision, level)
    risk, flagged = np.full(count, 0.5), np.zeros(count, dtype=np.bool_)
    verdict = (Prediction(risk, flagged), risk, flagged, np.arange(count))
    predictor = revision.settings.predictor
    return Ranking(revision.project, level, predictor, *verdict, revision.shown(level), [])


def ranking_code() -> tuple[str, str]:
    """For the key of a ranking that is cached: the cache knows only the extractor's code."""
    predictor = Path(faultrank_predictor.__file__).parent
    return code_digest(Path(__file__).parents[2]), code_digest(predictor)


def predictor_input(table: Table, level: str) -> NDArray[Any]:
    """Rows by the metrics that the predictors learn from."""
    return np.column_stack([table[name] for name in complete(PREDICTOR_COLUMNS[level], table)])


def predict_risk(table: Table, level: str, settings: Settings) -> Prediction:
    if settings.predictor != TRAINED:
        metrics = predictor_input(table, level)
        return predict(settings.predictor, metrics, table["sloc"], cutoff=settings.cutoff)
    if settings.train is None:
        raise InputError(
            f"{TRAINED} learns from labels: run `faultrank backtest --export fixes.csv`, "
            "then add `--train fixes.csv`"
        )
    from faultrank.features.rank.training import predict_trained

    return predict_trained(TRAINED, settings.train, table, level)


def _choose_level(
    project: Project, wanted: str | None, settings: Settings
) -> tuple[str, list[str]]:
    # Labels to train on are those of classes, as a back-test exports them.
    is_open = wanted is None and settings.train is None
    level, why = project.default_level() if is_open else (wanted or "class", "")
    if project.count(level) < FEWEST_ROWS:
        raise InputError(_why_too_little(project, level))
    if level != "class":
        return level, [why] if why else []
    if not have_classes(file.language for file in project.files):
        return level, ["Only C++ and Python have class rows: see --level function or --level file."]
    if (outside := 1 - project.share_in_classes()) >= MUCH_OUTSIDE_CLASSES:
        others = "see --level function or --level file"
        return level, [f"{outside:.0%} of the code lies outside classes: {others}."]
    return level, []


def _why_too_little(project: Project, level: str) -> str:
    sizes = {one: project.count(one) for one in (level, "function", "file")}
    found = counted(sizes[level], level) if sizes[level] else f"no {plural(level)}"
    other = next((one for one, size in sizes.items() if size >= FEWEST_ROWS), None)
    remedy = f"; try --level {other}" if other else ""
    return f"too little to rank: found {found}, and it takes {FEWEST_ROWS}{remedy}"


def _notes_on_history(history: History | None, outlook: Outlook | None) -> list[str]:
    notes = list(map(str, lacking_lines(history)))
    if outlook and outlook.why_unknown:
        notes.append(f"No chance of a fix is given: {outlook.why_unknown}.")
    return notes
