"""The ordered list of a table's steps of preparation, and the scaling that follows them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QSizePolicy, QWidget

from foldgui.base.settings import specs
from foldgui.base.text import tr
from foldgui.data.dataset import Dataset
from foldgui.data.preparation import PREPARATIONS, Preparation
from foldgui.gui.widgets.basic import box, configured, empty, holding, label, tool
from foldgui.gui.widgets.form import Form
from foldgui.methods.scaling import SCALINGS
from foldgui.views.effects import Edit


class StepsEditor(QWidget):
    """It holds no steps of its own: it asks for edits, and shows the data that it is given."""

    asked = Signal(object, bool)  # an effect, and whether a drag goes on
    released = Signal()
    refused = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.forms: list[Form] = []
        self._steps: Sequence[Preparation] = ()
        self._list = box(down=True, spacing=8)
        self.adder = configured(QComboBox(placeholderText=tr("Add a step…")), accessibleName=tr("Add a step…"))
        self.scaling = configured(QComboBox(), accessibleName=tr("Scaling"))
        for combo, kinds in ((self.adder, PREPARATIONS), (self.scaling, SCALINGS)):
            combo.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            for name, title in kinds.items():
                combo.addItem(tr(title), name)
        self.adder.view().setMinimumWidth(self.adder.view().sizeHintForColumn(0) + 24)
        self.adder.activated.connect(self._add)
        self.scaling.activated.connect(self._scale)
        scaling = box(label(tr("Then, in every panel")), self.scaling, down=True, spacing=2)
        self.setLayout(box(self._list, self.adder, scaling, down=True, spacing=8))

    def show_data(self, data: Dataset) -> None:
        steps = data.preprocessing
        if [step.name for step in steps] != [step.name for step in self._steps]:
            empty(self._list)
            self.forms = [self._listed(index, step) for index, step in enumerate(steps)]
        self._steps = steps
        for form, step in zip(self.forms, steps):
            form.show_values([step])
        self.scaling.setCurrentIndex(self.scaling.findData(data.scale))

    def _listed(self, index: int, step: Preparation) -> Form:
        earlier = tool("up", tr("Move up"), partial(self._move_up, index))
        earlier.setEnabled(index > 0)
        title = label(f"{index + 1}. {tr(step.title)}", "heading", wrap=True)
        head = box(title, earlier, tool("close", tr("Remove"), partial(self._remove, index)), spacing=0, grow=0)
        form = Form(specs(type(step)).values())
        form.chosen.connect(partial(self._set, index))
        form.released.connect(self.released)
        form.refused.connect(self.refused)
        self._list.addWidget(holding(box(head, form, down=True, spacing=2)))
        return form

    def _ask(self, steps: Sequence[Preparation], ongoing: bool = False) -> None:
        described = [step.described_for_scripts() for step in steps]
        self.asked.emit(Edit(lambda work: work.with_steps(described), needs_rows=False), ongoing)

    def _add(self, index: int) -> None:
        self.adder.setCurrentIndex(-1)
        self._ask([*self._steps, PREPARATIONS.kind(self.adder.itemData(index))()])

    def _remove(self, index: int) -> None:
        self._ask([*self._steps[:index], *self._steps[index + 1 :]])

    def _move_up(self, index: int) -> None:
        steps = list(self._steps)
        steps.insert(index - 1, steps.pop(index))
        self._ask(steps)

    def _set(self, index: int, name: str, value: object, ongoing: bool) -> None:
        steps = list(self._steps)
        steps[index] = replace(steps[index], **{name: value})
        self._ask(steps, ongoing)

    def _scale(self, index: int) -> None:
        scale = self.scaling.itemData(index)
        self.asked.emit(Edit(lambda work: work.edited("with_scaling", scale), needs_rows=False), False)
