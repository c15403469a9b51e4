import numpy as np
import pytest
from scipy.spatial.distance import cdist

from foldgui.compute.distances import MOST_BYTES, minkowski, squared


def two_rows(columns, dtype):
    return (np.random.default_rng(columns).random((2, columns)) * 256).astype(dtype)


@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.uint8])
@pytest.mark.parametrize("columns", [1, 31, 32, 33, 784])
def test_the_squared_distance_is_scipys(columns, dtype):
    x = two_rows(columns, dtype)
    assert squared(x, 0, x, 1) == pytest.approx(cdist(x[:1], x[1:], "sqeuclidean")[0, 0], rel=1e-12)


@pytest.mark.parametrize("columns", [MOST_BYTES, 2 * MOST_BYTES])
def test_the_longest_rows_of_bytes_do_not_overflow(columns):
    x = np.repeat(np.array([[0], [255]], np.uint8), columns, axis=1)
    assert squared(x, 0, x, 1) == 255**2 * columns


@pytest.mark.parametrize("dtype", [np.float64, np.uint8])
@pytest.mark.parametrize("p", [1.0, 1.5, 3.0, 4.0, 9.0, np.inf])
def test_the_minkowski_distance_is_scipys_up_to_the_cutoff(p, dtype):
    x = two_rows(45, dtype)
    expected = cdist(x[:1], x[1:], "minkowski", p=p)[0, 0]
    assert minkowski(x, 0, x, 1, p, np.inf) == pytest.approx(expected, rel=1e-12)
    assert minkowski(x, 0, x, 1, p, expected * 1.001) == pytest.approx(expected, rel=1e-12)
    assert minkowski(x, 0, x, 1, p, expected * 0.999) > expected * 0.999


@pytest.mark.parametrize("unit", [1e-200, 1e200])
@pytest.mark.parametrize("p", [3.0, 9.0])
def test_powers_neither_overflow_nor_underflow(p, unit):
    x = two_rows(45, np.float64)
    expected = cdist(x[:1], x[1:], "minkowski", p=p)[0, 0]
    assert minkowski(x * unit, 0, x * unit, 1, p, np.inf) / unit == pytest.approx(expected, rel=1e-12)
