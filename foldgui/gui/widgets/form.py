"""Forms that are built from declared settings."""

import math
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSizePolicy, QSlider, QWidget

from foldgui.base.problem import Problem
from foldgui.base.settings import Settings, Spec, specs
from foldgui.base.text import brief, tr
from foldgui.data.dataset import Dataset
from foldgui.gui.widgets.basic import box, label, tip, tool
from foldgui.gui.widgets.theme import icon

NOTCHES = 240  # of a slider over a continuous range
PLAY_SECONDS = 5.0


class Field(QWidget):
    chosen = Signal(str, object, bool)  # the setting, its value, and whether a drag goes on
    released = Signal()
    refused = Signal(object)

    def __init__(self, spec: Spec, control: QWidget) -> None:
        super().__init__()
        self.spec = spec
        self.setToolTip(tip(tr(spec.help)))
        self._guard(control)

    def _guard(self, control: QWidget) -> None:
        control.setAccessibleName(tr(self.spec.label))
        control.setAccessibleDescription(tr(self.spec.help))
        control.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        control.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Scrolling down the form must not change the settings on the way.
        if event.type() == QEvent.Type.Wheel and isinstance(watched, QWidget) and not watched.hasFocus():
            event.ignore()
            return True
        return False

    def show_value(self, value: Any, data: Dataset | None, automatic: Any, top: float | None) -> None:
        raise NotImplementedError


class Switch(Field):
    def __init__(self, spec: Spec) -> None:
        self.check = QCheckBox(tr(spec.label))
        super().__init__(spec, self.check)
        self.check.clicked.connect(self._clicked)
        self.setLayout(box(self.check))

    def _clicked(self, on: bool) -> None:
        self.chosen.emit(self.spec.name, on, False)

    def show_value(self, value: Any, data: Dataset | None, automatic: Any, top: float | None) -> None:
        self.check.setChecked(value)


class Choice(Field):
    def __init__(self, spec: Spec) -> None:
        self.combo = QComboBox()
        super().__init__(spec, self.combo)
        self.combo.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.combo.currentIndexChanged.connect(self._picked)
        self.setLayout(box(label(tr(spec.label)), self.combo, down=True, spacing=2))
        self.choices: dict[Any, str] = {}

    def _picked(self, place: int) -> None:
        self.chosen.emit(self.spec.name, list(self.choices)[place], False)

    def show_value(self, value: Any, data: Dataset | None, automatic: Any, top: float | None) -> None:
        spec = self.spec
        unset = tr(spec.unset) + ("" if automatic is None else f" ({spec.worded(automatic)})")
        choices: dict[Any, str] = {None: unset} if spec.optional else {}
        choices |= {key: tr(text) for key, text in (spec.choices or {}).items()}
        choices |= spec.offer(data) if spec.offer and data is not None else {}
        with QSignalBlocker(self.combo):
            if choices != self.choices:
                self.choices = choices
                self.combo.clear()
                self.combo.addItems([brief(text) for text in choices.values()])
            self.combo.setCurrentIndex(list(choices).index(value) if value in choices else 0)


class Entry(Field):
    """Text, or a number. Where a setting may be unset, an empty box means so."""

    def __init__(self, spec: Spec) -> None:
        self.edit = QLineEdit()
        super().__init__(spec, self.edit)
        self.edit.editingFinished.connect(self._typed)
        self.edit.setClearButtonEnabled(spec.optional and not spec.play)
        self.edit.textEdited.connect(self._edited)
        self._shown = ""
        if spec.kind is not str:
            self.edit.setAlignment(Qt.AlignmentFlag.AlignRight)
            self.edit.setFixedWidth(
                self.fontMetrics().horizontalAdvance("0" * (12 if spec.optional and not spec.play else 8))
            )
        name = label(tr(spec.label), wrap=spec.kind is not str)
        self.line = box(name, self.edit, spacing=2, down=spec.kind is str, grow=0)
        self.column = box(self.line, down=True, spacing=1)
        self.setLayout(self.column)

    def _edited(self, text: str) -> None:
        if not text and self.spec.optional:
            self._typed()

    def _typed(self) -> None:
        if (text := self.edit.text().strip()) == self._shown:
            return
        value: Any = text or None
        if text and self.spec.kind is not str:
            plain = unicodedata.normalize("NFKC", text).replace("−", "-").replace("。", ".")
            try:
                value = int(plain.replace(",", "")) if self.spec.kind is int else float(plain.replace(",", "."))
            except ValueError:
                value = text
        try:
            self.chosen.emit(self.spec.name, self.spec.checked(value, tr(self.spec.label)), False)
        except Problem as problem:
            self.edit.setText(self._shown)
            self.refused.emit(problem)

    def show_value(self, value: Any, data: Dataset | None, automatic: Any, top: float | None) -> None:
        text = "" if value is None else self.spec.worded(value)
        if text != self._shown:  # or a redraw would wipe out what is being typed
            self._shown = text
            self.edit.setText(text)
        unset = tr(self.spec.unset) if self.spec.optional else ""
        self.edit.setPlaceholderText(
            unset if automatic is None else f"{automatic:.3g}" if self.spec.kind is float else str(automatic)
        )


class Slide(Entry):
    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self._guard(self.slider)
        self.slider.valueChanged.connect(self._slid)
        self.slider.sliderReleased.connect(self.released)
        self.track = box(self.slider, spacing=0, grow=0)
        self.column.addLayout(self.track)
        self._low, self._high = map(float, spec.slider or (0, 1))
        self._stepwise = spec.kind is int and not spec.log

    def _slid(self, notch: int) -> None:
        value: float = notch
        if not self._stepwise:
            share = notch / NOTCHES
            value = (
                self._low * (self._high / self._low) ** share
                if self.spec.log
                else self._low + share * (self._high - self._low)
            )
            value = float(f"{value:.3g}") if self.spec.log else round(value, 2)
        self.chosen.emit(self.spec.name, self.spec.kind(value), self.slider.isSliderDown())

    def show_value(self, value: Any, data: Dataset | None, automatic: Any, top: float | None) -> None:
        super().show_value(value, data, automatic, top)
        if self.slider.isSliderDown():
            return
        shown = value if value is not None else automatic if automatic is not None else max(self._low, 0)
        with QSignalBlocker(self.slider):
            if self._stepwise:
                self.slider.setRange(int(self._low), int(max(self._high, shown) if top is None else top))
                self.slider.setValue(int(shown))
                return
            self.slider.setRange(0, NOTCHES)
            self.slider.setSingleStep(NOTCHES // 12 if self.spec.kind is int else 3)
            if self.spec.log:
                share = math.log(max(shown, 1e-300) / self._low) / math.log(self._high / self._low)
            else:
                share = (shown - self._low) / (self._high - self._low)
            self.slider.setValue(round(min(max(share, 0), 1) * NOTCHES))


class Player(Slide):
    """A slider through time. It takes its next step only when the last one has been drawn."""

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self.ready = True
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._advance)
        self.play = tool("play", tr("Play or pause"), self._toggle)
        self.back = tool("back", tr("One step back"), lambda: self._step(-1))
        self.forward = tool("forward", tr("One step on"), lambda: self._step(1))
        rewind = tool("rewind", tr("Rewind"), lambda: self._step(-self.slider.maximum()))
        self.column.addLayout(box(None, rewind, self.back, self.play, self.forward, None, spacing=2))

    def _step(self, by: int) -> None:
        self.pause()
        self.slider.setValue(self.slider.value() + by)

    def _toggle(self) -> None:
        if self._timer.isActive():
            self.pause()
            return
        if self.slider.value() == self.slider.maximum():
            self.chosen.emit(self.spec.name, self.slider.minimum(), True)
        self._timer.start(int(min(max(1000 * PLAY_SECONDS / max(self.slider.maximum(), 1), 30), 600)))
        self.play.setIcon(icon("pause"))

    def pause(self) -> None:
        self._timer.stop()
        self.play.setIcon(icon("play"))
        self.released.emit()

    def _advance(self) -> None:
        if self.slider.value() >= self.slider.maximum() or not self.isVisible():
            self.pause()
        elif self.ready:
            self.chosen.emit(self.spec.name, self.slider.value() + 1, True)


class Form(QWidget):
    chosen = Signal(str, object, bool)
    released = Signal()
    refused = Signal(object)

    def __init__(self, wanted: Iterable[Spec]) -> None:
        super().__init__()
        self.fields: dict[str, Field] = {}
        for spec in wanted:
            number = Player if spec.play else Slide if spec.slider else Entry
            field = (Choice if spec.choices or spec.offer else Switch if spec.kind is bool else number)(spec)
            field.chosen.connect(self.chosen)
            field.released.connect(self.released)
            field.refused.connect(self.refused)
            self.fields[spec.name] = field
        self.setLayout(box(*self.fields.values(), down=True, spacing=8))

    def show_values(
        self,
        groups: Iterable[Settings],
        data: Dataset | None = None,
        automatic: Mapping[str, Any] | None = None,
        tops: Mapping[str, float] | None = None,
    ) -> None:
        for group in groups:
            for name in specs(type(group)).keys() & self.fields.keys():
                field, spec = self.fields[name], self.fields[name].spec
                field.show_value(getattr(group, name), data, (automatic or {}).get(name), (tops or {}).get(name))
                needed = spec.needs is None or data is None or spec.needs(data)
                field.setVisible(needed and (spec.when is None or spec.when(group)))
