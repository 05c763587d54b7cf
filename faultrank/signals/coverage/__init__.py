"""Which lines the tests run, from the reports that coverage tools write."""

from faultrank.signals.coverage.lines import Coverage, FileCoverage, Stretch
from faultrank.signals.coverage.loading import load_coverage

__all__ = ["Coverage", "FileCoverage", "Stretch", "load_coverage"]
