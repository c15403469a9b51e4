"""What a gesture or a button asks for. Views name effects; the panel carries them out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from foldgui.analyses.result import Table
from foldgui.data.dataset import Dataset
from foldgui.project.work import Work


@dataclass(frozen=True)
class Change:
    """Set settings of the view's analysis, or options of the view, by name; and perhaps go to another view."""

    values: Mapping[str, Any]
    view: str = ""


@dataclass(frozen=True)
class Edit:
    """One undoable change to the work."""

    change: Callable[[Work], Work]
    needs_rows: bool = True  # whether it holds only for the rows of the picture on show


@dataclass(frozen=True, eq=False)
class Select:
    rows: np.ndarray
    add: bool = False


@dataclass(frozen=True)
class Open:
    """Make other rows the data set."""

    make: Callable[[], Dataset]


@dataclass(frozen=True)
class Save:
    name: str
    make: Callable[[], Table]


@dataclass(frozen=True)
class Visit:
    """Go to a view of any panel, after one undoable change."""

    view: str  # as "panel/view"
    change: Callable[[Work], Work]


@dataclass(frozen=True)
class PredictFile:
    """Ask for a file, and show what a model says of its rows."""

    choose_model: Callable[[Work], Work] = lambda work: work


Effect = Change | Edit | Select | Open | Save | Visit | PredictFile
