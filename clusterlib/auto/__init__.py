"""AutoCluster: the one call that chooses among the other estimators."""
