"""The predictors as scikit-learn estimators. Higher scores are riskier, and 1 is defective."""
