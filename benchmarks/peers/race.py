"""Runs gossipcalc beside the fastest Python route to the same answer and prints the ratios.

    python race.py BINARY [SUITE ...] [--seed N] [--scale X]

A case fails when the two sides disagree or the ratio is under its floor; the exit
status is 1 if any case fails.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

import inputs
import numpy as np
import pandas as pd
import scipy.sparse as sp
import solvers
from eigengap import metropolis_laplacian
from sklearn.datasets import dump_svmlight_file, load_svmlight_file

# The likeliest winner goes first, so that the other routes can be cut off early.
ROUTES = {
    "mesh-2d": ["cholmod", "lobpcg_amg", "superlu"],
    "mesh-3d": ["lobpcg_amg", "arpack"],
    "geometric": ["cholmod", "superlu", "lobpcg_amg"],
    "regular": ["arpack"],
    "preferential": ["arpack"],
    "small-world": ["lobpcg_amg", "cholmod", "superlu", "arpack"],
}


@dataclass
class Case:
    name: str
    peer: str
    peer_seconds: float
    seconds: float
    agrees: bool
    floor: float


class Race:
    def __init__(self, binary: str, folder: Path, seed: int, scale: float) -> None:
        self.binary, self.folder, self.seed, self.scale = binary, folder, seed, scale

    def ours(self, *words: object) -> tuple[float, dict]:
        """Return the best wall time of two runs of the whole process, and its report."""
        runs = []
        for _ in range(2):
            began = time.perf_counter()
            done = subprocess.run([self.binary, *map(str, words), "--format", "json"], stdout=subprocess.PIPE, check=True)
            runs.append((time.perf_counter() - began, json.loads(done.stdout)))
        return min(runs, key=lambda run: run[0])

    def solver(self, *words: object) -> tuple[float, float]:
        """Return the time in one method's loop, and its final error."""
        wall, report = self.ours("compare", *words)
        (method,) = report["methods"]
        assert method["seconds"]["run"] <= wall
        return method["seconds"]["run"], method["error"]

    def graph(self, family: str, n: int) -> tuple[Path, np.ndarray]:
        path, edges = self.folder / "graph.edges", inputs.graph(family, n, self.seed)
        np.savetxt(path, edges, fmt="%d")
        return path, edges

    def mixing_matrix(self, family: str, n: int) -> tuple[Path, sp.csr_array]:
        path, _ = self.graph(family, n)
        laplacian = metropolis_laplacian(str(path))
        return path, (sp.eye_array(laplacian.shape[0]) - laplacian).tocsr()

    def table(self, values: np.ndarray) -> Path:
        np.save(self.folder / "table.npy", values)
        return self.folder / "table.npy"

    def eigengap(self) -> Iterator[Case]:
        """From a file to the gap and lambda_min: our whole process against the peer without its imports."""
        for n in (5_000, 2 * round(100_000 * self.scale)):
            cases = []
            for family, routes in ROUTES.items():
                path, _ = self.graph(family, n)
                seconds, report = self.ours("analyze", path)
                best, peer = None, ""
                for route in routes:
                    limit = best["seconds"]["total"] + 3 if best else None
                    command = [sys.executable, Path(__file__).with_name("eigengap.py"), route, path]
                    try:
                        result = json.loads(subprocess.run(command, stdout=subprocess.PIPE, timeout=limit, check=True).stdout)
                    except subprocess.TimeoutExpired:
                        continue
                    if not best or result["seconds"]["total"] < best["seconds"]["total"]:
                        best, peer = result, route
                found = report["spectrum"]
                agrees = abs(found["gap"] / best["gap"] - 1) < 2e-6 and abs(found["lambda_min"] - best["lambda_min"]) < 3e-4
                cases.append(Case(f"{family} n={n}", peer, best["seconds"]["total"], seconds, agrees, 3 if n > 5_000 else 2))
                yield cases[-1]
        means = geometric_mean(c.peer_seconds for c in cases), geometric_mean(c.seconds for c in cases)
        yield Case("geometric mean of the large cases", "best of each", *means, True, 5)

    def averaging(self) -> Iterator[Case]:
        shapes = [("mesh-2d", 1_024, 1, 3_000), ("mesh-2d", 250_000, 1, 500), ("geometric", 50_000, 32, 100), ("regular", 100_000, 8, 100)]
        for family, n, columns, rounds in shapes:
            path, w = self.mixing_matrix(family, n if n < 5_000 else 2 * round(n * self.scale / 2))
            start = np.random.default_rng(self.seed).standard_normal((w.shape[0], columns))
            seconds, error = self.solver(path, "--methods", "gossip", "--start", self.table(start), "--iterations", rounds)
            for peer, floor in ((solvers.gossip_scipy, 3), (solvers.gossip_numba, 1.5)):
                peer_seconds, expected = min(peer(*solvers.renumbered(w, start), rounds) for _ in range(2))
                name = f"gossip {family} n={w.shape[0]} d={columns}"
                yield Case(name, peer.__name__, peer_seconds, seconds, abs(error / expected - 1) < 1e-5, floor)

    def optimization(self) -> Iterator[Case]:
        logistic = ["--problem", "logistic", "--lambda", 1e-3, "--split", "ordered"]
        for nodes, rows, features, iterations in [(16, 50, 10, 500), (100, round(10_000 * self.scale), 28, 40), (1_024, 32, 100, 200)]:
            path, w = self.mixing_matrix("mesh-2d", nodes)
            table = inputs.dense_table(nodes * rows, features, self.seed)
            peer_seconds, expected = min(solvers.extra_numpy(w, table, 1e-3, 0.5, iterations) for _ in range(2))
            words = ["--data", self.table(table), "--methods", "extra", "--step", 0.5, "--iterations", iterations]
            seconds, error = self.solver(path, *logistic, *words)
            name = f"extra n={nodes} m={rows} d={features}"
            yield Case(name, "extra_numpy", peer_seconds, seconds, abs(error / expected - 1) < 1e-5, 2.5)

        rows, epochs = round(100_000 * self.scale), 10
        table = inputs.dense_table(rows, 28, self.seed)
        text, labels = inputs.sparse_text(rows, 47_236, self.seed)
        dump_svmlight_file(text, labels, str(self.folder / "text.svm"), zero_based=False)
        for kind, data, x, y in [("dense", self.table(table), table[:, 1:].copy(), table[:, 0]), ("sparse", self.folder / "text.svm", text, labels)]:
            peer_seconds, _ = solvers.saga_sklearn(x, y, 1e-3, epochs)
            words = ["--data", data, "--methods", "saga", "--trials", 1, "--iterations", rows * epochs]
            seconds, error = self.solver("complete:1", *logistic, *words)
            yield Case(f"saga {kind} rows={rows}", "saga_sklearn", peer_seconds, seconds, error < 0.05, 2)

    def weights(self) -> Iterator[Case]:
        for family, n, floor in [("geometric", 50, 5), ("preferential", 100, 5), ("mesh-2d", 144, 5), ("geometric", 300, 10)]:
            path, edges = self.graph(family, n)
            seconds, report = self.ours("analyze", path, "--weights", "fdla")
            peer_seconds, rho = solvers.fdla_cvxpy(edges, "SCS")
            yield Case(f"fdla {family} n={n}", "cvxpy+SCS", peer_seconds, seconds, rho - 1e-2 < report["spectrum"]["rho"] <= rho + 1e-7, floor)

    def reading(self) -> Iterator[Case]:
        """From a file to memory. Our side also sorts the edges into a graph; pandas stops at two columns."""
        timer = self.folder / "readtime"
        subprocess.run(["go", "build", "-o", timer, "../readtime"], cwd=Path(__file__).parent, check=True)

        def case(name: str, kind: str, path: Path, peer: str, load: Callable[[], int], floor: float) -> Case:
            ours, theirs = [], []
            for _ in range(3):
                seconds, count = subprocess.run([timer, kind, path], stdout=subprocess.PIPE, check=True).stdout.split()
                began = time.perf_counter()
                expected = load()
                theirs.append(time.perf_counter() - began)
                ours.append(float(seconds))
            return Case(f"{name}={expected}", peer, min(theirs), min(ours), int(count) == expected, floor)

        edges, _ = self.graph("geometric", round(200_000 * self.scale))
        yield case("read edges", "graph", edges, "read_csv", lambda: len(pd.read_csv(edges, sep=" ", header=None, dtype=np.int32)), 2)
        text = self.folder / "text.svm"
        dump_svmlight_file(*inputs.sparse_text(round(50_000 * self.scale), 47_236, self.seed), str(text), zero_based=False)
        yield case("read libsvm rows", "data", text, "scikit-learn", lambda: len(load_svmlight_file(str(text))[1]), 3)


SUITES = ["eigengap", "averaging", "optimization", "weights", "reading"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("suites", nargs="*", metavar="suite", help=", ".join(SUITES))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the size of the large cases")
    options = parser.parse_args()
    ratios, failures = [], 0
    with tempfile.TemporaryDirectory() as folder:
        race = Race(options.binary, Path(folder), options.seed, options.scale)
        for suite in options.suites or SUITES:
            for case in getattr(race, suite)():
                ratio = case.peer_seconds / case.seconds
                verdict = "DISAGREES" if not case.agrees else f"under {case.floor}x" if ratio < case.floor else "ok"
                print(f"{case.name:36} {case.peer:13} {case.peer_seconds:8.3f} s  ours {case.seconds:8.3f} s {ratio:7.1f}x  {verdict}", flush=True)
                ratios.append(ratio)
                failures += verdict != "ok"
    print(f"{failures} of {len(ratios)} cases fail; the worst ratio is {min(ratios):.1f}x")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
