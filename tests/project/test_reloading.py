import numpy as np
import pytest

import foldgui as fg
from foldgui.data.identity import row_moves
from foldgui.project.reloading import reloaded
from foldgui.project.work import work_on


@pytest.mark.parametrize("seed", range(20))
def test_rows_are_found_again_among_copies_gaps_and_new_rows(seed):
    rng = np.random.default_rng(seed)
    old = rng.choice([0.0, 1.0, -1.0, np.nan], (60, 3), p=[0.3, 0.3, 0.3, 0.1])
    new = np.vstack([rng.permutation(old)[:50], np.full((5, 3), 9.0)])
    expected, taken = [], set()
    for row in old:
        free = (at for at, other in enumerate(new) if at not in taken and np.array_equal(row, other, equal_nan=True))
        expected.append(next(free, -1))
        taken.add(expected[-1])
    assert row_moves(fg.Dataset.from_arrays(old), fg.Dataset.from_arrays(new)).tolist() == expected


def test_fifty_thousand_left_out_rows_are_found_again_and_it_can_be_stopped():
    def table(numbers):
        return ("a,b\n" + "".join(f"{n}.5,{n % 97}.25\n" for n in numbers)).encode()

    def cancel(fraction, partial=None):
        if fraction > 0.5:
            raise fg.Cancelled

    first = table(range(100_000))
    work = work_on(fg.load(first), first).edited("leaving_out", list(range(50_000)))
    fresh = fg.load(table(reversed(range(100_000))))
    assert np.flatnonzero(reloaded(work, fresh).work.data.left_out).tolist() == list(range(50_000, 100_000))
    with pytest.raises(fg.Cancelled):
        reloaded(work, fresh, cancel)
