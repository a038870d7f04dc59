"""What background writers, and paraphrasers, look like under one encoder."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse

from penname.forensics.comparison import Scores, by_column
from penname.models.tensors import load_tensors, save_tensors
from penname.style.interface import Vectors, dot

FILE = "cohort.safetensors"
_TABLES = ("means", "paraphrase")


@dataclass(frozen=True)
class Cohort:
    """`means` has a row for each genre, and `spread` is that of strangers' scores.

    `paraphrase` has two rows: the mean of paraphrases, and that less the mean of their originals.
    """

    means: Vectors
    spread: float
    paraphrase: Vectors

    def expected(self, vectors: Vectors) -> Scores:
        """What each row would score against a stranger of the genre nearest to it."""
        return np.asarray(dot(vectors, self.means).max(1), float)

    def without_paraphraser(self, vectors: Vectors) -> Vectors:
        """Otherwise every paraphrase is drawn to the candidates who write most like a model."""
        # A short text's vector holds less of any mean, and so less of the shift.
        shares, shift = dot(vectors, self._yardstick), self.paraphrase[[1]]
        moved = sparse.kron(shares, shift, "csr") if sparse.issparse(shift) else shares @ shift
        return vectors - moved

    @functools.cached_property
    def _yardstick(self) -> Vectors:
        mean = self.paraphrase[[0]]
        return by_column(mean / float(dot(mean, mean)[0, 0]))


def save_cohorts(cohorts: Mapping[str, Cohort], folder: Path) -> None:
    tensors = {}
    for name, cohort in cohorts.items():
        tensors[f"{name}.spread"] = np.array([cohort.spread])
        for table in _TABLES:
            rows, key = sparse.csr_array(getattr(cohort, table)), f"{name}.{table}"
            tensors[f"{key}.values"] = rows.data.astype(np.float16)
            tensors[f"{key}.columns"], tensors[f"{key}.ends"] = rows.indices, rows.indptr
            tensors[f"{key}.shape"] = np.array(rows.shape)
    save_tensors(folder / FILE, tensors)


@functools.cache
def load_cohort(name: str, folder: Path) -> Cohort:
    saved = load_tensors(folder / FILE)

    def table(key: str) -> Vectors:
        values, columns, ends, shape = (
            saved[f"{name}.{key}.{part}"] for part in ("values", "columns", "ends", "shape")
        )
        rows = sparse.csr_array((values.astype(np.float32), columns, ends), shape=tuple(shape))
        return rows.toarray() if rows.nnz > np.prod(shape) / 2 else rows

    means, paraphrase = map(table, _TABLES)
    return Cohort(by_column(means), float(saved[f"{name}.spread"][0]), paraphrase)
