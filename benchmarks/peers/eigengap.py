"""Times what a Python user would run to get the eigengap of a graph file.

    python eigengap.py METHOD GRAPH.edges [--weighted]

Reads "u v" or "u v weight" lines (ids 0..n-1, each edge once), builds the Metropolis matrix W and
prints one JSON object: gap = 1 - lambda_2, lambda_min, and the seconds each stage
took, imports excluded. The fastest METHOD depends on the graph, so compare against
the best one that gets the gap right to a relative 1e-6.
"""

import json
import sys
import time
import warnings
from collections.abc import Callable

import networkx as nx
import numpy as np
import pandas as pd
import pyamg
import scipy.sparse as sp
import scipy.sparse.linalg as sla
from sksparse.cholmod import cho_factor

Operator = Callable[[np.ndarray], np.ndarray]


def metropolis_laplacian(path: str, weighted: bool = False) -> sp.csr_array:
    """Return I - W for the Metropolis weights of the graph in the file."""
    if weighted:
        table = pd.read_csv(path, sep=" ", header=None, dtype={0: np.int32, 1: np.int32, 2: float})
        u, v, conductance = table[0].to_numpy(), table[1].to_numpy(), np.tile(table[2] / table[2].max(), 2)
    else:
        (u, v), conductance = pd.read_csv(path, sep=" ", header=None, dtype=np.int32).to_numpy().T, None
    rows, cols = np.r_[u, v], np.r_[v, u]
    degree = np.bincount(rows, conductance)
    weight = (conductance if weighted else 1) / (1 + np.maximum(degree[rows], degree[cols]))
    off = sp.csr_array((weight, (rows, cols)))
    return (sp.diags_array(off.sum(axis=1)) - off).tocsr()


def top_eigenvalue(n: int, apply: Operator, tol: float, ncv: int) -> float:
    operator = sla.LinearOperator((n, n), matvec=apply, dtype=float)
    start = np.random.default_rng(0).standard_normal(n)
    return sla.eigsh(operator, 1, which="LA", tol=tol, ncv=ncv, v0=start, return_eigenvectors=False)[0]


def arpack(lap: sp.csr_array) -> float:
    return 1 - top_eigenvalue(lap.shape[0], lambda x: x - lap @ x - x.mean(), 1e-6, 32)


def shift_invert(lap: sp.csr_array, factorize: Callable[[sp.csc_array], Operator]) -> float:
    solve = factorize(sp.csc_array(lap[:-1, :-1]))

    def pseudo_inverse(x: np.ndarray) -> np.ndarray:
        y = np.r_[solve((x - x.mean())[:-1]), 0]
        return y - y.mean()

    return 1 / top_eigenvalue(lap.shape[0], pseudo_inverse, 1e-4, 10)


def superlu(lap: sp.csr_array) -> float:
    options = {"SymmetricMode": True}
    return shift_invert(lap, lambda a: sla.splu(a, "MMD_AT_PLUS_A", 0, options=options).solve)


def cholmod(lap: sp.csr_array) -> float:
    return shift_invert(lap, lambda a: cho_factor(a).solve)


def inverse_cg(lap: sp.csr_array) -> float:
    """For graphs that fill a factor in, and whose gap is too small for arpack to get its digits."""
    jacobi = sp.diags_array(1 / lap.diagonal())

    def pseudo_inverse(x: np.ndarray) -> np.ndarray:
        y, _ = sla.cg(lap, x - x.mean(), rtol=1e-7, M=jacobi)
        return y - y.mean()

    return 1 / top_eigenvalue(lap.shape[0], pseudo_inverse, 1e-4, 10)


def lobpcg_amg(lap: sp.csr_array) -> float:
    n = lap.shape[0]
    multigrid = pyamg.smoothed_aggregation_solver(sp.csr_matrix(lap + 1e-12 * sp.eye_array(n))).aspreconditioner()
    vector, value = np.random.default_rng(0).standard_normal((n, 1)), 1.0
    while True:  # LOBPCG's tolerance is absolute: tighten it as the estimate falls.
        tol = 2e-4 * value
        (value,), vector = sla.lobpcg(lap, vector, M=multigrid, Y=np.ones((n, 1)), tol=tol, largest=False, maxiter=5000)
        if tol <= 4e-4 * value:
            return value


def networkx(lap: sp.csr_array) -> float:
    return nx.algebraic_connectivity(nx.from_scipy_sparse_array(-sp.triu(lap, 1)), tol=1e-6, seed=0)


METHODS = {f.__name__: f for f in (arpack, superlu, cholmod, inverse_cg, lobpcg_amg, networkx)}

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    began = time.perf_counter()
    laplacian = metropolis_laplacian(sys.argv[2], "--weighted" in sys.argv)
    built = time.perf_counter()
    gap = METHODS[sys.argv[1]](laplacian)
    solved = time.perf_counter()
    lambda_min = 1 - top_eigenvalue(laplacian.shape[0], laplacian.dot, 1e-4, 20)
    done = time.perf_counter()
    seconds = {"read": built - began, "gap": solved - built, "lambda_min": done - solved, "total": done - began}
    print(json.dumps({"gap": gap, "lambda_min": lambda_min, "seconds": seconds}))
