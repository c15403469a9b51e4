"""Whole rows of a kernel matrix in bounded memory. The row that was used longest ago makes way."""

from functools import partial

import numpy as np

from foldgui.base.progress import Progress
from foldgui.base.threads import for_each, spans
from foldgui.compute.jit import compiled
from foldgui.compute.svm.kernels import Gram, Packed

# A batch of rows takes some tens of milliseconds, so that Stop is heard.
BATCH_WORK = 4e9  # multiplications
BATCH_ENTRIES = 2**22
BATCH_ROWS = 256
BLOCK_ENTRIES = 2**19  # of a batch, for one thread
ABSENT = -1


class RowCache:
    """The kernel among `rows`, in about `most_bytes`. A row is computed only once its weight moves."""

    def __init__(self, gram: Gram, rows: Packed, most_bytes: int) -> None:
        count = len(rows)
        self._gram = gram
        self._rows = rows
        self._batch = int(np.clip(min(BATCH_WORK / rows.values.size, BATCH_ENTRIES / count), 1, BATCH_ROWS))
        # Where K = XXᵀ, a product with K is two products with X, and nothing need be stored.
        self._linear = gram.kernel.name == "linear" and rows.values.dtype == np.float64 and not rows.terms.any()
        affordable = max(most_bytes // (count * np.dtype(gram.dtype).itemsize), self._batch)
        slots = 0 if self._linear else min(count, affordable)
        self._store = np.empty((slots, count), gram.dtype)
        self._slot_of_row = np.full(count, ABSENT)
        self._row_in_slot = np.full(slots, ABSENT)
        self._last_use = np.arange(slots) - slots  # all before the clock starts, so empty slots are taken first
        self._clock = 0

    def square(self, chosen: np.ndarray, progress: Progress) -> np.ndarray:
        """The kernel (chosen, chosen) among the rows with these indices, in float64."""
        slots = self._slot_of_row[chosen]
        absent = np.flatnonzero(slots == ABSENT)
        rows = self._rows[chosen[absent]]
        among_absent = np.empty((len(absent), len(absent)), self._gram.dtype)
        for span in spans(len(absent), int(BATCH_WORK / max(rows.values.size, 1))):
            progress(0.0, None)
            among_absent[span] = self._gram.between(rows[span], rows)
        square = np.empty((len(chosen), len(chosen)))
        _assemble(self._store, slots, chosen, absent, among_absent, square)
        return square

    def subtract(self, indices: np.ndarray, factors: np.ndarray, out: np.ndarray, progress: Progress) -> None:
        """`out -= factors @ K[indices]`, where `out` has the shape (rows,)."""
        if self._linear:
            out -= self._rows.values @ (factors @ self._rows.values[indices])
            return
        held = self._slot_of_row[indices] != ABSENT
        self._subtract_held(self._slot_of_row[indices[held]], factors[held], out)
        missing = indices[~held]
        missing_factors = factors[~held]
        for span in spans(len(missing), self._batch):
            progress(0.0, None)
            self._subtract_held(self._load(missing[span]), missing_factors[span], out)

    def _load(self, indices: np.ndarray) -> np.ndarray:
        """Compute these rows, and return their slots."""
        slots = np.argpartition(self._last_use, len(indices) - 1)[: len(indices)]
        evicted = self._row_in_slot[slots]
        self._slot_of_row[evicted[evicted != ABSENT]] = ABSENT
        self._slot_of_row[indices] = slots
        self._row_in_slot[slots] = indices
        blocks = spans(len(self._rows), BLOCK_ENTRIES // len(indices))
        for_each(partial(self._fill, slots, self._rows[indices]), blocks)
        return slots

    def _fill(self, slots: np.ndarray, rows: Packed, block: slice) -> None:
        self._store[slots, block] = self._gram.between(rows, self._rows[block])

    def _subtract_held(self, slots: np.ndarray, factors: np.ndarray, out: np.ndarray) -> None:
        self._clock += 1
        self._last_use[slots] = self._clock
        _subtract_rows(self._store, slots, factors, out)


@compiled
def _subtract_rows(store: np.ndarray, slots: np.ndarray, factors: np.ndarray, out: np.ndarray) -> None:
    """`out -= factors @ store[slots]`, with no copy of those rows of `store` (slots, rows)."""
    for a in range(len(slots)):
        slot = slots[a]
        factor = factors[a]
        for t in range(len(out)):
            out[t] -= factor * store[slot, t]


@compiled
def _assemble(
    store: np.ndarray,
    slots: np.ndarray,
    chosen: np.ndarray,
    absent: np.ndarray,
    among_absent: np.ndarray,
    out: np.ndarray,
) -> None:
    """Fill the symmetric `out` (chosen, chosen) from the stored rows and `among_absent` (absent, absent).

    `slots` (chosen,) says where each chosen row is stored. `absent` lists those that are not, by their index in `out`.
    """
    for a in range(len(chosen)):
        if slots[a] != ABSENT:
            for b in range(len(chosen)):
                out[a, b] = store[slots[a], chosen[b]]
            for b in absent:
                out[b, a] = out[a, b]
    for a in range(len(absent)):
        for b in range(len(absent)):
            out[absent[a], absent[b]] = among_absent[a, b]
