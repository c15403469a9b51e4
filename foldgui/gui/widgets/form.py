"""Forms that are built from declared settings."""

from collections.abc import Iterable, Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from foldgui.base.settings import Settings, Spec, specs
from foldgui.data.dataset import Dataset
from foldgui.gui.widgets.basic import box
from foldgui.gui.widgets.fields import Choice, Entry, Field, Player, Slide, Switch, Value

__all__ = ["Field", "Form", "Player"]


def _field_for(spec: Spec) -> Field:
    if spec.choices or spec.offer:
        return Choice(spec)
    if spec.kind is bool:
        return Switch(spec)
    if spec.play:
        return Player(spec)
    if spec.slider:
        return Slide(spec)
    return Entry(spec)


class Form(QWidget):
    """A column of fields. It holds no settings: it says what the user chose, and shows what it is given."""

    chosen = Signal(str, object, bool)  # the setting, its value, and whether a drag goes on
    released = Signal()
    refused = Signal(object)  # a Problem

    def __init__(self, wanted: Iterable[Spec]) -> None:
        super().__init__()
        self.fields: dict[str, Field] = {}
        for spec in wanted:
            field = _field_for(spec)
            field.chosen.connect(self.chosen)
            field.released.connect(self.released)
            field.refused.connect(self.refused)
            self.fields[spec.name] = field
        self.setLayout(box(*self.fields.values(), down=True, spacing=8))

    def show_values(
        self,
        groups: Iterable[Settings],
        data: Dataset | None = None,
        automatic: Mapping[str, Value] | None = None,
        tops: Mapping[str, float] | None = None,
    ) -> None:
        """`automatic` has what unset settings came to, and `tops` where sliders end for these data."""
        automatic = automatic or {}
        tops = tops or {}
        for group in groups:
            for name in specs(type(group)).keys() & self.fields.keys():
                field = self.fields[name]
                field.show_value(getattr(group, name), data, automatic.get(name), tops.get(name))
                spec = field.spec
                matters_for_data = spec.needs is None or data is None or spec.needs(data)
                field.setVisible(matters_for_data and (spec.when is None or spec.when(group)))
