"""What every style encoder does."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from penname.text.marks import without_marks
from penname.text.passages import plain_form
from penname.text.sentences import sentences, windows

# A NumPy array or a SciPy sparse array, with a row for each set of passages.
Vectors = Any

_PASSAGE = 500
_FEW_ROWS = 32


class StyleEncoder(Protocol):
    def embed(self, sets: Sequence[Sequence[str]]) -> Vectors:
        """One row for each set of passages. `passages_of` cuts texts into them."""

    def similarity(self, left: Vectors, right: Vectors) -> NDArray[np.float32]:
        """Every left row against every right row. Higher is more alike."""
        return dot(left, right)


def passages_of(text: str) -> list[str]:
    """A text in plain form, in pieces of a few sentences: the size that encoders learn from."""
    text = plain_form(without_marks(text))
    if 0 < len(text) <= _PASSAGE:
        return [text]
    return [span.of(text) for span in windows(sentences(text), _PASSAGE)]


def unit_rows(vectors: NDArray[Any]) -> NDArray[np.float32]:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-12), np.float32)


def dot(left: Vectors, right: Vectors) -> NDArray[np.float32]:
    if not sparse.issparse(left):
        return np.asarray(left @ right.T, np.float32)
    if min(left.shape[0], right.shape[0]) <= _FEW_ROWS:
        return np.asarray((left @ right.T).toarray(), np.float32)
    # Only columns that the left rows use matter. Those that many use are quicker as dense.
    columns, uses = np.unique(left.indices, return_counts=True)
    left, right = left[:, columns], right[:, columns]
    common = uses > max(8, left.shape[0] // 16)
    product = (right[:, ~common] @ left[:, ~common].T).T.toarray()
    shared = np.flatnonzero(common)
    for block in (shared[start : start + 2048] for start in range(0, len(shared), 2048)):
        product += left[:, block].toarray() @ right[:, block].toarray().T
    return np.asarray(product, np.float32)
