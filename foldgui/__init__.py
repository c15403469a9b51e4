"""foldgui's core, for scripts. Importing it loads neither Qt nor torch.

>>> import foldgui as fg
>>> fg.Pca(components=2).run(fg.load("sample:penguins")).finding()
'PC1 and PC2 keep 88.2% of the variance.'
"""

from typing import Any

from foldgui.analyses import ANALYSES, HOMES
from foldgui.base import VERSION
from foldgui.base.problem import Problem
from foldgui.base.progress import Cancelled
from foldgui.data.dataset import Dataset
from foldgui.project.loading import load

_NAMES = {home.partition(":")[2]: name for name, home in HOMES.items()}  # of the analyses, by their classes' names

__version__ = VERSION
__all__ = ["Cancelled", "Dataset", "Problem", "load"]
__all__ += list(_NAMES)


def __getattr__(class_name: str) -> Any:
    if class_name not in _NAMES:
        raise AttributeError(f"module 'foldgui' has no attribute {class_name!r}")
    return ANALYSES[_NAMES[class_name]]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
