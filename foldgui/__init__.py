"""foldgui's core, for scripts. Importing it loads neither Qt nor torch.

>>> import foldgui as fg
>>> fg.Pca(components=2).run(fg.load("sample:penguins")).finding()
'PC1 and PC2 keep 88.2% of the variance.'
"""

from foldgui.analyses import (
    ChooseK,
    Consistency,
    Cover,
    Crowding,
    Drift,
    FittedNormal,
    FoldMerge,
    FourSpaces,
    GradientSvm,
    KeptRows,
    KMeans,
    KMeansSteps,
    KnnDigit,
    KnnDimensions,
    KnnSweep,
    KnnVote,
    Mercer,
    Merge,
    NoiseChain,
    OutlierReason,
    Outliers,
    Pca,
    Reconstruction,
    RefitChain,
    Scree,
    SummedNoise,
    SupportOnly,
    Svm,
    SvmSearch,
    Truer,
)
from foldgui.base import VERSION
from foldgui.base.problem import Problem
from foldgui.base.progress import Cancelled
from foldgui.data.dataset import Dataset
from foldgui.project.loading import load

__version__ = VERSION
__all__ = [
    "Cancelled",
    "ChooseK",
    "Consistency",
    "Cover",
    "Crowding",
    "Dataset",
    "Drift",
    "FittedNormal",
    "FoldMerge",
    "FourSpaces",
    "GradientSvm",
    "KMeans",
    "KMeansSteps",
    "KeptRows",
    "KnnDigit",
    "KnnDimensions",
    "KnnSweep",
    "KnnVote",
    "Mercer",
    "Merge",
    "NoiseChain",
    "OutlierReason",
    "Outliers",
    "Pca",
    "Problem",
    "Reconstruction",
    "RefitChain",
    "Scree",
    "SummedNoise",
    "SupportOnly",
    "Svm",
    "SvmSearch",
    "Truer",
    "load",
]
