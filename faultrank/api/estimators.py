"""The predictors as scikit-learn estimators."""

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
