"""Rows on their way from one chart to another."""

from dataclasses import replace

import numpy as np

from foldgui.views.picture.chart import Chart
from foldgui.views.picture.layer import MARGIN
from foldgui.views.picture.layers import Points
from foldgui.views.picture.scales import Axis


def _points_of(chart: Chart) -> Points:
    points = chart.layers[0]
    assert isinstance(points, Points)
    return points


def _box_of(points: Points) -> np.ndarray:
    """(2, 2): the lower left corner and the upper right one."""
    bounds = points.bounds()
    return np.column_stack([bounds.x, bounds.y])


class Journey:
    """The first layer of each chart is `Points` with rows. A row that the start lacks appears only at the end.

    Two folds share no unit, so the start is shifted and evenly scaled to the size of the end.
    """

    def __init__(self, start: Chart, end: Chart) -> None:
        self.start = start
        self.end = end
        before = _points_of(start)
        after = _points_of(end)
        assert before.rows is not None
        assert after.rows is not None
        box = _box_of(before)
        self._end_box = _box_of(after)
        factor = (np.ptp(self._end_box, axis=0).max() or 1) / (np.ptp(box, axis=0).max() or 1)
        shift = self._end_box.mean(axis=0) - factor * box.mean(axis=0)
        self._start_box = factor * box + shift
        by_row = np.full((max(before.rows.max(), after.rows.max()) + 1, 2), np.nan)
        by_row[before.rows] = factor * before.xy + shift
        self._start_xy = by_row.take(after.rows, axis=0)

    def at(self, share: float) -> Chart:
        """The chart after that share of the way."""
        if share >= 1:
            return self.end
        after = _points_of(self.end)
        points = replace(after, xy=self._start_xy + share * (after.xy - self._start_xy))
        # The range glides from one box to the other. That of the points would zoom in where their paths cross.
        low, high = self._start_box + share * (self._end_box - self._start_box)
        margin = MARGIN * (high - low)
        x_span, y_span = zip(low - margin, high + margin)
        x = Axis(self.end.x.label, x_span)
        y = Axis(self.end.y.label, y_span)
        return replace(self.end, layers=[points], x=x, y=y)
