"""Write the binary test files in this folder with NumPy, SciPy and Python's compressors."""

import bz2
import gzip
import lzma
from pathlib import Path

import numpy as np
import scipy.sparse as sp

here = Path(__file__).parent

table = np.array([[1, 0, 3], [4, 5, 100]])
for dtype in ["<f2", "<f4", "<f8", ">f8", "i1", ">i2", "<i4", "<i8", "u1", "<u8"]:
    sign = 1 if "u" in dtype else np.array([1, 1, -1])
    name = dtype.replace("<", "").replace(">", "big-")
    np.save(here / f"table-{name}.npy", (sign * table).astype(dtype))
np.save(here / "table-fortran.npy", np.asfortranarray(table * [1.0, 1.0, -1.0]))

matrix = np.array([[0.5, 2, 0, 0], [0, 0, 3, 0], [0, 0, 0, 4], [5, 0, 0, 0]])
for layout in ["csr", "csc", "coo", "dia"]:
    sp.save_npz(here / f"matrix-{layout}.npz", sp.csr_array(matrix).asformat(layout))
sp.save_npz(here / "matrix-bsr.npz", sp.bsr_matrix(matrix, blocksize=(2, 2)))
sp.save_npz(here / "matrix-stored.npz", sp.csr_matrix(matrix), compressed=False)
np.savez(here / "matrix-dense.npz", matrix)
np.save(here / "matrix-dense.npy", matrix)

text = b"1 2\n2 3\n"
(here / "path.edges.gz").write_bytes(gzip.compress(text, mtime=0))
(here / "path.edges.bz2").write_bytes(bz2.compress(text))
(here / "path.edges.xz").write_bytes(lzma.compress(text))
