"""Ranking by a predictor that has learnt from a labelled table, such as a back-test's export."""

import numpy as np

from faultrank.study.tables.reading import Source
from faultrank.study.tables.table import load_table
from faultrank.wording import listed
from faultrank_extractor import InputError, Table, complete
from faultrank_predictor.classifiers import learner_for
from faultrank_predictor.methods import Prediction
from faultrank_predictor.percentiles import percentiles


def predict_trained(predictor: str, train: Source, table: Table, level: str) -> Prediction:
    training = load_table(train, name="training table")
    labels = training.labels()
    names = [name.casefold() for name in training.metric_names]
    if foreign := [name for name in names if name not in table]:
        raise InputError(
            f"{training.source} has metrics that no {level} has here ({listed(foreign, 3)}): train "
            f"on faultrank's own {level} metrics, as `backtest --export` writes for classes"
        )
    if gapped := sorted(set(names) - set(complete(names, table))):
        raise InputError(
            f"{training.source} has metrics that lizard does not give ({listed(gapped, 3)}): "
            "remove those columns"
        )
    metrics = np.column_stack([table[name] for name in names]).astype(np.float64)
    scores, flagged = training.train_and_score(learner_for(predictor), labels, metrics)
    notes = [f"trained {predictor} on {training.source}: {training.summary(labels)}"]
    return Prediction(percentiles(scores), flagged, notes=(*notes, *training.cautions()))
