"""Rank the classes most likely to need a bug fix, from a git checkout alone.

Exports load on first use, since pandas and scikit-learn take over a second to import.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from faultrank.api import SourceWarning as SourceWarning
    from faultrank.api import check as check
    from faultrank.api import explain as explain
    from faultrank.api import metrics as metrics
    from faultrank.api import rank as rank
    from faultrank.backtesting.api import backtest as backtest
    from faultrank.backtesting.model import Backtest as Backtest
    from faultrank.explanation import Explanation as Explanation
    from faultrank.releases.api import diff as diff
    from faultrank.releases.api import trend as trend
    from faultrank.reporting.api import report as report
    from faultrank.reporting.model import Report as Report
    from faultrank.tables.api import compare as compare
    from faultrank.tables.api import evaluate as evaluate
    from faultrank.tables.api import predict as predict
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
    "compare": "faultrank.tables.api",
    "evaluate": "faultrank.tables.api",
    "predict": "faultrank.tables.api",
    "SourceWarning": "faultrank.api",
    "check": "faultrank.api",
    "explain": "faultrank.api",
    "metrics": "faultrank.api",
    "rank": "faultrank.api",
    "backtest": "faultrank.backtesting.api",
    "Backtest": "faultrank.backtesting.model",
    "diff": "faultrank.releases.api",
    "trend": "faultrank.releases.api",
    "report": "faultrank.reporting.api",
    "Report": "faultrank.reporting.model",
    "Explanation": "faultrank.explanation",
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
