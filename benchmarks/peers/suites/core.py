"""The headline jobs: gossip, EXTRA, SAGA and optimal weights."""

from collections.abc import Iterator

import inputs
import numpy as np
import solvers
from harness import Case, Race
from sklearn.datasets import dump_svmlight_file


def averaging(race: Race) -> Iterator[Case]:
    shapes = [("mesh-2d", 1_024, 1, 3_000), ("mesh-2d", 250_000, 1, 500), ("geometric", 50_000, 32, 100), ("regular", 100_000, 8, 100)]
    for family, n, columns, rounds in shapes:
        path, w = race.mixing_matrix(family, n if n < 5_000 else 2 * round(n * race.scale / 2))
        start = np.random.default_rng(race.seed).standard_normal((w.shape[0], columns))
        seconds, error = race.solver(path, "--methods", "gossip", "--start", race.table(start), "--iterations", rounds)
        for peer, floor in ((solvers.gossip_scipy, 3), (solvers.gossip_numba, 1.5)):
            peer_seconds, expected = min(peer(*solvers.renumbered(w, start), rounds) for _ in range(2))
            name = f"gossip {family} n={w.shape[0]} d={columns}"
            yield Case(name, peer.__name__, peer_seconds, seconds, abs(error / expected - 1) < 1e-5, floor)


def optimization(race: Race) -> Iterator[Case]:
    logistic = ["--problem", "logistic", "--lambda", 1e-3, "--split", "ordered"]
    for nodes, rows, features, iterations in [(16, 50, 10, 500), (100, round(10_000 * race.scale), 28, 40), (1_024, 32, 100, 200)]:
        path, w = race.mixing_matrix("mesh-2d", nodes)
        table = inputs.dense_table(nodes * rows, features, race.seed)
        peer_seconds, expected = min(solvers.extra_numpy(w, table, 1e-3, 0.5, iterations) for _ in range(2))
        words = ["--data", race.table(table), "--methods", "extra", "--step", 0.5, "--iterations", iterations]
        seconds, error = race.solver(path, *logistic, *words)
        name = f"extra n={nodes} m={rows} d={features}"
        yield Case(name, "extra_numpy", peer_seconds, seconds, abs(error / expected - 1) < 1e-5, 2.5)

    rows, epochs = round(100_000 * race.scale), 10
    table = inputs.dense_table(rows, 28, race.seed)
    text, labels = inputs.sparse_text(rows, 47_236, race.seed)
    dump_svmlight_file(text, labels, str(race.folder / "text.svm"), zero_based=False)
    for kind, data, x, y in [("dense", race.table(table), table[:, 1:].copy(), table[:, 0]), ("sparse", race.folder / "text.svm", text, labels)]:
        peer_seconds, _ = solvers.saga_sklearn(x, y, 1e-3, epochs)
        words = ["--data", data, "--methods", "saga", "--trials", 1, "--iterations", rows * epochs]
        seconds, error = race.solver("complete:1", *logistic, *words)
        yield Case(f"saga {kind} rows={rows}", "saga_sklearn", peer_seconds, seconds, error < 0.05, 2)


def weights(race: Race) -> Iterator[Case]:
    for family, n, floor in [("geometric", 50, 5), ("preferential", 100, 5), ("mesh-2d", 144, 5), ("geometric", 300, 10)]:
        path, edges = race.graph(family, n)
        seconds, report = race.ours("analyze", path, "--weights", "fdla")
        peer_seconds, rho = solvers.fdla_cvxpy(edges, "SCS")
        yield Case(f"fdla {family} n={n}", "cvxpy+SCS", peer_seconds, seconds, rho - 1e-2 < report["spectrum"]["rho"] <= rho + 1e-7, floor)
