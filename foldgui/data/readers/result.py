"""What every reader gives back."""

from dataclasses import dataclass

from foldgui.data.dataset import Dataset
from foldgui.data.options import ImportOptions


@dataclass(frozen=True)
class Reading:
    data: Dataset
    used: ImportOptions  # the options that were asked for, with the guesses filled in
    sheets: tuple[str, ...] = ()  # the sheets or arrays that the file offers
