"""Rank the classes most likely to need a bug fix, from a git checkout alone.

Exports load on first use, since pandas and scikit-learn take over a second to import.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from faultrank.api.backtest import backtest as backtest
    from faultrank.api.releases import diff as diff
    from faultrank.api.releases import trend as trend
    from faultrank.api.report import report as report
    from faultrank.api.results import SourceWarning as SourceWarning
    from faultrank.api.source import check as check
    from faultrank.api.source import explain as explain
    from faultrank.api.source import metrics as metrics
    from faultrank.api.source import rank as rank
    from faultrank.api.study import compare as compare
    from faultrank.api.study import evaluate as evaluate
    from faultrank.api.study import predict as predict
    from faultrank.api.study import separability as separability
    from faultrank.features.backtest.model import Backtest as Backtest
    from faultrank.features.explain import Explanation as Explanation
    from faultrank.features.report.model import Report as Report
    from faultrank_extractor.errors import InputError as InputError
    from faultrank_predictor.errors import TableError as TableError
    from faultrank_predictor.estimators.supervised import KDC as KDC
    from faultrank_predictor.estimators.supervised import LDC as LDC
    from faultrank_predictor.estimators.unsupervised import CLA as CLA
    from faultrank_predictor.estimators.unsupervised import CLAMI as CLAMI
    from faultrank_predictor.estimators.unsupervised import CLAMIPlus as CLAMIPlus
    from faultrank_predictor.estimators.unsupervised import Consensus as Consensus
    from faultrank_predictor.estimators.unsupervised import KMeansPredictor as KMeansPredictor
    from faultrank_predictor.estimators.unsupervised import PowerLaw as PowerLaw
    from faultrank_predictor.estimators.unsupervised import SizeBaseline as SizeBaseline
    from faultrank_predictor.estimators.unsupervised import XMeansPredictor as XMeansPredictor

_MODULE_OF = {
    "compare": "faultrank.api.study",
    "evaluate": "faultrank.api.study",
    "predict": "faultrank.api.study",
    "separability": "faultrank.api.study",
    "SourceWarning": "faultrank.api.results",
    "check": "faultrank.api.source",
    "explain": "faultrank.api.source",
    "metrics": "faultrank.api.source",
    "rank": "faultrank.api.source",
    "backtest": "faultrank.api.backtest",
    "Backtest": "faultrank.features.backtest.model",
    "diff": "faultrank.api.releases",
    "trend": "faultrank.api.releases",
    "report": "faultrank.api.report",
    "Report": "faultrank.features.report.model",
    "Explanation": "faultrank.features.explain",
    "CLA": "faultrank_predictor.estimators.unsupervised",
    "CLAMI": "faultrank_predictor.estimators.unsupervised",
    "CLAMIPlus": "faultrank_predictor.estimators.unsupervised",
    "Consensus": "faultrank_predictor.estimators.unsupervised",
    "KMeansPredictor": "faultrank_predictor.estimators.unsupervised",
    "PowerLaw": "faultrank_predictor.estimators.unsupervised",
    "SizeBaseline": "faultrank_predictor.estimators.unsupervised",
    "XMeansPredictor": "faultrank_predictor.estimators.unsupervised",
    "KDC": "faultrank_predictor.estimators.supervised",
    "LDC": "faultrank_predictor.estimators.supervised",
    "TableError": "faultrank_predictor.errors",
    "InputError": "faultrank_extractor.errors",
}

__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> object:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'faultrank' has no attribute {name!r}")
    return getattr(import_module(_MODULE_OF[name]), name)


def __dir__() -> list[str]:
    return __all__
