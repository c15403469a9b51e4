"""Are a class's columns Gaussian together? Neyman's smooth test, on each column and each pair of columns.

The columns are whitened. If they are Gaussian, each of some orthonormal terms then has mean 0, and the sum of their
squared means, times the rows, is χ². Hermite polynomials of degree 3 and 4 feel skew, tails and curves; products of
two columns' cosine waves feel crosses and checks. Whitening fixes the terms of lower degree, so they are left out.
"""

from collections.abc import Sequence
from functools import cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from foldgui.base.threads import in_parallel
from foldgui.methods.merging.valid_rows import is_few_valued
from foldgui.methods.merging.verdict import FEWEST_TESTED, Evidence, chance_beyond

DEGREE = 4
WAVES = 5  # in each column; enough to follow a board of about five checks a side
REACH = 2.0  # values are clipped here, which bounds the polynomials and so makes χ² hold for few rows
MOST_COLUMNS = 50  # that are looked at, evenly spaced
MOST_ROWS = 6000  # shared among the classes; ample to see the least that matters
LEAST_SHARE_OF_ROWS = 200  # that a class gets, however many classes there are
MATTERS = 0.03  # χ² for each row, beyond chance: about that of a skewness of 0.45
DEPENDENT = 1e-6  # the share of a column's spread that is left, below which earlier columns fix it


class _Squares(NamedTuple):
    """Of some terms, for each pair of columns; on the diagonal, for each column."""

    total: np.ndarray  # (columns, columns)
    n_terms: np.ndarray
    n_rows: int


def evidence(x: np.ndarray, members: Sequence[np.ndarray], rng: np.random.Generator) -> Evidence:
    """Of "shape" and "pattern". `x` is (rows, columns), and `members` are the indices of each class's rows."""
    columns = np.linspace(0, x.shape[1] - 1, min(x.shape[1], MOST_COLUMNS)).astype(int)
    most = max(MOST_ROWS // len(members), LEAST_SHARE_OF_ROWS)
    samples = [rng.permutation(rows)[:most] for rows in members if len(rows) >= FEWEST_TESTED]
    if not samples:
        return {}
    shapes, patterns = zip(*in_parallel(lambda rows: _squares(x[np.ix_(rows, columns)]), samples))
    return {"shape": _chance(shapes), "pattern": _chance(patterns)}


def copula_evidence(features: np.ndarray, residuals: np.ndarray, rng: np.random.Generator) -> Evidence:
    """Of "pattern", among a regression's `features` (rows, columns) and its `residuals` (rows, 1).

    Each column may have any distribution of its own. Those of few values cannot be made normal, and take no part.
    """
    rows = rng.permutation(len(features))[:MOST_ROWS]
    columns = [column for column in features[rows].T if not is_few_valued(column)][: MOST_COLUMNS - 1]
    scores = _normal_scores(np.column_stack([*columns, residuals[rows]]), rng)
    return {"pattern": _chance_of(_squares(scores)[1])}


def _normal_scores(x: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Each column of `x` (rows, columns) as the normal quantiles of its ranks, with ties in a random order."""
    quantiles = _normal_quantiles(len(x))
    scores = np.empty(x.shape)
    for index, column in enumerate(x.T):
        scores[np.lexsort((rng.random(len(x)), column)), index] = quantiles
    return scores


def _normal_quantiles(count: int) -> np.ndarray:
    return np.array([*map(NormalDist().inv_cdf, (np.arange(count) + 0.5) / count)])


def _powers(values: np.ndarray) -> np.ndarray:
    """(values,) to (values, DEGREE + 1)"""
    return np.polynomial.polynomial.polyvander(values.clip(-REACH, REACH), DEGREE)


@cache
def _to_terms() -> np.ndarray:
    """(DEGREE + 1, DEGREE): from `_powers` to the terms of degree 1 and up, which are orthonormal under N(0, 1)."""
    powers = _powers(_normal_quantiles(2000))
    return np.linalg.inv(np.linalg.qr(powers / np.sqrt(len(powers)), mode="r"))[:, 1:]


@cache
def _percentiles() -> np.ndarray:
    return np.array([NormalDist().inv_cdf(percent / 100) for percent in range(1, 100)])


def _waves(values: np.ndarray) -> np.ndarray:
    """(values,) to (values, WAVES): cosines over the percentiles of N(0, 1), which are orthonormal under it."""
    table = np.sqrt(2) * np.cos(np.pi * np.outer(np.arange(100) + 0.5, np.arange(1, WAVES + 1)) / 100)
    return table[np.searchsorted(_percentiles(), values)]


def _whitened(x: np.ndarray) -> np.ndarray:
    """(rows, columns) to the same shape, by Gram-Schmidt. A column that earlier ones fix becomes 0."""
    left = np.array(x.T, np.float64, order="C")
    left -= left[:, :1].copy()  # so that a constant column is exactly 0
    left -= left.mean(axis=1, keepdims=True)
    sizes = np.linalg.norm(left, axis=1)
    for index, column in enumerate(left):
        column -= (left[:index] @ column) @ left[:index]
        size = np.linalg.norm(column)
        column /= size if size > DEPENDENT * sizes[index] else np.inf
    return left.T * np.sqrt(len(x))


def _squares(x: np.ndarray) -> tuple[_Squares, _Squares]:
    """For one class, (rows, columns): of the polynomials, and of the waves."""
    n_rows, n_columns = x.shape
    white = _whitened(x)
    is_live = white.any(axis=0)
    is_pair = np.triu(np.outer(is_live, is_live), 1)

    def of_products(terms: np.ndarray, is_used: np.ndarray) -> np.ndarray:
        """`terms` is (rows × columns, terms), and `is_used` (terms, terms)."""
        side_by_side = terms.reshape(n_rows, -1)
        sums = (side_by_side.T @ side_by_side).reshape(n_columns, len(is_used), n_columns, len(is_used))
        return np.einsum("iajb,ab->ij", sums**2, is_used) / n_rows

    polynomials = _powers(white.ravel()) @ _to_terms()
    alone = (polynomials.reshape(n_rows, n_columns, DEGREE).sum(axis=0)[:, 2:] ** 2).sum(axis=1) / n_rows
    n_alone = DEGREE - 2
    degrees = np.add.outer(np.arange(1, DEGREE + 1), np.arange(1, DEGREE + 1))
    is_used = (degrees >= 3) & (degrees <= DEGREE)
    shape = _Squares(
        is_pair * (of_products(polynomials, is_used) + np.add.outer(alone, alone)) + np.diag(alone * is_live),
        is_pair * (is_used.sum() + 2 * n_alone) + np.diag(n_alone * is_live),
        n_rows,
    )
    is_used = np.add.outer(np.arange(WAVES), np.arange(WAVES)) > 0
    return shape, _Squares(is_pair * of_products(_waves(white.ravel()), is_used), is_pair * is_used.sum(), n_rows)


def _chance(classes: Sequence[_Squares]) -> float:
    """Each class is tested, and so is their sum, which shows what is faint in each."""
    together = _Squares(*map(sum, zip(*classes)))  # type: ignore[arg-type]
    each = min(map(_chance_of, classes)) * len(classes)
    return each if len(classes) == 1 else 2 * min(each, _chance_of(together))


def _chance_of(squares: _Squares) -> float:
    is_tested = squares.n_terms > 0
    total = squares.total[is_tested]
    n_terms = squares.n_terms[is_tested]
    variance = 2 / (9 * n_terms)
    z = (np.cbrt(total / n_terms) - 1 + variance) / np.sqrt(variance)  # near normal (Wilson-Hilferty)
    return chance_beyond(z[total - n_terms > MATTERS * squares.n_rows], len(z))
