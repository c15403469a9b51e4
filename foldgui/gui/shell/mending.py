"""The commands that act on the selected rows, or on the rows' names."""

import numpy as np
from PySide6.QtWidgets import QWidget

from foldgui.base.problem import Problem
from foldgui.base.text import tr
from foldgui.gui.state.jobs import Jobs
from foldgui.gui.state.workspace import Workspace
from foldgui.gui.widgets.mending import NameClassesDialog, SelectionClassDialog


class Mending:
    """An edit of the selected rows ends the selection, under which all other rows would stay faded."""

    def __init__(self, window: QWidget, workspace: Workspace, jobs: Jobs) -> None:
        self._window = window
        self._workspace = workspace
        self._jobs = jobs

    def deselect(self) -> None:
        self._workspace.select(np.zeros(0, int))

    def leave_out(self) -> None:
        selection = self._workspace.selection
        if selection is not None and self._set_left_out(selection & ~self._workspace.data.left_out, True):
            self.deselect()

    def bring_back(self) -> None:
        """With nothing selected, all rows."""
        selection = self._workspace.selection
        left_out = self._workspace.data.left_out
        self._set_left_out(left_out if selection is None else left_out & selection, False)

    def hold_out_selection(self) -> None:
        rows = self._selected_rows()
        if rows and self._workspace.edit(lambda work: work.edited("with_test_rows", rows)):
            self.deselect()

    def make_class(self) -> None:
        if rows := self._selected_rows():
            dialog = SelectionClassDialog(self._window, self._workspace, rows)
            dialog.accepted.connect(self.deselect)
            dialog.open()

    def make_classes_from_names(self) -> None:
        names = self._workspace.data.row_names
        if names is None:
            refusal = Problem("no_row_names", "The rows have no names. Give the column that names them the role ID.")
            self._workspace.refused.emit(refusal)
        else:
            NameClassesDialog(self._window, self._workspace, self._jobs, names).open()

    def _selected_rows(self) -> list[int]:
        if self._workspace.selection is None:
            self._workspace.told.emit(tr("Select some rows first, in a picture or in the Table."))
            return []
        return list(np.flatnonzero(self._workspace.selection).tolist())

    def _set_left_out(self, mask: np.ndarray, out: bool) -> bool:
        rows = np.flatnonzero(mask).tolist()
        return bool(rows) and self._workspace.edit(lambda work: work.edited("leaving_out", rows, out))
