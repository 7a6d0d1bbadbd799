"""The waits that a learner meets: lessons on a crowded server and on a cold start, and wide and small tables.

    python benchmarks/waits.py [--only PART ...] [--lessons PREFIX ...]

It needs Linux, to hold a process to one core, and the `bench` and `test` extras.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from measuring import ms, race, table
from peers import Rows, blobs, genie, ours, shape
from sklearn.neighbors import NearestNeighbors

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
BUSY = 4  # processes that stand for the rest of a class
TURNS = 3
WIDE = (6000, 384), (3000, 100)
SMALL = 1000, 4000, 9000


def run(arguments: list[str], one_core: bool = False, **settings: str) -> str:
    """What Python prints, in a new process with no thread settings but these."""
    held = ["taskset", "-c", str(min(os.sched_getaffinity(0)))] if one_core else []
    defaults = {name: value for name, value in os.environ.items() if name not in ONE_THREAD}
    command = [*held, sys.executable, *arguments]
    return subprocess.run(command, env=defaults | settings, check=True, capture_output=True, text=True).stdout


def seconds(notebook: Path, one_core: bool = False, **settings: str) -> float:
    """How long nbval takes to run a notebook."""
    start = time.perf_counter()
    run(["-m", "pytest", "-q", "-n0", str(notebook)], one_core, **settings)
    return time.perf_counter() - start


@contextmanager
def crowd() -> Iterator[None]:
    others = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(BUSY)]
    try:
        yield
    finally:
        for process in others:
            process.kill()
            process.wait()


def alone(notebooks: list[Path]) -> Rows:
    for notebook in notebooks:
        yield [notebook.stem, f"{seconds(notebook, one_core=True):.0f}"]


def crowded(notebooks: list[Path]) -> Rows:
    with crowd():
        for notebook in notebooks:
            default, single = seconds(notebook), seconds(notebook, False, **ONE_THREAD)
            yield [notebook.stem, f"{default / single:.2f}", f"{default:.0f} / {single:.0f}"]


def widget_times(settings: dict[str, str]) -> dict[str, float]:
    """The ms that each widget takes, as the two scripts beside this one measure them."""
    here, times = Path(__file__).parent, {}
    for line in run([str(here / "explorers.py"), "--sizes", "10000"], False, **settings).splitlines()[2:]:
        name, _, _, scrub, _, _, refit, _ = (cell.strip() for cell in line.strip("|").split("|"))
        times[f"{name}, a frame"] = float(scrub)
        if refit != "no fit":
            times[f"{name}, a new fit"] = float(refit)
    for line in run([str(here / "workbench.py")], False, **settings).splitlines():
        name, took = line.removesuffix(" s").split(": ")
        times[f"Compare, {name}"] = 1000 * float(took)
    return times


def crowded_widgets() -> Rows:
    with crowd():  # in turns, since a wait of a few ms depends much on the scheduler's luck
        turns = [widget_times(settings) for _ in range(TURNS) for settings in ({}, ONE_THREAD)]
    for name in turns[0]:
        default, single = (np.median([times[name] for times in turns[first::2]]) for first in (0, 1))
        yield [name, f"{default / single:.2f}", f"{default:,.0f} / {single:,.0f}"]


def cold() -> Rows:
    first = next(NOTEBOOKS.glob("00_*.ipynb"))
    with tempfile.TemporaryDirectory() as cache:
        empty, warm = (seconds(first, one_core=True, NUMBA_CACHE_DIR=cache) for _ in range(2))
    yield [first.stem, f"{empty / warm:.2f}", f"{empty:.1f} / {warm:.1f}"]


def neighbours(X: np.ndarray) -> object:
    return NearestNeighbors(n_neighbors=45).fit(X).kneighbors()


def sizes() -> Rows:
    search = "scikit-learn's 45 neighbours"
    races = [("FieldPeaks()", blobs(n, D, 10, 4)[0], ours("FieldPeaks"), search, neighbours) for n, D in WIDE]
    races += [("DFSPCA()", blobs(n, D, 10, 4)[0], ours("DFSPCA"), search, neighbours) for n, D in WIDE]
    races += [
        ("FieldPeaks(10)", blobs(n, 2, 10)[0], ours("FieldPeaks", 10), "Genie", genie(10)) for n in SMALL
    ]
    for label, X, fit, peer, theirs in races:
        for each in fit, theirs:  # compile before the clock starts
            each(X[:500])
        times, _ = race(X, fit, theirs, budget=2)
        yield [f"`{label}`", shape(X), peer, f"{times[0] / times[1]:.2f}", " / ".join(map(ms, times))]


def main() -> None:
    parts = ["sizes", "cold", "alone", "crowded", "widgets"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument(
        "--lessons", nargs="+", default=[""], metavar="PREFIX", help="such as 07; default: all"
    )
    options = parser.parse_args()
    notebooks = [
        path for path in sorted(NOTEBOOKS.glob("*.ipynb")) if path.name.startswith(tuple(options.lessons))
    ]
    tables = {
        "sizes": ("Wide and small tables", "Estimator|Shape|Peer|Time ÷ peer's|ms, ours / peer", sizes()),
        "cold": ("With an empty Numba cache, on one core", "Lesson|Time ÷ warm|Seconds, cold / warm", cold()),
        "alone": ("On one core", "Lesson|Seconds", alone(notebooks)),
        "crowded": (
            f"Beside {BUSY} busy processes",
            "Lesson|Time ÷ one thread's|Seconds, default / one thread",
            crowded(notebooks),
        ),
        "widgets": (
            f"Explorers and the workbench, beside {BUSY} busy processes",
            "Work|Time ÷ one thread's|ms, default / one thread",
            crowded_widgets(),
        ),
    }
    for part in options.only:
        title, header, rows = tables[part]
        table(title, header.split("|"), rows)


if __name__ == "__main__":
    main()
