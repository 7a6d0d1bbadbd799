"""AutoCluster and AnnealedMixture beside their peers: agreement with known classes, single clouds, and cost.

    python benchmarks/quality.py [FOLDER ...] [--only PART ...] [--each] [--draws N]

Each FOLDER gives one row. It holds NAME.npz files with X and y, or is laid out like clustering-data-v1.
Label 0 is noise. AutoCluster is timed on the first folder. The peers come with the `bench` extra.
"""

import argparse
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from measuring import ms, peak_memory, race, table
from peers import REFERENCE_HDBSCAN, Rows, Sets, ari, blobs, genie, k_means, ours, read, shape
from sklearn.mixture import GaussianMixture

LARGEST_SET = 10_000  # rows: above it, the peers take minutes
SCAN = range(1, 21)  # the k that the BIC scan tries
CLOUD_SIZES = ((30, 2), (30, 50), (100, 1), (100, 5), (1000, 2), (1000, 10))


def gaussian_mixture(X: np.ndarray, k: int, **options: object) -> GaussianMixture:
    return GaussianMixture(k, reg_covar=1e-3, random_state=0, **options).fit(X)


def bic_scan(X: np.ndarray) -> GaussianMixture:
    fits = (
        gaussian_mixture(X, k, covariance_type=form) for form in ("full", "tied") for k in SCAN if k < len(X)
    )
    return min(fits, key=lambda model: model.bic(X))


def contenders(k: int) -> dict[str, Callable]:
    return {
        "AutoCluster(k)": ours("AutoCluster", k),
        "AnnealedMixture(k)": ours("AnnealedMixture", k),
        "FieldPeaks(k)": ours("FieldPeaks", k),
        "GaussianMixture(k, n_init=5)": partial(gaussian_mixture, k=k, n_init=5),
        "KMeans(k)": k_means(k),
        "Genie(k)": genie(k),
        "AutoCluster()": ours("AutoCluster"),
        "AnnealedMixture()": ours("AnnealedMixture"),
        "FieldPeaks()": ours("FieldPeaks"),
        "GaussianMixture, BIC": bic_scan,
        "HDBSCAN": REFERENCE_HDBSCAN,
    }


def labelled_sets(folder: Path) -> Sets:
    stored = {path.stem: np.load(path) for path in sorted(folder.glob("*.npz"))}
    sets = read(folder) | {name: (arrays["X"].astype(float), arrays["y"]) for name, arrays in stored.items()}
    return {name: (X, y) for name, (X, y) in sets.items() if len(X) <= LARGEST_SET}


def agreement(folders: dict[Path, Sets], each: bool) -> Rows:
    for folder, sets in folders.items():
        scores = []
        for name, (X, y) in sets.items():
            models = [fit(X) for fit in contenders(len(np.unique(y[y > 0]))).values()]
            labels = [model.labels_ if hasattr(model, "labels_") else model.predict(X) for model in models]
            scores.append([ari(y, found) for found in labels])
            if each:
                yield [name, *(f"{score:.2f}" for score in scores[-1])]
        yield [
            f"**{folder.name}, mean of {len(sets)}**",
            *(f"{mean:.3f}" for mean in np.mean(scores, axis=0)),
        ]


def clouds(rng: np.random.Generator, n: int, D: int) -> dict[str, np.ndarray]:
    """One draw of each kind of single cloud."""
    normal = rng.normal(size=(n, D))
    correlated = rng.normal(size=(n, 1)) + 0.5 * normal
    return {
        "Gaussian": normal,
        "correlated": correlated,
        "uniform": rng.random((n, D)),
        "exponential, mixed": rng.exponential(size=(n, D)) @ rng.normal(size=(D, D)),
        "log-normal": np.exp(correlated),
        "Student's t, ν = 3": normal / np.sqrt(rng.chisquare(3, (n, 1))),
        "ratings, 1 to 5": np.clip(3 + correlated, 1, 5).round(),
        "counts": rng.poisson(2, (n, D)).astype(float),
    }


def single_clouds(draws: int, finds_one: Callable[[np.ndarray], bool]) -> Rows:
    ones: dict[str, np.ndarray] = {}
    for place, (n, D) in enumerate(CLOUD_SIZES):
        for draw in range(draws):
            for kind, X in clouds(np.random.default_rng([n, D, draw]), n, D).items():
                ones.setdefault(kind, np.zeros(len(CLOUD_SIZES)))[place] += finds_one(X)
    for kind, counts in ones.items():
        yield [kind, *(f"{share:.0%}" for share in [*counts / draws, counts.mean() / draws])]


def speed(sets: Sets) -> Rows:
    for n, D, k in (10_000, 2, 10), (10_000, 10, 8), (10_000, 30, 10), (100_000, 10, 8):
        X, y = blobs(n, D, k, spread=D**0.5)
        times, models = race(X, ours("AnnealedMixture", k), partial(gaussian_mixture, k=k, n_init=5))
        quality = " / ".join(f"{ari(y, model.predict(X)):.3f}" for model in models)
        work = f"AnnealedMixture({k}) / GaussianMixture(n_init=5), {shape(X)}"
        yield [work, f"{times[1] / times[0]:.1f}", " / ".join(map(ms, times)), quality]
    if sets:
        times = np.sum(
            [race(X, ours("AutoCluster"), bic_scan, budget=0.1)[0] for X, _ in sets.values()], axis=0
        )
        work = f"AutoCluster() / BIC scan up to k = {SCAN[-1]}, {len(sets)} sets"
        yield [work, f"{times[1] / times[0]:.1f}", " / ".join(map(ms, times)), ""]


def memory() -> Rows:
    X, y = blobs(10**6, 10, 8)
    (seconds,), (model,) = race(X, ours("AutoCluster"))
    yield [
        shape(X),
        f"{peak_memory(X, ours('AutoCluster')):,.0f}",
        ms(seconds),
        f"{ari(y, model.labels_):.3f}",
    ]


def main() -> None:
    parts = ["agreement", "clouds", "peer-clouds", "speed", "memory"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--each", action="store_true", help="a row for every set, as well as the means")
    parser.add_argument("--draws", type=int, default=20, help="of each kind and size of cloud")
    options = parser.parse_args()
    folders = {folder: labelled_sets(folder) for folder in options.folders}
    for folder, sets in folders.items():
        if not sets:
            parser.error(f"{folder} holds no NAME.npz and no GROUP/NAME.labels0.gz.")
    warnings.simplefilter("ignore")
    ours("AutoCluster")(blobs(3000, 2, 3)[0])  # import and compile before any clock starts
    cloud_header = ["Cloud", *(f"{n:,} × {D}" for n, D in CLOUD_SIZES), "All"]
    tables = {
        "agreement": ("Adjusted Rand index", ["Sets", *contenders(1)], agreement(folders, options.each)),
        "clouds": (
            f"Single clouds for which AutoCluster() answers 1, of {options.draws} draws",
            cloud_header,
            single_clouds(options.draws, lambda X: ours("AutoCluster")(X).n_clusters_ == 1),
        ),
        "peer-clouds": (
            "The same for the BIC scan",
            cloud_header,
            single_clouds(options.draws, lambda X: bic_scan(X).n_components == 1),
        ),
        "speed": (
            "Time",
            ["Ours / peer", "Times faster", "ms", "Adjusted Rand index"],
            speed(next(iter(folders.values()), {})),
        ),
        "memory": (
            "AutoCluster() on a large table",
            ["Shape", "Peak MB", "ms", "Adjusted Rand index"],
            memory(),
        ),
    }
    for part in options.only:
        table(*tables[part])


if __name__ == "__main__":
    main()
