"""Rows, loadings and centres as curves over the features."""

from collections.abc import Sequence

import numpy as np

from foldgui.data.column import Column
from foldgui.methods.space import Space
from foldgui.views import style
from foldgui.views.picture import Axis, Chart, Colour, Layer, Line

MOST_POINTS = 1500  # of one curve; a screen shows no more
MOST_CLASSES = 12  # that get a colour each


def chart(space: Space, layers: Sequence[Layer], label: str = "", title: str = "") -> Chart:
    """Across are the positions of a spectrum, or else the features by name."""
    x = Axis(names=space.table.names) if space.data.positions is None else Axis(_unit(space.table.names[0]))
    return Chart(layers, x, Axis(label), title)


def _unit(name: str) -> str:
    """What a name says beside its number, such as "nm"."""
    return "".join(letter for letter in name if not letter.isdigit()).strip(" _.,-()")


def _thinned(space: Space, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    positions = np.arange(values.shape[-1]) if space.data.positions is None else space.data.positions
    stride = -(-len(positions) // MOST_POINTS)
    return positions[::stride], values[..., ::stride]


def line(space: Space, values: np.ndarray, colour: Colour, name: str = "") -> Line:
    """`values` is (features,)."""
    return Line(*_thinned(space, values), colour, name, style.MEDIUM)


def rows(space: Space, values: np.ndarray, numbers: np.ndarray, by: Column | None, named: bool = True) -> list[Layer]:
    """`values` is (rows, features), and `numbers` has the rows' numbers."""
    positions, values = _thinned(space, values)
    has_classes = by is not None and 0 < len(by.levels) <= MOST_CLASSES
    codes = by.values[numbers] if by and has_classes else np.full(len(numbers), style.MAIN)
    return [
        Line.through(
            [np.column_stack([positions, row]) for row in values[codes == code]],
            code,
            name=by.levels[code] if by and has_classes and named and code >= 0 else "",
            width=style.HAIR,
            opacity=0.7,
            decor=False,
        )
        for code in np.unique(codes).tolist()
    ]
