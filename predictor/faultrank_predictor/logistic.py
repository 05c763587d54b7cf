"""CLAMI's default classifier, in numpy: importing scikit-learn takes longer than a ranking."""

from dataclasses import dataclass

import numpy as np

from faultrank_predictor.arrays import Flags, Floats, project, spread

# Weka's default ridge. CLAMI's training rows are separable, so it alone keeps the weights finite.
RIDGE = 1e-8
MAX_STEPS = 200
MAX_HALVINGS = 30
RELATIVE_TOLERANCE = 1e-12


@dataclass(frozen=True)
class Logistic:
    """A logistic regression on standardised columns."""

    centre: Floats
    scale: Floats
    weights: Floats
    intercept: float

    def scores(self, X: Floats) -> Floats:
        """Log-odds, since probabilities saturate at 0 and 1 and lose the order."""
        return project((X - self.centre) / self.scale, self.weights) + self.intercept

    def flags(self, X: Floats) -> Flags:
        return self.scores(X) > 0


def fit_logistic(X: Floats, labels: Flags) -> Logistic:
    centre, scale = X.mean(axis=0), spread(X, ddof=1)
    signed = np.vstack([((X - centre) / scale).T, np.ones(len(X))]) * np.where(labels, 1.0, -1.0)
    coefficients = _minimise_loss(signed)
    return Logistic(centre, scale, coefficients[:-1], float(coefficients[-1]))


def _minimise_loss(signed: Floats) -> Floats:
    """Newton's method. `signed` has one line per coefficient, negated where a row is clean."""
    ridge = np.append(np.full(len(signed) - 1, RIDGE), 0.0)

    def measure(coefficients: Floats) -> tuple[float, Floats]:
        margins = coefficients @ signed
        # Rows far on their own side add nothing, and exp is slow where it underflows.
        row_losses = np.log1p(np.exp(-np.minimum(np.abs(margins), 100))) + np.maximum(-margins, 0)
        return float(row_losses.sum() + ridge @ coefficients**2), row_losses

    coefficients = np.zeros(len(signed))
    loss, row_losses = measure(coefficients)
    for _ in range(MAX_STEPS):
        wrong = -np.expm1(-row_losses)
        gradient = 2 * ridge * coefficients - signed @ wrong
        hessian = (signed * (wrong * (1 - wrong))) @ signed.T + np.diag(2 * ridge)
        step = np.linalg.lstsq(hessian, gradient)[0]
        if gradient @ step <= RELATIVE_TOLERANCE * loss:
            break
        for _ in range(MAX_HALVINGS):
            new_loss, row_losses = measure(coefficients - step)
            if new_loss < loss:
                break
            step /= 2
        else:
            break
        coefficients, loss = coefficients - step, new_loss
    return coefficients
