"""How AnnealedMixture finds k: try values, let the judges vote, and ask for dips (lessons 11 and 12)."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from clusterlib._base.progress import progress
from clusterlib._base.zoom import FEWEST_PER_CLUSTER
from clusterlib.elastic.dips import Fit, chance_of_dips, midway_dip
from clusterlib.elastic.judges import (
    Candidate,
    favourites,
    halfway_to_neighbours,
    judged,
    leader,
    vote,
    widest_jump,
)
from clusterlib.elastic.sample import SEARCH_SAMPLE, Sample

LADDER = (2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 30)  # the first k to try; the search goes on from the best
NO_GAPS = 8  # the ladder skips no k up to here, so it needs a hint only above
LEVEL = 0.05  # of the held-out test. Simulated single clouds pass it less often than that
SECOND_LEVEL = LEVEL / 10  # for the other favourites, so that all the tests together stay near LEVEL
SURE = 1.5  # standard errors of `midway_dip`. With a lower bar, simulated flat clouds are split too often
TOO_FEW = 30  # observations, below which no dip can be shown, and a strong silhouette is enough
STRONG = 0.7  # Kaufman and Rousseeuw's mark for a strong structure


def find_k(sample: Sample, fit: Fit) -> tuple[int, dict[int, float], dict[str, int]]:
    """The best k, the vote for each k from 2 up, and the judges' favourites."""
    if len(sample.points) == 1:
        return 1, {}, {}
    candidates = search(sample, fit)
    scores, chosen = vote(candidates, sample.weights), favourites(candidates)
    k, coarse = leader(scores), chosen["silhouette"]
    if coarse < k and only_tiles(sample, candidates[k], candidates[coarse], fit):
        k = coarse
    if more_than_one(sample, candidates[k], fit):
        return k, scores, chosen
    # A coarse cut can run through several clusters, and show no dip where a finer one does. A fine cut can
    # have too few rows to show one, and then a coarser one vouches for it.
    others = sorted({*chosen.values()} - {k}, key=lambda other: (-scores[other], other))
    shown = (max(j, k) for j in others if chance_of_dips(sample, j, fit) < SECOND_LEVEL)
    return next(shown, 1), scores, chosen


def search(sample: Sample, fit: Fit) -> dict[int, Candidate]:
    """Climb the ladder, try Ward's hint, and then close in on the k that leads the vote, wherever it goes."""
    most = max(2, len(sample.points) // FEWEST_PER_CLUSTER)
    candidates: dict[int, Candidate] = {}
    for k in progress([k for k in LADDER if k <= most], "mixtures"):
        if k > NO_GAPS and k > 2 * leader(vote(candidates, sample.weights)):  # far past the best so far
            break
        candidates[k] = judged(sample, fit(sample, k))
    hint = widest_jump(sample.points, above=NO_GAPS)
    while True:
        untried = {hint, *halfway_to_neighbours(leader(vote(candidates, sample.weights)), list(candidates))}
        ks = sorted(k for k in untried - {*candidates} if k <= most)
        if not ks:
            break
        candidates |= {k: judged(sample, fit(sample, k)) for k in progress(ks, "mixtures")}
    if len(sample.points) >= SEARCH_SAMPLE and max(untried) > most:
        message = f"X may hold more than the {most} clusters that a mixture can find. Give n_clusters."
        warnings.warn(message, ConvergenceWarning, stacklevel=5)
    return candidates


def only_tiles(sample: Sample, fine: Candidate, coarse: Candidate, fit: Fit) -> bool:
    """Whether the coarse clusters are clear, and the fine ones part them where there is no dip.

    With enough rows, BIC and ICL cover one skewed cluster with several ovals, as tiles cover a floor.
    """
    k = len(coarse.mixture.shares)
    if coarse.silhouette <= STRONG:
        return False
    for inside in (coarse.labels == j for j in range(k)):
        tiles = len(np.unique(fine.labels[inside]))
        if tiles > 1 and chance_of_dips(Sample(*(each[inside] for each in sample)), tiles, fit) < LEVEL / k:
            return False
    return True


def more_than_one(sample: Sample, best: Candidate, fit: Fit) -> bool:
    """Whether the best mixture's clusters are more than slices of one cloud."""
    if sample.counts.sum() < TOO_FEW and best.silhouette > STRONG:
        return True
    single = judged(sample, fit(sample, 1))
    if best.bic > single.bic and midway_dip(best.mixture, sample) > SURE:  # BIC rules out a fit to chance
        return True
    return chance_of_dips(sample, len(best.mixture.shares), fit) < LEVEL
