"""Seeded, stratified choices of rows."""

import numpy as np


def _dealt(strata: np.ndarray, seed: int) -> np.ndarray:
    """The rows stratum by stratum, shuffled within each."""
    shuffled = np.random.default_rng(seed).permutation(len(strata))
    return shuffled[np.argsort(strata[shuffled], kind="stable")]


def held_out(strata: np.ndarray, share: float, seed: int) -> np.ndarray:
    """A mask of `share` of each stratum. Every stratum keeps a row for training."""
    order = _dealt(strata, seed)
    # Rounding the running total, not each stratum, keeps the overall share right.
    chosen = np.diff(np.floor(np.arange(len(strata) + 1) * share + 0.5)) > 0
    starts = np.unique(strata[order], return_index=True)[1]
    chosen[starts[np.logical_and.reduceat(chosen, starts)]] = False
    mask = np.zeros(len(strata), bool)
    mask[order] = chosen
    return mask


def fold_numbers(strata: np.ndarray, folds: int, seed: int) -> np.ndarray:
    """Each row's validation fold. Folds differ by at most one row, in all and in each stratum."""
    numbers = np.empty(len(strata), np.int64)
    numbers[_dealt(strata, seed)] = np.arange(len(strata)) % folds
    return numbers
