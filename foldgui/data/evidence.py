"""Whether the data show that a column ties rows together: as replicates, or as neighbours in time."""

import re
from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from foldgui.data.agreement import agreement_within
from foldgui.data.column import Column
from foldgui.data.dates import times_of

FEWEST_REPEATED = 10  # values. With fewer, as for sex or island, a column describes rows and does not name subjects.
LEAST_REPEATED_SHARE = 0.2  # of the rows
NEARLY_CONSTANT = 0.7  # the target's agreement within groups; it allows about one odd row in twelve
# How often a row's nearest neighbour is of its own group, beyond chance.
SHARING_THAT_LEAKS = 0.1  # with a constant target, that adds five points to a coin flip
SHARING_TO_ASK = 0.5
# The spread of the groups' sizes over their mean, above which a column is a trait, such as an engine's power.
MOST_UNEVEN = (np.inf, 0.7, 0.1)  # one to ten rows each give 0.52
SAMPLE_ROWS = 600  # they tell a share to within four points
MOST_OF_A_GROUP = 40  # rows in the sample, so that it has at least 15 groups
SAMPLE_COLUMNS = 100

FEWEST_IN_TIME = 30  # rows; fewer cannot show a correlation of 0.5
SAMPLE_STEPS = 2000
# Correlations between successive rows.
DRIFTING_TARGET = 0.3
DRIFTING_TABLE = 0.25  # the mean over the features
DRIFTING_COLUMN = 0.8

_TIME = re.compile(
    r"(.*[ _.-])?(t|time|timestamp|date|day|week|month|year|hour|minute|second)s?([ _.(-].*)?|.*(时间|日期|年份?)",
    re.IGNORECASE,
)


class Evidence(IntEnum):
    NONE = 0
    WEAK = 1  # enough to ask
    STRONG = 2  # enough to act


def of_replicates(column: Column, features: Sequence[Column], target: Column, rows: np.ndarray) -> Evidence:
    """Strong if near neighbours share the column, and the target is nearly constant within it; weak if it varies.

    The column itself is left out of the distance.
    """
    if column.kind == "number" and np.any(column.values[rows[:50]] % 1 > 0):
        return Evidence.NONE
    rows = rows[~column.gaps[rows]]
    _, groups, sizes = np.unique(column.values[rows], return_inverse=True, return_counts=True)
    if np.sum(sizes > 1) < FEWEST_REPEATED or sizes[sizes > 1].sum() < LEAST_REPEATED_SHARE * len(rows):
        return Evidence.NONE
    is_constant = agreement_within(target, rows, groups) >= NEARLY_CONSTANT
    if is_constant and _only_renames(target, rows, groups):
        return Evidence.NONE
    # The more there is to doubt, the more regular the groups must be.
    n_doubts = (column.role == "feature") + (not is_constant)
    if not _is_designed(groups, sizes, MOST_UNEVEN[n_doubts]):
        return Evidence.NONE
    sample = _whole_groups(groups, sizes)
    others = [feature for feature in _spaced(features) if feature is not column]
    if not others:
        return Evidence.NONE
    distances = _squared_distances(others, rows[sample])
    if not is_constant:
        distances[distances < 1e-9] = np.inf  # copies share every column, and are dealt with on their own
    sharing = _sharing(distances, groups[sample], is_ordered=column.kind == "number")
    if is_constant:
        return Evidence.STRONG if sharing >= SHARING_THAT_LEAKS else Evidence.NONE
    return Evidence.WEAK if sharing >= SHARING_TO_ASK else Evidence.NONE


def _only_renames(target: Column, rows: np.ndarray, groups: np.ndarray) -> bool:
    """Whether many rows are of a class that is all one group, which could then never be learnt."""
    if not target.levels:
        return False
    classes = target.values[rows]
    _, first = np.unique(groups, return_index=True)
    groups_in_class = np.bincount(classes[first], minlength=len(target.levels))
    return bool(np.mean(groups_in_class[classes] < 2) > 0.25)


def _is_designed(groups: np.ndarray, sizes: np.ndarray, most_uneven: float) -> bool:
    """Subjects have about as many rows each, or lie in runs. The values of a measurement do neither."""
    n_runs = np.count_nonzero(np.diff(groups)) + 1
    return bool(sizes.std() <= most_uneven * sizes.mean() or n_runs <= 2 * len(sizes))


def _whole_groups(groups: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The indices, in random order, of the rows of some groups that have more than one."""
    rng = np.random.default_rng(0)
    drawn = rng.permutation(np.flatnonzero(sizes > 1))
    n_drawn = np.searchsorted(np.cumsum(np.minimum(sizes[drawn], MOST_OF_A_GROUP)), SAMPLE_ROWS) + 1
    members = np.flatnonzero(np.isin(groups, drawn[:n_drawn]))
    is_kept = rng.random(len(members)) * sizes[groups[members]] < MOST_OF_A_GROUP
    return rng.permutation(members[is_kept])


def _spaced(features: Sequence[Column]) -> Sequence[Column]:
    return features[:: max(len(features) // SAMPLE_COLUMNS, 1)]


def _standardised(columns: Sequence[Column], rows: np.ndarray) -> np.ndarray:
    """(rows, number columns that vary), with 0 for gaps."""
    x = np.array([column.values[rows] for column in columns if column.kind == "number"], np.float64)
    x = np.ma.masked_invalid(x.reshape(-1, len(rows)).T)
    x = x / np.abs(x).max(axis=0)  # so that squares cannot overflow
    scores = ((x - x.mean(axis=0)) / x.std(axis=0)).filled(0)
    return scores[:, scores.any(axis=0)]


def _squared_distances(features: Sequence[Column], rows: np.ndarray) -> np.ndarray:
    """(rows, rows), and infinite from a row to itself."""
    x = _standardised(features, rows)
    lengths = np.einsum("ij,ij->i", x, x)
    distances = lengths + lengths[:, None] - 2 * (x @ x.T)
    for column in features:
        if column.kind != "number":
            codes = column.values[rows]
            distances += 2 * (codes != codes[:, None])  # as two values of a standardised column differ on average
    np.fill_diagonal(distances, np.inf)
    return distances


def _sharing(distances: np.ndarray, groups: np.ndarray, is_ordered: bool) -> float:
    """How often the nearest row is of the same group: 0 if no more than by chance, and 1 if always."""
    is_same = groups == groups[:, None]
    shared = np.mean(groups[distances.argmin(axis=1)] == groups)
    chance = (is_same.sum() - len(groups)) / (len(groups) * (len(groups) - 1))
    if shared < chance + 4 * np.sqrt(chance / len(groups)):
        return 0.0
    if is_ordered:  # for a measurement, unlike a code, the nearest row of another value has the next value
        ranks = np.unique(groups, return_inverse=True)[1]
        steps = np.abs(ranks[np.where(is_same, np.inf, distances).argmin(axis=1)] - ranks)
        if np.mean(steps == 1) > shared / 2:
            return 0.0
    return float((shared - chance) / (1 - chance))


def of_time(column: Column, features: Sequence[Column], target: Column, rows: np.ndarray) -> Evidence:
    """Strong if the target and the features drift along a column of times; weak along a mere counter."""
    is_time = column.kind == "date" or (column.kind == "number" and _TIME.fullmatch(column.name))
    if not is_time and column.kind != "number":
        return Evidence.NONE
    times = times_of(column)[rows]
    if not is_time and np.any(times[:50] % 1 > 0):
        return Evidence.NONE
    shuffled = np.random.default_rng(0).permutation(np.flatnonzero(np.isfinite(times)))  # for rows of one time
    order = shuffled[np.argsort(times[shuffled], kind="stable")]
    n_times = np.count_nonzero(np.diff(times[order])) + 1
    if n_times < (FEWEST_IN_TIME if is_time else max(len(order), FEWEST_IN_TIME)):
        return Evidence.NONE
    steps = np.arange(0, len(order) - 1, max(len(order) // SAMPLE_STEPS, 1))
    pairs = rows[np.concatenate([order[steps], order[steps + 1]])]
    if agreement_within(target, pairs, np.tile(np.arange(len(steps)), 2)) < DRIFTING_TARGET:
        return Evidence.NONE
    drifts = _drifts(_spaced(features), target, pairs)
    if not len(drifts):
        return Evidence.NONE
    if not is_time:  # a file that is sorted by its one feature drifts too
        return Evidence.WEAK if len(drifts) > 1 and drifts.mean() >= DRIFTING_COLUMN else Evidence.NONE
    beyond_chance = max(DRIFTING_TABLE, 3 / np.sqrt(len(steps)))
    return Evidence.STRONG if drifts.mean() >= beyond_chance or drifts.max() >= DRIFTING_COLUMN else Evidence.NONE


def _drifts(features: Sequence[Column], target: Column, pairs: np.ndarray) -> np.ndarray:
    """Each column's correlation between successive rows. `pairs` has all the earlier rows, then the later ones.

    It is taken within the classes, or a table that is only sorted by class would seem to drift.
    """
    x = _standardised(features, pairs)
    if target.levels:
        classes = target.values[pairs]
        for code in np.unique(classes):
            x[classes == code] -= x[classes == code].mean(axis=0)
    earlier, later = np.split(x, 2)
    return np.sum(earlier * later, axis=0) / np.maximum(np.sum(x**2, axis=0) / 2, 1e-9)
