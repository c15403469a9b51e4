"""The docks that list rows: all of them, and those that are selected."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QStackedWidget

from foldgui.base.text import brief, tr
from foldgui.gui.docks.dock import Dock
from foldgui.gui.figure.figure import Figure
from foldgui.gui.state.commands import Command
from foldgui.gui.state.jobs import Jobs
from foldgui.gui.state.workspace import Workspace
from foldgui.gui.widgets.basic import box, button, holding, label
from foldgui.gui.widgets.grid import Grid, Sheet
from foldgui.views.effects import Select
from foldgui.views.panels.parts import row_gallery
from foldgui.views.picture import Picture

SHOWN_IMAGES = 24


class TableDock(Dock):
    def __init__(self, workspace: Workspace, jobs: Jobs) -> None:
        super().__init__("table", tr("Table"), workspace, jobs)
        self.grid = Grid(workspace, jobs)
        self.grid.allow_edits()
        hint = label(tr("Click a name to sort, or double-click a cell to edit it. Marked rows light up."), "soft")
        hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.set_contents(self.grid, hint)
        self._numbering: object = None

    def refresh(self) -> None:
        shown = self.grid.cells.sheet
        if shown.data is self.workspace.data:
            return
        sheet = Sheet.of_data(self.workspace.data)
        numbering = self.workspace.document.now.numbering
        if numbering is self._numbering and (sheet.names, sheet.length) == (shown.names, shown.length):
            self.grid.show_changed(sheet)
        else:
            self.grid.show_sheet(sheet)
        self._numbering = numbering


class SelectionDock(Dock):
    def __init__(self, workspace: Workspace, jobs: Jobs) -> None:
        super().__init__("selection", tr("Selection"), workspace, jobs)
        self.title = label(tr("Selection"), "heading")
        self.hint = label(
            tr("Click a point, or draw a lasso round some. They light up in every panel."), "soft", wrap=True
        )
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hint.setMargin(12)
        self.grid = Grid(workspace, jobs, selects=False)
        self.pages = QStackedWidget()
        self.figure = Figure(self.pages)
        self.figure.asked.connect(self._asked)
        for page in (self.hint, self.grid, self.figure):
            self.pages.addWidget(page)
        self.leave = button(tr("Leave out"), lambda: workspace.ask_for(Command.LEAVE_OUT))
        self.bring = button(tr("Bring back"), lambda: workspace.ask_for(Command.BRING_BACK))
        self.make_class = button(tr("Make a class…"), lambda: workspace.ask_for(Command.MAKE_CLASS))
        self.make_class.hide()
        self.compare = button(tr("What differs?"), lambda: workspace.ask_for(Command.WHAT_DIFFERS))
        self.compare.hide()
        buttons = box(self.compare, box(self.leave, self.bring, self.make_class), down=True, margin=6, spacing=4)
        self.set_contents(holding(box(self.pages, buttons, down=True, spacing=0, grow=0)), self.title)
        self._shown: tuple[object, ...] = ()
        workspace.selection_changed.connect(self.refresh_in_sight)
        workspace.look_changed.connect(self.refresh_in_sight)

    def _asked(self, effect: Select) -> None:
        self.workspace.select(effect.rows)

    def refresh(self) -> None:
        data = self.workspace.data
        selection = self.workspace.selection
        now = (data, selection, self.workspace.look)
        if self._shown and all(new is old for new, old in zip(now, self._shown)):
            return
        self._shown = now
        rows = np.zeros(0, int) if selection is None else np.flatnonzero(selection)
        self.title.setText(tr("Selection: {n:,} {n:row|rows}", n=len(rows)) if len(rows) else tr("Selection"))
        self.leave.setEnabled(not data.left_out[rows].all())
        self.bring.setEnabled(bool((data.left_out[rows] if len(rows) else data.left_out).any()))
        self.bring.setText(tr("Bring back") if len(rows) else tr("Bring all back"))
        self.compare.setVisible(0 < len(rows) < len(data))
        # There is room for two buttons in a row.
        offers_class = len(rows) > 0 and not self.bring.isEnabled()
        self.bring.setVisible(not offers_class)
        self.make_class.setVisible(offers_class)
        has_images = data.images is not None and len(rows) > 0
        page = self.figure if has_images else self.grid
        self.pages.setCurrentWidget(page if len(rows) else self.hint)
        self.grid.show_sheet(Sheet.of_table([]) if has_images or not len(rows) else Sheet.of_data(data, rows))
        self.figure.set_look(self.workspace.look)
        shown = rows[:SHOWN_IMAGES]
        captions = [brief(data.target.text(row) if data.target else data.row_name(row)) for row in shown]
        self.figure.show_picture(Picture([row_gallery(data, shown, captions)] if has_images else []))
