"""Placing columns and categories in a fold that was fitted without regard to them."""

from typing import NamedTuple

import numpy as np

from foldgui.data.dataset import Dataset

MOST_COLUMNS = 200  # that are placed; the unused part of a spectrum is no list of annotations
MOST_LEVELS = 30


class Placed(NamedTuple):
    names: list[str]
    values: np.ndarray  # (names, components)


def correlations(data: Dataset, rows: np.ndarray, scores: np.ndarray) -> Placed:
    """Of the ignored numbers and a numeric target with `scores` (rows, components), where they have a value."""
    columns = [column for column in data.columns if column.kind == "number" and column.role in ("ignored", "target")]
    found = {}
    for column in columns[:MOST_COLUMNS]:
        is_known = ~column.gaps[rows]
        values = column.values[rows[is_known]].astype(np.float64)
        if len(values) > 2 and np.ptp(values) > 0:
            found[column.name] = _unit(values[:, None])[:, 0] @ _unit(scores[is_known])
    return Placed(list(found), np.reshape(list(found.values()), (len(found), scores.shape[1])))


def _unit(x: np.ndarray) -> np.ndarray:
    """Each column centred, and of length 1 or 0."""
    x = x - x.mean(axis=0)
    x /= np.where(x.any(axis=0), np.abs(x).max(axis=0), 1)  # so that squares cannot overflow
    return x / np.maximum(np.linalg.norm(x, axis=0), 1)


def levels(data: Dataset, rows: np.ndarray, scores: np.ndarray, of_features: bool) -> Placed:
    roles = ("feature",) if of_features else ("ignored", "target")
    columns = [c for c in data.columns if c.kind == "category" and c.role in roles and len(c.levels) <= MOST_LEVELS]
    found = {
        f"{column.name}={column.levels[code]}": scores[column.values[rows] == code].mean(axis=0)
        for column in columns[:MOST_COLUMNS]
        for code in np.unique(column.values[rows])
        if code >= 0
    }
    return Placed(list(found), np.reshape(list(found.values()), (len(found), scores.shape[1])))
