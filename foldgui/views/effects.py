"""What a gesture or a button asks for. Views name effects; the panel carries them out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from foldgui.analyses.result import Table
from foldgui.base.problem import Notes
from foldgui.base.progress import Progress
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
class Predict:
    """Ask for a file, and save what `make` says of its rows."""

    make: Callable[[Dataset, Progress], tuple[Table, Notes]]


Effect = Change | Edit | Select | Open | Save | Predict
