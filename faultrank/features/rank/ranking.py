"""The ranking of one level of a project."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from faultrank.features.rank.reasons import Reasons
from faultrank.signals.activity import Activity, measure_activity
from faultrank.wording import counted, plural
from faultrank.workspace.analysis import Analysis
from faultrank.workspace.settings import TRAINED, Settings
from faultrank_extractor.errors import InputError
from faultrank_extractor.languages.catalogue import have_classes
from faultrank_extractor.metrics.registry import PREDICTOR_COLUMNS, complete
from faultrank_extractor.project.levels import Table
from faultrank_extractor.project.rows import Project
from faultrank_predictor.arrays import Flags, Floats, Indices
from faultrank_predictor.methods import Prediction, predict, top_tenth
from faultrank_predictor.percentiles import mean_of_percentiles, percentiles

FEWEST_ROWS = 2
_MUCH_OUTSIDE_CLASSES = 0.4


@dataclass(frozen=True)
class Ranking:
    """The arrays are parallel to `table`, which is in the project's order, not the ranking's."""

    project: Project
    level: str
    predictor: str
    prediction: Prediction  # from the metrics alone
    activity: Activity | None
    risk: Floats
    flagged: Flags
    order: Indices  # rows, riskiest first
    notes: list[str]

    @cached_property
    def table(self) -> Table:
        return self.project.table(self.level)

    @cached_property
    def rank(self) -> Indices:
        """Each row's place, where 1 is the riskiest."""
        return np.argsort(self.order) + 1

    @cached_property
    def reasons(self) -> Reasons:
        return Reasons(self.table, self.level, self.activity)

    @property
    def votes(self) -> dict[str, Prediction]:
        """The consensus's members, or the one predictor that was chosen."""
        return self.prediction.votes or {self.predictor: self.prediction}

    def top(self, count: int | None) -> list[int]:
        """The riskiest rows; all of them for 0 or None."""
        rows: list[int] = self.order[: count or None].tolist()
        return rows

    def columns(self, rows: Sequence[int]) -> dict[str, NDArray[Any]]:
        """The given rows, with their metrics and their verdict."""
        missing = np.full(len(self.risk), np.nan)
        everything = {
            **self.table,
            "commits": self.activity.commits_this_year if self.activity else missing,
            "activity": self.activity.score if self.activity else missing,
            "rank": self.rank,
            "risk": self.risk.round(8),
            "flagged": self.flagged.astype(np.int64),
        }
        chosen = np.array(rows, dtype=np.intp)
        reasons = np.array(["; ".join(self.reasons.of(row)) for row in rows], dtype=object)
        return {name: column[chosen] for name, column in everything.items()} | {"reasons": reasons}


def rank_project(analysis: Analysis, level: str | None = None) -> Ranking:
    """Rank a level: the one given, else that of the settings, else classes if there are enough."""
    project, settings = analysis.project, analysis.settings
    level, notes = _choose_level(project, level or settings.chosen_level)
    prediction = _predict(project.table(level), level, settings)
    notes += [note[0].upper() + note[1:].rstrip(".") + "." for note in prediction.notes]

    risk, flagged = prediction.risk, prediction.flagged
    activity = measure_activity(project, level, analysis.history) if analysis.history else None
    if activity:
        risk = mean_of_percentiles([prediction.risk, percentiles(activity.score)])
        flagged = top_tenth(percentiles(risk, prediction.risk))
    elif analysis.history:
        notes.append("Ranked without history: fewer than two recent commits touch these files.")
    order = np.lexsort((-prediction.risk, -risk))
    return Ranking(
        project, level, settings.predictor, prediction, activity, risk, flagged, order, notes
    )


def rank_however_few(analysis: Analysis, level: str) -> Ranking:
    """A young project may have had one class or none: too few to rank, but not to compare with."""
    count = len(analysis.project.table(level)["name"])
    if count >= FEWEST_ROWS:
        return rank_project(analysis, level)
    risk, flagged = np.full(count, 0.5), np.zeros(count, dtype=np.bool_)
    predictor, prediction = analysis.settings.predictor, Prediction(risk, flagged)
    return Ranking(
        analysis.project, level, predictor, prediction, None, risk, flagged, np.arange(count), []
    )


def predictor_input(table: Table, level: str) -> NDArray[Any]:
    """Rows by the metrics that the predictors learn from."""
    return np.column_stack([table[name] for name in complete(PREDICTOR_COLUMNS[level], table)])


def _predict(table: Table, level: str, settings: Settings) -> Prediction:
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


def _choose_level(project: Project, wanted: str | None) -> tuple[str, list[str]]:
    def size(level: str) -> int:
        return len(project.table(level)["name"])

    level = wanted or "class"
    if size(level) >= FEWEST_ROWS:
        if wanted is None and _has_only_structs(project) and size("function") >= FEWEST_ROWS:
            why = "Most code lies outside classes, which have no methods, so functions are ranked"
            return "function", [f"{why}: see --level."]
        return level, _note_on_code_outside_classes(project) if level == "class" else []
    found = counted(size(level), level) if size(level) else f"no {plural(level)}"
    if wanted is None and size("function") >= FEWEST_ROWS:
        return "function", [f"The project has {found}, so its functions are ranked."]
    others = [other for other in ("function", "file") if size(other) >= FEWEST_ROWS]
    remedy = f"; try --level {others[0]}" if others else ""
    raise InputError(f"too little to rank: found {found}, and it takes {FEWEST_ROWS}{remedy}")


def _has_only_structs(project: Project) -> bool:
    """As in C, where an order of classes would be one of lists of fields."""
    has_methods = project.table("class")["wmc"].any()
    return not has_methods and _share_outside_classes(project) >= _MUCH_OUTSIDE_CLASSES


def _share_outside_classes(project: Project) -> float:
    inside = project.table("class")["sloc"].sum()
    return float(1 - inside / max(project.spans("file").sloc.sum(), 1))


def _note_on_code_outside_classes(project: Project) -> list[str]:
    if not have_classes(file.language for file in project.files):
        return ["Only C++ and Python have class rows: see --level function or --level file."]
    outside = _share_outside_classes(project)
    if outside < _MUCH_OUTSIDE_CLASSES:
        return []
    return [
        f"{outside:.0%} of the code lies outside classes: see --level function or --level file."
    ]
