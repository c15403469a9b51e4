"""What is laid over a plane of components: ellipses for the classes and arrows for the features."""

import numpy as np

from foldgui.analyses.pca import PcaResult
from foldgui.base.text import tr
from foldgui.views.picture import Area, Labels, Layer, Line, Points


def ellipses(points: Points, kind: str, named: bool) -> list[Layer]:
    """For each class: 95% of its fitted normal ("rows"), or Hotelling's 95% region for its mean ("mean")."""
    from scipy.special import fdtri

    layers: list[Layer] = []
    names, turn, middle = [], np.linspace(0, 2 * np.pi, 80), points.xy.mean(axis=0)
    for code in points.used[:30].tolist():
        if (count := len(own := points.xy[points.colours == code])) > 2:
            variances, axes = np.linalg.eigh(np.cov(own.T))
            reach = (
                2 * (count - 1) / (count - 2) * fdtri(2, count - 2, 0.95) / count
                if kind == "mean"
                else -2 * np.log(0.05)
            )
            outline = (
                own.mean(axis=0)
                + np.column_stack([np.cos(turn), np.sin(turn)]) * np.sqrt(reach * variances.clip(0)) @ axes.T
            )
            layers += [Area([outline], code, 0.1, decor=False), Line.through([outline], code, width=1.5)]
            outermost = outline[np.hypot(*(outline - middle).T).argmax()]
            if named and len(points.names[code]) <= 20:  # longer ones are left to the legend
                names.append((outermost, points.names[code], code))
    if names:
        places, texts, codes = zip(*names)
        layers.append(Labels(np.array(places), texts, codes))
    return layers


def strongest_arrows(result: PcaResult, values: np.ndarray, places: list[int], most: int) -> tuple[Labels, str]:
    """Arrows for `values`, (components, features), and a remark if some features are left out."""
    tips = np.vstack([values, np.zeros((2, values.shape[1]))])[places].T
    top = np.argsort(-np.hypot(*tips.T), kind="stable")[:most]
    remark = (
        " " + tr("The {n} strongest of {all:,} features are drawn.", n=most, all=len(tips)) if len(tips) > most else ""
    )
    return Labels(tips[top], [result.space.names[place] for place in top], arrows=True), remark
