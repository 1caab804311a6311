"""The matrix-form loops that a Python user would write, each tracking its error.

Every function returns (seconds in the loop, final error); set-up and compilation
are not timed.
"""

import time
import warnings

import cvxpy as cp
import numba
import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import reverse_cuthill_mckee
from scipy.special import expit
from sklearn.linear_model import LogisticRegression


def renumbered(w: sp.csr_array, start: np.ndarray) -> tuple[sp.csr_array, np.ndarray]:
    """Put neighbours close in memory, as gossipcalc does before its own loop is timed."""
    order = reverse_cuthill_mckee(w, symmetric_mode=True)
    return w[order][:, order].sorted_indices(), start[order]


def gossip_scipy(w: sp.csr_array, start: np.ndarray, rounds: int) -> tuple[float, float]:
    x = start - start.mean(axis=0)
    initial = np.linalg.norm(x)
    began = time.perf_counter()
    for _ in range(rounds):
        x = w @ x
        error = np.linalg.norm(x) / initial
    return time.perf_counter() - began, error


@numba.njit(parallel=True, fastmath=True)
def _mix_vector(indptr: np.ndarray, indices: np.ndarray, data: np.ndarray, x: np.ndarray, y: np.ndarray) -> float:
    total = 0.0
    for i in numba.prange(len(x)):
        s = 0.0
        for k in range(indptr[i], indptr[i + 1]):
            s += data[k] * x[indices[k]]
        y[i] = s
        total += s * s
    return total


@numba.njit(parallel=True, fastmath=True)
def _mix_block(indptr: np.ndarray, indices: np.ndarray, data: np.ndarray, x: np.ndarray, y: np.ndarray) -> float:
    total = 0.0
    for i in numba.prange(len(x)):
        row = y[i]
        row[:] = 0
        for k in range(indptr[i], indptr[i + 1]):
            weight, source = data[k], x[indices[k]]
            for c in range(len(row)):
                row[c] += weight * source[c]
        square = 0.0
        for c in range(len(row)):
            square += row[c] * row[c]
        total += square
    return total


def gossip_numba(w: sp.csr_array, start: np.ndarray, rounds: int) -> tuple[float, float]:
    x = (start - start.mean(axis=0)).squeeze()
    y, initial = np.empty_like(x), np.sqrt((x * x).sum())
    mix = _mix_vector if x.ndim == 1 else _mix_block
    arrays = w.indptr.astype(np.uint32), w.indices.astype(np.uint32), w.data
    mix(*arrays, x, y)
    began = time.perf_counter()
    for _ in range(rounds):
        error = np.sqrt(mix(*arrays, x, y)) / initial
        x, y = y, x
    return time.perf_counter() - began, error


def logistic_optimum(signed: np.ndarray, ridge: float) -> np.ndarray:
    """Newton's method on rows already multiplied by their labels."""
    rows, features = signed.shape
    theta = np.zeros(features)
    for _ in range(12):
        p = expit(-signed @ theta)
        hessian = signed.T @ (signed * (p * (1 - p))[:, None]) / rows + ridge * np.eye(features)
        theta -= np.linalg.solve(hessian, ridge * theta - signed.T @ p / rows)
    return theta


def extra_numpy(w: sp.csr_array, table: np.ndarray, ridge: float, step: float, iterations: int) -> tuple[float, float]:
    """EXTRA on logistic regression; column 0 of the table holds the labels."""
    nodes = w.shape[0]
    signed = table[:, :1] * table[:, 1:]
    optimum = logistic_optimum(signed, ridge)
    blocks = signed.reshape(nodes, -1, signed.shape[1])
    mix = w.toarray() if nodes <= 100 else w
    x = np.zeros((nodes, signed.shape[1]))
    correction = np.zeros_like(x)
    began = time.perf_counter()
    for _ in range(iterations):
        slope = 1 / (1 + np.exp(blocks @ x[:, :, None]))
        gradient = ridge * x - (slope.transpose(0, 2, 1) @ blocks)[:, 0] / blocks.shape[1]
        mixed = mix @ x
        x, correction = mixed - step * gradient + correction, correction + (mixed - x) / 2
        error = np.linalg.norm(x - optimum) / (np.sqrt(nodes) * np.linalg.norm(optimum))
    return time.perf_counter() - began, error


def saga_sklearn(features: np.ndarray | sp.csr_matrix, labels: np.ndarray, ridge: float, epochs: int) -> tuple[float, None]:
    model = LogisticRegression(solver="saga", C=1 / (ridge * len(labels)), fit_intercept=False, tol=0, max_iter=epochs)
    began = time.perf_counter()
    with warnings.catch_warnings(action="ignore"):
        model.fit(features, labels)
    return time.perf_counter() - began, None


def fdla_cvxpy(edges: np.ndarray, solver: str) -> tuple[float, float]:
    """The fastest averaging weights as a semidefinite program; the error is their rho."""
    began = time.perf_counter()
    n, m = edges.max() + 1, len(edges)
    incidence = sp.csr_array((np.tile([1.0, -1.0], m), (edges.ravel(), np.repeat(np.arange(m), 2))))
    weight, rho = cp.Variable(m), cp.Variable()
    deviation = np.eye(n) - 1 / n - incidence @ cp.diag(weight) @ incidence.T
    cp.Problem(cp.Minimize(rho), [deviation << rho * np.eye(n), deviation >> -rho * np.eye(n)]).solve(solver)
    return time.perf_counter() - began, np.abs(np.linalg.eigvalsh(deviation.value)).max()
