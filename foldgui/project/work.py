"""All that a user has done to one data set, as one frozen value. A document keeps earlier ones for Undo."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, overload

import numpy as np

from foldgui.analyses import ANALYSES
from foldgui.analyses.analysis import Analysis
from foldgui.analyses.compared import SELECTION
from foldgui.analyses.result import Result
from foldgui.analyses.settings import Folding
from foldgui.base.problem import Problem
from foldgui.base.settings import Settings, setting, specs, taken_from
from foldgui.base.text import mark
from foldgui.data.dataset import Dataset
from foldgui.data.editing import cells_of
from foldgui.data.keys import On
from foldgui.methods.folds import FOLDS
from foldgui.project.recipe import ADDED_COLUMNS, CELL_EDITS, PAINTED, DataEdit, Load, Recipe

S = TypeVar("S", bound=Settings)
A = TypeVar("A", bound=Analysis[Result])
Values = Mapping[str, Any]  # of some settings, by name


@dataclass(frozen=True, kw_only=True)
class Titles(Settings):
    title: str | None = setting(None, mark("Title"), mark("Above the picture."))
    x: str | None = setting(None, mark("Axis across"), mark("Leave it empty for foldgui's own label."))
    y: str | None = setting(None, mark("Axis up"), mark("Leave it empty for foldgui's own label."))


class NewRows(NamedTuple):
    """A file to predict. It is not saved with the project."""

    data: Dataset
    load: Load


@dataclass(frozen=True, eq=False)
class Work:
    data: Dataset
    recipe: Recipe = Recipe()
    settings: Mapping[str, Values] = field(default_factory=dict)  # of the analyses, by family
    fold: Folding = Folding()  # the one that all panels share
    options: Mapping[str, Values] = field(default_factory=dict)  # of the views, by panel
    titles: Mapping[str, Titles] = field(default_factory=dict)  # by "panel/view"
    notes: Mapping[str, str] = field(default_factory=dict)  # the user's own, by panel
    chosen_views: Mapping[str, str] = field(default_factory=dict)  # by panel
    shown: tuple[str, ...] = ()  # the views that were looked at, as "panel/view"; the report has these
    set_up_for: str = ""  # the step of a lab that the data and settings were set up for, as "lab/step"
    new_rows: NewRows | None = None

    @property
    def is_own(self) -> bool:
        """Whether it holds something of the user's that a lab must not replace: their data, or work on a sample."""
        is_worked_on = bool(self.recipe.edits or self.titles or any(self.notes.values()))
        return not self.data.is_sample or (is_worked_on and not self.set_up_for)

    @overload
    def analysis(self, kind: type[A]) -> A: ...
    @overload
    def analysis(self, kind: str) -> Analysis[Result]: ...
    def analysis(self, kind: type[Analysis[Result]] | str) -> Analysis[Result]:
        """The analysis of that class or name, as it is set up. A fold that knows the target is only for models."""
        kind = ANALYSES[kind] if isinstance(kind, str) else kind
        is_unfit = FOLDS.kind(self.fold.fold_kind).needs_target and not getattr(kind, "predicts", False)
        values = {**self.settings.get(kind.family, {}), **({} if is_unfit else self.fold.values())}
        if linked := getattr(kind, "linked", None):  # it takes some of its settings from other analyses
            values |= linked(values, self.analysis)
        return taken_from(values, kind)

    def options_of(self, panel: str, kind: type[S]) -> S:
        """A panel's options. Those that make no sense, as in a damaged project, fall back to the defaults."""
        try:
            return taken_from(self.options.get(panel, {}), kind)
        except Problem:
            return kind()

    def with_settings(self, analysis: str, values: Values) -> "Work":
        """They go to the analysis's whole family; those of the fold, to the one that all panels share."""
        of_fold = {name: value for name, value in values.items() if name in specs(Folding)}
        own = {name: value for name, value in values.items() if name not in of_fold}
        settings = _updated(self.settings, ANALYSES[analysis].family, own) if own else self.settings
        return replace(self, settings=settings, fold=replace(self.fold, **of_fold))

    def comparing(self, rows: list[int]) -> "Work":
        """These rows are the last selection, and "What differs" compares them with the rest."""
        return self.with_settings("differences", {"by": SELECTION, "rows": tuple(rows), "feature": None})

    def renumbered(self, moves: np.ndarray) -> "Work":
        """The last selection follows its rows. `moves` (old rows,) has where each is now, or -1."""
        rows = self.settings.get("differences", {}).get("rows")
        if not rows:
            return self
        moved = moves[[row for row in rows if row < len(moves)]]
        return self.with_settings("differences", {"rows": tuple(np.sort(moved[moved >= 0]).tolist())})

    def with_options(self, panel: str, values: Values) -> "Work":
        return replace(self, options=_updated(self.options, panel, values))

    def with_view(self, panel: str, view: str) -> "Work":
        return replace(self, chosen_views={**self.chosen_views, panel: view})

    def edited(self, name: str, *arguments: Any) -> "Work":
        """After the data set's method of that name, which the recipe records."""
        data = getattr(self.data, name)(*arguments)
        memo = self._former_cells(DataEdit(name, arguments)) if name in CELL_EDITS else ()
        return replace(self, data=data, recipe=self.recipe.then(name, *arguments, memo=memo))

    def _former_cells(self, edit: DataEdit) -> tuple[Any, ...]:
        rows, name = edit.cells
        return tuple(cells_of(self.data.column(name), rows)) if self.data.has(name) else ()

    def regrouped(self, name: str, *arguments: Any) -> "Work":
        """After an edit that may change which rows belong together. If it does, test rows are dealt anew."""
        return self.regrouping(self.edited(name, *arguments))

    def regrouping(self, work: "Work") -> "Work":
        """`work` comes of this one. Its test rows are dealt anew if other rows belong together now."""
        if not self.data.test.any():
            return work
        before, after = self.data.relations, work.data.relations
        is_same = before.how == after.how and (before.column and before.column.name) == (
            after.column and after.column.name
        )
        return work if is_same else work.split_again()

    def with_test(self, other: Dataset, load: Load) -> "Work":
        recipe = self.recipe.then("with_test", load.source, dict(load.options))
        return replace(self, data=self.data.with_test(other), recipe=recipe)

    def with_annotations(self, other: Dataset, load: Load, on: On = None) -> "Work":
        data = self.data.with_annotations(other, on)
        added = tuple(column.name for column in data.columns[len(self.data.columns) :])
        recipe = self.recipe.then("with_annotations", load.source, dict(load.options), on, memo=added)
        return replace(self, data=data, recipe=recipe)

    def with_added_columns(self, data: Dataset) -> "Work":
        """`data` are the work's own, with more columns."""
        names = [column.name for column in data.columns if not self.data.has(column.name)]
        return replace(self, data=data, recipe=self.recipe.then(ADDED_COLUMNS, names))

    def with_steps(self, steps: list[Any]) -> "Work":
        """Each list of steps takes the place of the last, so the recipe keeps only the newest."""
        edits = tuple(edit for edit in self.recipe.edits if edit.name != "with_preprocessing")
        return replace(self, recipe=replace(self.recipe, edits=edits)).edited("with_preprocessing", steps)

    def with_painted(self, data: Dataset) -> "Work":
        """`data` are the work's own, after points were put, moved or erased."""
        work = replace(self, data=data, recipe=self.recipe.then(PAINTED))
        is_erased = len(data) < len(self.data)  # and then the numbers of the last selection mean other rows
        return work.renumbered(np.full(len(self.data), -1)) if is_erased else work

    def split_again(self) -> "Work":
        """Rows that were held out by a share are dealt anew."""
        edit = self.recipe.test_rows_edit
        return self.edited(edit.name, *edit.arguments) if edit and edit.name == "with_split" else self

    def input_files(self) -> list[Path]:
        """Those that the data were read from."""
        origin = self.data.source.origin if self.data.source else None
        to_predict = [Path(self.new_rows.load.source)] if self.new_rows else []
        return [*self.recipe.files(), *([origin] if isinstance(origin, Path) else []), *to_predict]


def _updated(groups: Mapping[str, Values], group: str, values: Values) -> Mapping[str, Values]:
    return {**groups, group: {**groups.get(group, {}), **values}}


def load_of(data: Dataset, source: str | Path) -> Load:
    """How a script gets `data`, which were just loaded from `source`."""
    if isinstance(source, str):  # a sample
        return Load(source)
    path = source.absolute()
    # The data of a project remember the table that they first came from.
    is_table = data.source is not None and data.source.origin == path
    return Load(str(path), data.source.asked.changed() if data.source and is_table else {})


def work_on(data: Dataset, source: str | Path | bytes) -> Work:
    """Fresh work on data that were just loaded from `source`."""
    return Work(data) if isinstance(source, bytes) else Work(data, Recipe(load_of(data, source)))
