"""Groups of a table's rows, compared in every feature: which values count, and what can be tested."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from foldgui.base.problem import Notes, Problem
from foldgui.base.progress import Progress
from foldgui.base.text import brief, listing
from foldgui.data.matrix import LOW_RULES
from foldgui.methods.effect_sizes import cohens_h, hedges_g, shares_of
from foldgui.methods.group_moments import group_means, moments_of
from foldgui.methods.significance import compare_means, compare_shares, paired_t_test
from foldgui.methods.space import Space

# With a smaller group, Welch's tests find something in noise in up to 10% of runs, unless there are two of like size.
FEW_UNITS = 20


class Observed(NamedTuple):
    x: np.ndarray  # (training rows, columns of the table), with NaN where nothing was measured
    notes: Notes


def observed(space: Space) -> Observed:
    """The values of a space without steps. A filled gap counts only if its rule says that nothing was found there."""
    table = space.table
    if not any(note.name == "gaps_filled" for note in table.notes):
        return Observed(space.x, space.notes)
    raw = table.unprepared(table.data)[table.rows] if table.data.preprocessing else table.x
    is_guessed = ~np.isfinite(raw) & np.isnan(table.low_fills())
    notes = [note for note in space.notes if note.name != "gaps_filled" or table.data.gap_rule in LOW_RULES]
    if n := int(is_guessed.sum()):
        notes.append(Problem("gaps_skipped", "{n:,} {n:gap does|gaps do} not count as values.", n=n))
    return Observed(np.where(is_guessed, np.nan, space.x), tuple(notes))


@dataclass(frozen=True, eq=False)
class Design:
    """An observation is the rows that one independent unit has in one group."""

    of_rows: np.ndarray  # (rows,) each row's observation
    groups: np.ndarray  # (observations,) each one's group; they are in the order of their units
    n_units: int

    @staticmethod
    def of(units: np.ndarray, codes: np.ndarray, n_groups: int) -> "Design":
        """Both arrays are (rows,)."""
        if np.bincount(units).max() == 1:
            return Design(np.arange(len(codes)), codes, len(codes))
        pairs, of_rows = np.unique(units.astype(np.int64) * n_groups + codes, return_inverse=True)
        return Design(of_rows, pairs % n_groups, len(np.unique(pairs // n_groups)))

    @property
    def has_replicates(self) -> bool:
        return len(self.groups) < len(self.of_rows)

    @property
    def is_independent(self) -> bool:
        return len(self.groups) == self.n_units

    @property
    def is_paired(self) -> bool:
        """Whether there are two groups, and every unit is in both."""
        return self.groups.max() == 1 and len(self.groups) == 2 * self.n_units

    def averaged(self, x: np.ndarray) -> np.ndarray:
        """(rows, columns) to (observations, columns)"""
        return group_means(x, self.of_rows, len(self.groups)) if self.has_replicates else x


@dataclass(frozen=True, eq=False)
class Contrasts:
    """A number has one column here, and a category one for each level, as in the table's matrix."""

    starts: np.ndarray  # (features + 1,) each feature's first column, and then their number
    means: np.ndarray  # (groups, columns); of a level, its share
    effects: np.ndarray  # (groups, columns) against the rest: Hedges' g, or of a level Cohen's h
    sizes: np.ndarray  # (groups,) in observations
    p_values: np.ndarray | None  # (features,)
    notes: Notes  # on the tests


def contrasts_of(
    space: Space, x: np.ndarray, design: Design, skipped: list[int], is_tested: bool, progress: Progress
) -> Contrasts:
    """`x` (rows, columns) has the rows of `design`. The features numbered in `skipped` get NaN."""
    features = space.data.features
    starts = np.cumsum([0, *(max(len(feature.levels), 1) for feature in features)])
    is_number = np.array([feature.kind == "number" for feature in features])
    sizes = np.bincount(design.groups)
    x = design.averaged(x)
    means, effects = np.full((2, len(sizes), x.shape[1]), np.nan)
    p_values = np.full(len(features), np.nan)
    is_guarded, is_exact = np.zeros((2, len(features)), bool)
    if is_number.any():
        columns = starts[:-1][is_number]
        numbers = x if is_number.all() else x[:, columns]
        moments = moments_of(numbers, design.groups, len(sizes), progress)
        means[:, columns] = moments.means_in_units
        effects[:, columns] = hedges_g(moments)
        if is_tested and design.is_paired:
            differences = numbers[::2].astype(np.float64) - numbers[1::2]
            p_values[is_number] = paired_t_test(moments_of(differences, np.zeros(len(differences), int), 1))
        elif is_tested:
            p_values[is_number], is_guarded[is_number] = compare_means(moments)
    for index in np.flatnonzero(~is_number).tolist():
        progress(1.0, None)
        levels = slice(starts[index], starts[index + 1])
        counts = _level_counts(x[:, levels], design.groups, len(sizes))
        means[:, levels] = shares_of(counts)
        effects[:, levels] = cohens_h(counts)
        if is_tested and design.is_independent:
            p_values[index], is_exact[index] = compare_shares(counts)
    for index in skipped:
        effects[:, starts[index] : starts[index + 1]] = np.nan
    p_values[skipped] = np.nan
    is_tested = bool(np.isfinite(p_values).any())
    notes = []
    if names := [features[index].name for index in np.flatnonzero(is_guarded & np.isfinite(p_values))]:
        notes.append(
            Problem(
                "pooled_columns",
                "Tested with a pooled variance, as a group is too small, skewed or flat for Welch's: {names}.",
                names=listing(names, 2),
            )
        )
    if names := [features[index].name for index in np.flatnonzero(is_exact & np.isfinite(p_values))]:
        notes.append(
            Problem("sparse_columns", "Too sparse for χ², so given Fisher's test: {names}.", names=listing(names, 2))
        )
    is_rough = sizes.min() < FEW_UNITS and (len(sizes) > 2 or sizes.max() > 2 * sizes.min())
    if is_tested and is_number.any() and is_rough:
        notes.append(Problem("small_groups", "With a group of only {n}, q may be too small.", n=int(sizes.min())))
    return Contrasts(starts, means, effects, sizes, p_values if is_tested else None, tuple(notes))


def _level_counts(indicators: np.ndarray, groups: np.ndarray, n_groups: int) -> np.ndarray:
    """(groups, levels), from `indicators` (observations, levels). Replicates count for their commonest level."""
    n_levels = indicators.shape[1]
    is_known = ~np.isnan(indicators[:, 0])
    cells = groups.astype(np.int64) * n_levels + indicators.argmax(axis=1)
    return np.bincount(cells[is_known], minlength=n_groups * n_levels).reshape(n_groups, n_levels)


def design_notes(space: Space, design: Design) -> Notes:
    """What became of the rows that belong together."""
    column = space.data.relations.column
    if column and design.is_paired:
        return (Problem("paired", "Each {name} is in both groups, and counts as a pair.", name=brief(column.name)),)
    if not design.has_replicates:
        return ()
    if column:
        name = brief(column.name)
        return (Problem("replicates", "Rows with the same {name} count once: {n:,}.", name=name, n=len(design.groups)),)
    return (Problem("copies", "Copies of a row count once, which leaves {n:,}.", n=len(design.groups)),)


def why_untestable(space: Space, design: Design) -> Problem | None:
    """Why these rows are not the independent draws that a test needs."""
    relations = space.data.relations
    name = brief(relations.column.name) if relations.column else ""
    if space.data.is_derived:
        return Problem("derived_rows", "No p-values: these rows were made or picked by a model.")
    if relations.how == "time":
        return Problem("by_time", "No p-values: neighbours in {name} are alike, and so not independent.", name=name)
    if design.is_independent or design.is_paired:
        return None
    if name:
        return Problem("mixed_units", "No p-values: rows with the same {name} lie in several groups.", name=name)
    return Problem("mixed_units", "No p-values: copies of one row lie in several groups.")
