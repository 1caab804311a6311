"""Reading files."""

import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import inputs
import numpy as np
import pandas as pd
from harness import Case, Race
from sklearn.datasets import dump_svmlight_file, load_svmlight_file


def reading(race: Race) -> Iterator[Case]:
    """From a file to memory. Our side also sorts the edges into a graph; pandas stops at two columns."""
    timer = race.folder / "readtime"
    subprocess.run(["go", "build", "-o", timer, "../readtime"], cwd=Path(__file__).parents[1], check=True)

    def case(name: str, kind: str, path: Path, peer: str, load: Callable[[], int], floor: float) -> Case:
        ours, theirs = [], []
        for _ in range(3):
            seconds, count = subprocess.run([timer, kind, path], stdout=subprocess.PIPE, check=True).stdout.split()
            began = time.perf_counter()
            expected = load()
            theirs.append(time.perf_counter() - began)
            ours.append(float(seconds))
        return Case(f"{name}={expected}", peer, min(theirs), min(ours), int(count) == expected, floor)

    edges, _ = race.graph("geometric", round(200_000 * race.scale))
    yield case("read edges", "graph", edges, "read_csv", lambda: len(pd.read_csv(edges, sep=" ", header=None, dtype=np.int32)), 2)
    text = race.folder / "text.svm"
    dump_svmlight_file(*inputs.sparse_text(round(50_000 * race.scale), 47_236, race.seed), str(text), zero_based=False)
    yield case("read libsvm rows", "data", text, "scikit-learn", lambda: len(load_svmlight_file(str(text))[1]), 3)
