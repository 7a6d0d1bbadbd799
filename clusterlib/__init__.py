"""Clustering algorithms, derived step by step in the notebooks of this course."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from clusterlib.auto.auto_cluster import AutoCluster
    from clusterlib.elastic.annealed_kmeans import AnnealedKMeans
    from clusterlib.elastic.cmena import CMENA
    from clusterlib.elastic.mixture import AnnealedMixture
    from clusterlib.evolution.feac import FEAC
    from clusterlib.field.dfspca import DFSPCA
    from clusterlib.field.field_peaks import FieldPeaks
    from clusterlib.tables import read_table

__all__ = [
    "CMENA",
    "DFSPCA",
    "FEAC",
    "AnnealedKMeans",
    "AnnealedMixture",
    "AutoCluster",
    "FieldPeaks",
    "read_table",
]

# Loaded on first use, so that the command line starts without scikit-learn and Numba.
_HOMES = {
    "CMENA": "elastic.cmena",
    "FEAC": "evolution.feac",
    "DFSPCA": "field.dfspca",
    "AnnealedKMeans": "elastic.annealed_kmeans",
    "AnnealedMixture": "elastic.mixture",
    "AutoCluster": "auto.auto_cluster",
    "FieldPeaks": "field.field_peaks",
    "read_table": "tables",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'clusterlib' has no attribute {name!r}")
    return getattr(import_module(f"clusterlib.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
