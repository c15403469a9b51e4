"""The controls of a form, one kind for each kind of setting."""

import math
import unicodedata

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSizePolicy, QSlider, QWidget

from foldgui.base.problem import Problem
from foldgui.base.settings import Spec
from foldgui.base.text import brief, tr
from foldgui.data.dataset import Dataset
from foldgui.gui.widgets.basic import box, label, tip, tool
from foldgui.gui.widgets.theme import icon

Value = bool | int | float | str | None  # of a setting

NOTCHES = 240  # of a slider over a continuous range
KEY_STEP = 3  # notches that an arrow key moves it
WHOLE_KEY_STEP = 20  # for whole numbers, which a small step might leave as they are

NUMBER_DIGITS = 8  # the width of a box for a number
CLEARABLE_DIGITS = 12  # of one that has a clear button too

PLAY_MILLISECONDS = 5000  # from start to end, as far as the two limits on one step allow
SHORTEST_STEP = 30
LONGEST_STEP = 600


class Field(QWidget):
    chosen = Signal(str, object, bool)  # the setting, its value, and whether a drag goes on
    released = Signal()
    refused = Signal(object)  # a Problem

    def __init__(self, spec: Spec, control: QWidget) -> None:
        super().__init__()
        self.spec = spec
        self.setToolTip(tip(tr(spec.help)))
        self._set_up(control)

    def _set_up(self, control: QWidget) -> None:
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

    def show_value(self, value: Value, data: Dataset | None, automatic: Value, top: float | None) -> None:
        """`automatic` is what the setting came to if it is unset, and `top` where its slider ends for these data."""
        raise NotImplementedError


class Switch(Field):
    def __init__(self, spec: Spec) -> None:
        self.check = QCheckBox(tr(spec.label))
        super().__init__(spec, self.check)
        self.check.clicked.connect(self._clicked)
        self.setLayout(box(self.check))

    def _clicked(self, on: bool) -> None:
        self.chosen.emit(self.spec.name, on, False)

    def show_value(self, value: Value, data: Dataset | None, automatic: Value, top: float | None) -> None:
        self.check.setChecked(bool(value))


class Choice(Field):
    def __init__(self, spec: Spec) -> None:
        self.combo = QComboBox()
        super().__init__(spec, self.combo)
        self.combo.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.combo.currentIndexChanged.connect(self._picked)
        self.setLayout(box(label(tr(spec.label)), self.combo, down=True, spacing=2))
        self.choices: dict[Value, str] = {}

    def _picked(self, index: int) -> None:
        self.chosen.emit(self.spec.name, list(self.choices)[index], False)

    def show_value(self, value: Value, data: Dataset | None, automatic: Value, top: float | None) -> None:
        spec = self.spec
        choices: dict[Value, str] = {}
        if spec.optional:
            choices[None] = tr(spec.unset)
            if automatic is not None:
                choices[None] += f" ({spec.worded(automatic)})"
        if spec.choices:
            choices |= {key: tr(text) for key, text in spec.choices.items()}
        if spec.offer and data is not None:
            choices.update(spec.offer(data).items())
        with QSignalBlocker(self.combo):
            if choices != self.choices:
                self.choices = choices
                self.combo.clear()
                self.combo.addItems([brief(text) for text in choices.values()])
            self.combo.setCurrentIndex(list(choices).index(value) if value in choices else 0)


def _parsed(text: str, kind: type) -> Value:
    """Typed text as a value of this kind. What is no number stays text, for the setting to refuse in its own words."""
    if not text:
        return None
    if kind is str:
        return text
    plain = unicodedata.normalize("NFKC", text).replace("−", "-").replace("。", ".")
    try:
        if kind is int:
            return int(plain.replace(",", ""))  # commas mark thousands
        return float(plain.replace(",", "."))  # a comma marks decimals
    except ValueError:
        return text


class Entry(Field):
    """Text, or a number. Where a setting may be unset, an empty box means so."""

    def __init__(self, spec: Spec) -> None:
        self.edit = QLineEdit()
        super().__init__(spec, self.edit)
        self.edit.editingFinished.connect(self._typed)
        clearable = spec.optional and not spec.play
        self.edit.setClearButtonEnabled(clearable)
        self.edit.textEdited.connect(self._edited)
        self._shown = ""
        if spec.kind is not str:
            self.edit.setAlignment(Qt.AlignmentFlag.AlignRight)
            digits = CLEARABLE_DIGITS if clearable else NUMBER_DIGITS
            self.edit.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * digits))
        name = label(tr(spec.label), wrap=spec.kind is not str)
        self.line = box(name, self.edit, spacing=2, down=spec.kind is str, grow=0)
        self.column = box(self.line, down=True, spacing=1)
        self.setLayout(self.column)

    def _edited(self, text: str) -> None:
        if not text and self.spec.optional:
            self._typed()

    def _typed(self) -> None:
        text = self.edit.text().strip()
        if text == self._shown:
            return
        value = _parsed(text, self.spec.kind)
        try:
            self.chosen.emit(self.spec.name, self.spec.checked(value, tr(self.spec.label)), False)
        except Problem as problem:
            self.edit.setText(self._shown)
            self.refused.emit(problem)

    def show_value(self, value: Value, data: Dataset | None, automatic: Value, top: float | None) -> None:
        text = "" if value is None else self.spec.worded(value)
        if text != self._shown:  # or a redraw would wipe out what is being typed
            self._shown = text
            self.edit.setText(text)
        self.edit.setPlaceholderText(self._placeholder(automatic))

    def _placeholder(self, automatic: Value) -> str:
        if automatic is None:
            return tr(self.spec.unset) if self.spec.optional else ""
        return f"{automatic:.3g}" if self.spec.kind is float else str(automatic)


class Slide(Entry):
    """A number with a slider below it. A typed number may lie beyond the slider's ends."""

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self._set_up(self.slider)
        self.slider.valueChanged.connect(self._slid)
        self.slider.sliderReleased.connect(self.released)
        self.track = box(self.slider, spacing=0, grow=0)
        self.column.addLayout(self.track)
        self._low, self._high = map(float, spec.slider or (0, 1))
        self._stepwise = spec.kind is int and not spec.log  # each notch is the value itself

    def _value_at(self, notch: int) -> float:
        if self._stepwise:
            return notch
        share = notch / NOTCHES
        if self.spec.log:
            value = self._low * (self._high / self._low) ** share
            return float(f"{value:.3g}")
        return round(self._low + share * (self._high - self._low), 2)

    def _notch_at(self, value: float) -> int:
        """The nearest, on a continuous slider."""
        if value <= self._low:
            return 0
        if self.spec.log:
            share = math.log(value / self._low) / math.log(self._high / self._low)
        else:
            share = (value - self._low) / (self._high - self._low)
        return round(min(share, 1) * NOTCHES)

    def _slid(self, notch: int) -> None:
        self.chosen.emit(self.spec.name, self.spec.kind(self._value_at(notch)), self.slider.isSliderDown())

    def show_value(self, value: Value, data: Dataset | None, automatic: Value, top: float | None) -> None:
        super().show_value(value, data, automatic, top)
        if self.slider.isSliderDown():
            return
        known = automatic if value is None else value
        shown = max(self._low, 0) if known is None else float(known)
        with QSignalBlocker(self.slider):
            if self._stepwise:
                high = max(self._high, shown) if top is None else top
                self.slider.setRange(int(self._low), int(high))
                self.slider.setValue(int(shown))
            else:
                self.slider.setRange(0, NOTCHES)
                self.slider.setSingleStep(WHOLE_KEY_STEP if self.spec.kind is int else KEY_STEP)
                self.slider.setValue(self._notch_at(shown))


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
        interval = PLAY_MILLISECONDS // max(self.slider.maximum(), 1)
        self._timer.start(min(max(interval, SHORTEST_STEP), LONGEST_STEP))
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
