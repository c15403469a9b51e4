"""What the tooltip of a point says."""

from base64 import b64encode
from html import escape

import numpy as np

from foldgui.base.text import brief, tr
from foldgui.data.dataset import Dataset
from foldgui.gui.figure.drawing import Hover
from foldgui.gui.figure.images import as_argb, as_image, encoded

THUMBNAIL_WIDTH = 84  # pixels


def tooltip(hover: Hover, data: Dataset | None) -> str:
    """Rich text: the row's name and target, the layer's own words, and the row's image if it is one."""
    lines = []
    thumbnail = ""
    if data is not None and hover.row is not None:
        lines.append(brief(data.row_name(hover.row)) if data.ids else tr("Row {n:,}", n=hover.row + 1))
        if data.target:
            lines.append(f"{brief(data.target.name)}: {brief(data.target.text(hover.row))}")
        if data.images is not None:
            thumbnail = _thumbnail(data.images[hover.row])
    if hover.text is not None:
        lines.append(hover.text)
    text = escape("\n".join(lines))
    return f'<p style="white-space: pre">{text}{thumbnail}</p>'


def _thumbnail(pixels: np.ndarray) -> str:
    """A (height, width[, 3]) image as HTML."""
    image = as_image(as_argb(pixels, in_colour=pixels.ndim == 3)).scaledToWidth(THUMBNAIL_WIDTH)
    png = b64encode(encoded(image, "png")).decode()
    return f'<br><img src="data:image/png;base64,{png}">'
