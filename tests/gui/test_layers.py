from dataclasses import dataclass

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QWidget

from foldgui.gui.figure.drawing import Click, Drawing
from foldgui.gui.figure.figure import Figure
from foldgui.gui.figure.layers import DRAWINGS
from foldgui.gui.figure.legend import Entry
from foldgui.views.effects import Change
from foldgui.views.picture import Bounds, Chart, Layer, Numbers, Picture, Points, Rule, numbers_behind


@dataclass(eq=False)
class Wash(Layer):
    """A kind of layer that the product does not know."""

    def bounds(self):
        return Bounds(x=(10, 20), y=(30, 40))

    def numbers(self, x, y):
        return Numbers(series="wash", x=np.array([15]), y=np.array([35]))


class WashDrawing(Drawing[Wash]):
    @staticmethod
    def legend_entries(layer):
        return [Entry("wash", "box")]

    def paint(self, painter, state):
        painter.fillRect(0, 0, int(self.frame.width), int(self.frame.height), Qt.GlobalColor.red)

    def click(self, at):
        return Click(effect=Change({"washed": True}))


@pytest.fixture
def figure(qtbot):
    window = QWidget()  # qtbot closes what it is given, and pyqtgraph's close() can crash on a visible figure
    qtbot.addWidget(window)
    figure = Figure(window)
    figure.resize(600, 400)
    window.show()
    yield figure  # the window lives until here


def effects_of_a_click(qtbot, figure, x, y):
    effects = []
    figure.asked.connect(lambda effect, ongoing: effects.append(effect))
    plot = figure.plots[0]
    position = QPointF(plot.frame.x.pixel(x), plot.frame.y.pixel(y)) - plot.local(QPointF())
    qtbot.mouseClick(figure.viewport(), Qt.MouseButton.LeftButton, pos=position.toPoint())
    return effects


def test_every_kind_of_layer_has_its_drawing():
    kinds = {kind for kind in Layer.__subclasses__() if kind.__module__.startswith("foldgui.")}
    drawn = {kind: drawing.__name__ for kind, drawing in DRAWINGS.items()}
    assert drawn == {kind: f"{kind.__name__}Drawing" for kind in kinds}


def test_a_layer_without_a_drawing_is_an_error_and_the_last_picture_stays(figure):
    last = Picture([Chart([Rule(0.5)])])
    figure.show_picture(last)
    with pytest.raises(TypeError, match="Wash has no drawing"):
        figure.show_picture(Picture([Chart([Wash()])]))
    assert figure.picture is last


def test_a_new_layer_needs_only_its_drawing_and_one_line(qtbot, figure, monkeypatch):
    monkeypatch.setitem(DRAWINGS, Wash, WashDrawing)
    picture = Picture([Chart([Wash()])])
    figure.show_picture(picture)
    assert figure.grab().toImage().pixelColor(300, 200).name() == "#ff0000"
    assert figure.plots[0].box.viewRange() == [pytest.approx([9.55, 20.45]), pytest.approx([29.55, 40.45])]
    assert figure.plots[0].box.pos().y() > 20  # below a legend
    assert effects_of_a_click(qtbot, figure, 15.0, 35.0) == [Change({"washed": True})]
    assert [(name, list(cells)) for name, cells in numbers_behind(picture)] == [
        ("Series", ["wash"]),
        ("x", [15]),
        ("y", [35]),
    ]
    figure.show_picture(Picture())  # before its drawing is taken away


def test_a_press_moves_a_rule_unless_it_is_on_a_point_that_can_be_moved(qtbot, figure):
    points = Points(np.array([[0.0, 0.0], [10.0, 10.0]]), move=lambda index, x, y: Change({"point": index}))
    rule = Rule(5, move=lambda x: Change({"rule": round(x)}))
    figure.show_picture(Picture([Chart([points, rule])]))
    assert effects_of_a_click(qtbot, figure, 10.0, 10.0) == []
    assert effects_of_a_click(qtbot, figure, 2.0, 8.0) == [Change({"rule": 2})]
