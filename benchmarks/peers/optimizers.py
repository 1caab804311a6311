"""The optimisation methods as a NumPy user would write them, with all nodes in one array.

A method is a generator of its iterates, given the nodes' functions, A = I - W and the parameters of our report.
"""

import itertools
import time
from collections.abc import Callable, Iterator

import numpy as np
import scipy.sparse as sp

Array = np.ndarray
Parameters = dict[str, float]


def times(matrices: Array, x: Array) -> Array:
    return (matrices @ x[:, :, None])[:, :, 0]


class Quadratic:
    """Node i has the gradient H_i x - b_i. A solve keeps its inverses."""

    def __init__(self, hessians: Array, pulls: Array) -> None:
        self.hessians, self.pulls, self.shape, self.inverses = hessians, pulls, pulls.shape, None

    def gradient(self, x: Array) -> Array:
        return times(self.hessians, x) - self.pulls

    def newton_solver(self, _: Array, shift: Array) -> Callable[[Array], Array]:
        if self.inverses is None:
            self.inverses = np.linalg.inv(self.hessians + shift[:, :, None] * np.eye(self.shape[1]))
        return lambda v: times(self.inverses, v)

    def solve(self, start: Array, shift: Array, v: Array) -> Array:
        return self.newton_solver(start, shift)(v + self.pulls)


def ridge(x: Array, y: Array, nodes: int, weight: float) -> Quadratic:
    blocks = x.reshape(nodes, -1, x.shape[1])
    across = blocks.transpose(0, 2, 1)
    return Quadratic(across @ blocks / blocks.shape[1] + weight * np.eye(x.shape[1]), times(across, y.reshape(nodes, -1)) / blocks.shape[1])


class Logistic:
    """Dense rows. A solve starts from the last answer, and keeps its inverses while they converge quickly."""

    def __init__(self, x: Array, y: Array, nodes: int, weight: float) -> None:
        self.blocks, self.weight, self.shape = (y[:, None] * x).reshape(nodes, -1, x.shape[1]), weight, (nodes, x.shape[1])
        self.inverses, self.last = None, None

    def slopes(self, x: Array) -> Array:
        return 1 / (1 + np.exp(times(self.blocks, x)))

    def gradient(self, x: Array) -> Array:
        return self.weight * x - (self.slopes(x)[:, None] @ self.blocks)[:, 0] / self.blocks.shape[1]

    def hessians(self, x: Array, shift: Array) -> Array:
        slopes = self.slopes(x)
        bent = self.blocks * (slopes * (1 - slopes) / self.blocks.shape[1])[:, :, None]
        return bent.transpose(0, 2, 1) @ self.blocks + (self.weight + shift)[:, :, None] * np.eye(self.shape[1])

    def newton_solver(self, x: Array, shift: Array) -> Callable[[Array], Array]:
        hessians = self.hessians(x, shift)
        return lambda v: np.linalg.solve(hessians, v[:, :, None])[:, :, 0]

    def solve(self, x: Array, shift: Array, v: Array) -> Array:
        gradient, before = self.gradient(x) if self.last is None else self.last, np.inf
        goal = 1e-13 * np.sqrt(v.size)
        while (size := np.linalg.norm(residual := gradient + shift * x - v)) > goal:
            if self.inverses is None or size > 0.03 * before:
                self.inverses = np.linalg.inv(self.hessians(x, shift))
            x, before = x - times(self.inverses, residual), size
            gradient = self.gradient(x)
        self.last = gradient
        return x


class SparseLogistic:
    """Sparse rows, as one block-diagonal matrix."""

    def __init__(self, x: sp.csr_matrix, y: Array, nodes: int, weight: float) -> None:
        signed, self.rows = sp.diags(y) @ x, len(y) // nodes
        self.matrix = sp.block_diag([signed[i * self.rows : (i + 1) * self.rows] for i in range(nodes)], format="csr")
        self.transposed, self.weight, self.shape = self.matrix.T, weight, (nodes, x.shape[1])

    def gradient(self, x: Array) -> Array:
        return self.weight * x - (self.transposed @ (1 / self.rows / (1 + np.exp(self.matrix @ x.ravel())))).reshape(self.shape)


Functions = Quadratic | Logistic | SparseLogistic
Laplacian = Array | sp.csr_array
Method = Callable[[Functions, Laplacian, Parameters], Iterator[Array]]


def agd(f: Functions, _: Laplacian, p: Parameters) -> Iterator[Array]:
    x = ahead = np.zeros(f.shape)
    while True:
        x, before = ahead - p["step"] * f.gradient(ahead).mean(axis=0), x
        ahead = x + p.get("momentum", 0) * (x - before)
        yield x


def extra(f: Functions, a: Laplacian, p: Parameters) -> Iterator[Array]:
    x, y = np.zeros((2, *f.shape))
    while True:
        mixed = a @ x
        x -= mixed + p["step"] * f.gradient(x) + y
        y += mixed / 2
        yield x


def nids(f: Functions, a: Laplacian, p: Parameters) -> Iterator[Array]:
    x, y = np.zeros((2, *f.shape))
    half = a / 2
    while True:
        x -= p["step"] * f.gradient(x) + y
        mixed = half @ x
        x -= mixed
        y += mixed
        yield x


def diging(f: Functions, a: Laplacian, p: Parameters) -> Iterator[Array]:
    x, y = np.zeros((2, *f.shape))
    while True:
        tracked = y + f.gradient(x)
        x -= a @ x + p["step"] * tracked
        y -= a @ tracked
        yield x


def dgd(f: Functions, a: Laplacian, p: Parameters) -> Iterator[Array]:
    x = np.zeros(f.shape)
    while True:
        x -= a @ x + p["step"] * f.gradient(x)
        yield x


def dual_averaging(f: Functions, a: Laplacian, p: Parameters) -> Iterator[Array]:
    x, z, mean = np.zeros((3, *f.shape))
    for t in itertools.count():
        mean += (x - mean) / (t + 1)
        z += f.gradient(x) - a @ z
        x = -z * np.minimum(p["step"] / np.sqrt(t + 2), p["radius"] / np.linalg.norm(z, axis=1, keepdims=True))
        yield mean


def accelerated(a: Laplacian, p: Parameters) -> Callable[[Array], Array]:
    """Return the product with I less the Chebyshev polynomial of A. A dense A becomes one matrix."""
    centre, half = (p["top"] + p["gap"]) / 2, (p["top"] - p["gap"]) / 2

    def product(x: Array) -> Array:
        before, current, omega = x, x - a @ x / centre, 2.0
        for _ in range(round(p["rounds"]) - 1):
            omega = 1 / (1 - omega * (half / centre) ** 2 / 4)
            before, current = current, omega * (current - a @ current / centre) + (1 - omega) * before
        return x - current

    return product(np.eye(len(a))).__matmul__ if isinstance(a, Array) else product


def msda(f: Functions, a: Laplacian, p: Parameters) -> Iterator[Array]:
    theta, x, y = np.zeros((3, *f.shape))
    mix, no_shift = accelerated(a, p) if p["rounds"] > 1 else a.__matmul__, np.zeros((f.shape[0], 1))
    while True:
        theta = f.solve(theta, no_shift, x)
        y, before = x - p["step"] * mix(theta), y
        x = y + p["momentum"] * (y - before)
        yield theta


def opapc(f: Functions, a: Laplacian, p: Parameters) -> Iterator[Array]:
    x, lagging, y = np.zeros((3, *f.shape))
    mix, tau, eta, shrink = accelerated(a, p), p["tau"], p["step"], 1 / (1 + p["step"] * p["mu"])
    while True:
        v = tau * x + (1 - tau) * lagging
        q = x - eta * (f.gradient(v) - p["mu"] * v)
        y += p["omega"] * shrink * mix(q - eta * y)
        x, before = shrink * (q - eta * y), x
        lagging = v + 2 * tau / (2 - tau) * (x - before)
        yield x


def multipliers(f: Functions, a: Laplacian, p: Parameters, diagonal: Array, newton: bool = False) -> Iterator[Array]:
    x, y, mixed = np.zeros((3, *f.shape))
    shift = p["penalty"] * diagonal[:, None]
    while True:
        if newton:
            centre, gradient, solver = x, f.gradient(x), f.newton_solver(x, shift)
        for _ in range(round(p["sweeps"])):
            v = shift * x - mixed - y
            x = centre + solver(v - shift * centre - gradient) if newton else f.solve(x, shift, v)
            mixed = p["penalty"] * (a @ x)
        y += mixed
        yield x


METHODS: dict[str, Method] = {
    "gd": agd,
    "agd": agd,
    "ssda": msda,
    "msda": msda,
    "opapc": opapc,
    "extra": extra,
    "nids": nids,
    "diging": diging,
    "dgd": dgd,
    "dual-averaging": dual_averaging,
    "admm": lambda f, a, p: multipliers(f, a, p, 2 * a.diagonal()),
    "augmented-lagrangian": lambda f, a, p: multipliers(f, a, p, np.full(f.shape[0], 2.0)),
    "esom": lambda f, a, p: multipliers(f, a, p, 2 * a.diagonal(), newton=True),
}


def run(iterates: Iterator[Array], optimum: Array, iterations: int, eps: float = 0) -> tuple[float, float, int]:
    """Return the seconds in the loop, the last error and the iterations taken."""
    began = time.perf_counter()
    for t, x in enumerate(itertools.islice(iterates, iterations), 1):
        if (error := np.linalg.norm(x - optimum) / np.sqrt(len(x) * (optimum @ optimum))) <= eps:
            break
    return time.perf_counter() - began, error, t
