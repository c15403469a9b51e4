"""Which groups of rows are compared: the classes of a column, clusters, or chosen rows against the rest."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from foldgui.analyses import ANALYSES
from foldgui.analyses.sharing import shared_run
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, stage
from foldgui.base.settings import Settings, setting
from foldgui.base.text import brief, listing, mark, tr
from foldgui.data.dataset import Dataset
from foldgui.methods.space import Space

# The analyses whose results have `space`, `labels` and `names`.
CLUSTERINGS = {
    "kmeans": mark("The k-means clusters"),
    "hierarchical": mark("The tree's clusters"),
}
CLUSTERS = "clusters:"  # and the name of one of those, as a value of `by`
SELECTION = "rows:selected"
MOST_GROUPS = 200  # a column with more is a name or a measurement, and each group costs a pass over all the others
MOST_OFFERED = 200  # columns; a longer menu would be of no use


@dataclass(frozen=True, eq=False)
class Compared:
    title: str
    names: Sequence[str]
    codes: np.ndarray  # (all rows of the data,) indices in `names`; -1 for a row in no group
    column: str | None = None  # that holds them
    bias: Problem | None = None  # why any test would find them different
    space: Space | None = None  # in which they were found, if they are clusters


def _offered(data: Dataset) -> Mapping[str, str]:
    columns = [c for c in data.columns if c.kind == "category" and c is not data.target and len(c.levels) > 1]
    names = [column.name for column in columns if len(column.levels) <= MOST_GROUPS][-MOST_OFFERED:]
    clusters = {CLUSTERS + name: tr(title) for name, title in CLUSTERINGS.items()}
    return clusters | {SELECTION: tr("The last selection")} | {name: name for name in names}


def _clustering_named(by: str | None) -> str | None:
    return next((name for name in CLUSTERINGS if by == CLUSTERS + name), None)


@dataclass(frozen=True, kw_only=True)
class Comparing(Settings):
    """A script may give `by` a clustering itself, such as `KMeans(k=4)`, or give just `rows`."""

    by: str | None = setting(
        None,
        mark("Compare"),
        mark("The groups: the target's classes, those of a column, clusters:kmeans, or the selected rows."),
        unset=mark("The target, if any"),
        offer=_offered,
    )
    clustering: Any = ()  # the settings of the clustering, as a mapping or as pairs of a name and a value
    rows: Any = ()  # the row numbers, or the mask, of the selection

    def __post_init__(self) -> None:
        given: Any = self.by
        if isinstance(given, Settings):
            if (name := getattr(given, "name", "")) not in CLUSTERINGS:
                raise Problem("bad_setting", "“{name}” is not one of {names}.", name=name, names=listing(CLUSTERINGS))
            object.__setattr__(self, "by", CLUSTERS + name)
            object.__setattr__(self, "clustering", given.changed())
        rows = _row_numbers(self.rows) if self.by in (None, SELECTION) else ()
        if rows:
            object.__setattr__(self, "by", SELECTION)
        super().__post_init__()
        clusterer = self._clusterer()
        object.__setattr__(self, "rows", rows)
        object.__setattr__(self, "clustering", tuple(clusterer.changed().items()) if clusterer else ())

    @staticmethod
    def linked(values: Mapping[str, Any], analysis: Callable[[str], Settings]) -> dict[str, Any]:
        """In a project the clustering is as its own views have it, and the last selection waits until it is chosen."""
        name = _clustering_named(values.get("by"))
        rows = values.get("rows", ()) if values.get("by") == SELECTION else ()
        return {"clustering": analysis(name).changed() if name else (), "rows": rows}

    def _clusterer(self) -> Any:
        name = _clustering_named(self.by)
        try:
            return ANALYSES[name](**dict(self.clustering)) if name else None
        except (TypeError, ValueError):
            raise Problem("bad_setting", "These are not settings of {name}.", name=name) from None

    def compared(self, data: Dataset, progress: Progress) -> Compared:
        if clusterer := self._clusterer():
            result, _ = shared_run(clusterer, data, stage(progress, 0, 1))
            codes = np.full(len(data), -1)
            codes[result.space.rows] = result.labels
            bias = Problem("found_groups", "No p-values: clusters are made to differ in these columns, even in noise.")
            return Compared(tr("Cluster"), result.names, codes, bias=bias, space=result.space)
        return self._selection(data) if self.by == SELECTION else self._classes(data)

    def _selection(self, data: Dataset) -> Compared:
        if not self.rows:
            raise Problem("no_selection", "Select some rows, and press “What differs?” under the selection.")
        if self.rows[-1] >= len(data):
            raise Problem("no_such_row", "Rows are numbered from 0 to {last:,}.", last=len(data) - 1)
        codes = np.ones(len(data), int)
        codes[list(self.rows)] = 0
        bias = Problem("found_groups", "No p-values: rows that are picked by these columns differ in them anyway.")
        return Compared(tr("Selection"), (tr("Selected"), tr("The rest")), codes, bias=bias)

    def _classes(self, data: Dataset) -> Compared:
        column = data.target if self.by is None else data.column(self.by)
        if column is None:
            raise Problem("no_target", "There are no classes to compare with. Give a category the role Target.")
        name = brief(column.name)
        if column.kind == "number" and column is not data.target and column.has_few_codes():
            column = column.as_kind("category")
        if column.kind == "number":
            raise Problem(
                "needs_classes",
                "{name} holds amounts, not groups. Compare a category, clusters or a selection; "
                "or see which columns predict it, with PLS.",
                name=name,
            )
        bias = None
        if column.name in data.found_columns:
            bias = Problem(
                "found_groups",
                "No p-values: {name} was made from clusters or a selection, which differ in these columns anyway.",
                name=name,
            )
        elif column is data.target and data.doubted_rows:
            bias = Problem("found_groups", "No p-values: the rows that did not fit their class were left out.")
        return Compared(column.name, column.levels, column.values, column.name, bias)


def _row_numbers(rows: Any) -> tuple[int, ...]:
    numbers = np.asarray(rows)
    if numbers.dtype == bool:
        numbers = np.flatnonzero(numbers)
    if numbers.ndim != 1 or (len(numbers) and (numbers.dtype.kind not in "iu" or numbers.min() < 0)):
        raise Problem("bad_setting", "Give the rows as numbers from 0, or as a mask.")
    is_sorted = np.all(numbers[1:] > numbers[:-1])
    return tuple((numbers if is_sorted else np.unique(numbers)).tolist())
