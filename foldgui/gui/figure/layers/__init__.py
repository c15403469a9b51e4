"""The drawing of each kind of layer."""

from foldgui.gui.figure.drawing import Drawing
from foldgui.gui.figure.layers.dendrogram import DendrogramDrawing
from foldgui.gui.figure.layers.gallery import GalleryDrawing, gallery_cells
from foldgui.gui.figure.layers.heat import HeatDrawing
from foldgui.gui.figure.layers.labels import LabelsDrawing
from foldgui.gui.figure.layers.points import PointsDrawing
from foldgui.gui.figure.layers.rule import RuleDrawing
from foldgui.gui.figure.layers.shapes import AreaDrawing, BarsDrawing, LineDrawing, SpanDrawing
from foldgui.views.picture import Area, Bars, Dendrogram, Gallery, Heat, Labels, Layer, Line, Points, Rule, Span

__all__ = ["DRAWINGS", "drawing_class", "gallery_cells"]

DRAWINGS: dict[type[Layer], type[Drawing]] = {
    Area: AreaDrawing,
    Bars: BarsDrawing,
    Dendrogram: DendrogramDrawing,
    Gallery: GalleryDrawing,
    Heat: HeatDrawing,
    Labels: LabelsDrawing,
    Line: LineDrawing,
    Points: PointsDrawing,
    Rule: RuleDrawing,
    Span: SpanDrawing,
}


def drawing_class(layer: Layer) -> type[Drawing]:
    kind = type(layer)
    if kind not in DRAWINGS:
        raise TypeError(f"{kind.__name__} has no drawing: add one to DRAWINGS in {__name__}")
    return DRAWINGS[kind]
