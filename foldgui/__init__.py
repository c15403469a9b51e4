"""foldgui's core, for scripts. Importing it loads neither Qt nor torch.

>>> import foldgui as fg
>>> fg.Pca(components=2).run(fg.load("sample:penguins")).finding()
'PC1 and PC2 keep 88.2% of the variance.'
"""

from foldgui.analyses import (
    Consistency,
    Cover,
    Crowding,
    FoldMerge,
    GradientSvm,
    KMeans,
    KnnSweep,
    Merge,
    NoiseChain,
    Outliers,
    Pca,
    RefitChain,
    Svm,
)
from foldgui.base import VERSION
from foldgui.base.problem import Problem
from foldgui.base.progress import Cancelled
from foldgui.data.dataset import Dataset
from foldgui.project.loading import load

__version__ = VERSION
__all__ = [
    "Cancelled",
    "Consistency",
    "Cover",
    "Crowding",
    "Dataset",
    "FoldMerge",
    "GradientSvm",
    "KMeans",
    "KnnSweep",
    "Merge",
    "NoiseChain",
    "Outliers",
    "Pca",
    "Problem",
    "RefitChain",
    "Svm",
    "load",
]
