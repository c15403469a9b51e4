"""What is laid over a plane of components: ellipses for the classes and arrows for the features."""

from collections.abc import Sequence

import numpy as np

from foldgui.base.text import tr
from foldgui.methods.ellipses import ellipse
from foldgui.views import style
from foldgui.views.picture import Area, Labels, Layer, Line, Points

MOST_ELLIPSES = 30
LONGEST_NAME = 20  # letters; longer ones are left to the legend


def ellipses(points: Points, of_means: bool, named: bool) -> list[Layer]:
    """One for each class of at least three points."""
    layers: list[Layer] = []
    outermost: dict[int, np.ndarray] = {}
    middle = points.xy.mean(axis=0)
    for code in points.used[:MOST_ELLIPSES].tolist():
        own = points.xy[points.colours == code]
        if len(own) <= 2:
            continue
        outline = ellipse(own, "mean" if of_means else "rows")
        layers += [Area([outline], code, style.WASH, decor=False), Line.through([outline], code, width=style.MEDIUM)]
        if named and len(points.names[code]) <= LONGEST_NAME:
            outermost[code] = outline[np.hypot(*(outline - middle).T).argmax()]
    if outermost:
        layers.append(
            Labels(np.array(list(outermost.values())), [points.names[code] for code in outermost], list(outermost))
        )
    return layers


def strongest_arrows(tips: np.ndarray, names: Sequence[str], most: int) -> tuple[Labels, str]:
    """Arrows to the longest of `tips` (features, 2), and a remark if some features are left out."""
    top = np.argsort(-np.hypot(*tips.T), kind="stable")[:most]
    remark = tr("The {n} strongest of {all:,} features are drawn.", n=most, all=len(tips)) if len(tips) > most else ""
    return Labels(tips[top], [names[index] for index in top], arrows=True), remark
