"""How well an order of classes foretold their fixes."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass

import numpy as np
from numpy.typing import NDArray

from faultrank.features.rank.ranking import Ranking, predictor_input
from faultrank_predictor.arrays import Floats
from faultrank_predictor.measures import auc
from faultrank_predictor.methods import predict
from faultrank_predictor.names import PREDICTORS

DEFAULT, SIZE, RANDOM = "default", "size", "random"
ORDERS = (DEFAULT, *PREDICTORS, RANDOM)


@dataclass(frozen=True)
class Score:
    hits_in_top_10: float  # classes that were later fixed
    hits_in_top_20: float
    auc: float
    fixes_in_top_tenth: float  # as a share of all fixes


def score_orders(ranking: Ranking, fixes: NDArray[np.int64], cutoff: int) -> dict[str, Score]:
    """A score for each of `ORDERS`. Some classes must have fixes, and some none."""
    table = ranking.table
    metrics = predictor_input(table, ranking.level)
    risks = {
        DEFAULT: -ranking.rank.astype(np.float64),
        **{name: predict(name, metrics, table["sloc"], cutoff=cutoff).risk for name in PREDICTORS},
        RANDOM: np.zeros(len(fixes)),
    }
    return {name: score(risk[ranking.shown], fixes[ranking.shown]) for name, risk in risks.items()}


def score(risk: Floats, fixes: NDArray[np.int64]) -> Score:
    """Tied rows count as they would on average, so equal risks give what chance would."""
    _, group, members = np.unique(-risk, return_inverse=True, return_counts=True)
    ahead = members.cumsum() - members

    def in_top(count: int, values: NDArray[np.generic]) -> float:
        return float((np.clip((count - ahead) / members, 0, 1)[group] * values).sum())

    is_fixed = fixes > 0
    return Score(
        in_top(10, is_fixed),
        in_top(20, is_fixed),
        auc(is_fixed, risk),
        in_top(-(-len(risk) // 10), fixes) / int(fixes.sum()),
    )


def mean_score(scores: Sequence[Score]) -> Score:
    return Score(*np.mean([astuple(one) for one in scores], axis=0).tolist())
