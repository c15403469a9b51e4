"""One file for each analysis: its settings, its result and the maths between them."""

from typing import Any

from foldgui.analyses.consistency import Consistency
from foldgui.analyses.fold_merge import FoldMerge
from foldgui.analyses.gradient_svm import GradientSvm
from foldgui.analyses.kmeans import KMeans
from foldgui.analyses.knn import KnnSweep
from foldgui.analyses.merge import Merge
from foldgui.analyses.outliers import Outliers
from foldgui.analyses.pca import Pca
from foldgui.analyses.simulations.cover import Cover
from foldgui.analyses.simulations.crowding import Crowding
from foldgui.analyses.simulations.noise_chain import NoiseChain
from foldgui.analyses.simulations.refit_chain import RefitChain
from foldgui.analyses.svm import Svm

# By the names that the command line, projects and lessons use.
ANALYSES: dict[str, Any] = {
    "pca": Pca,
    "kmeans": KMeans,
    "knn": KnnSweep,
    "outliers": Outliers,
    "svm": Svm,
    "gradient-svm": GradientSvm,
    "merge": Merge,
    "chain": NoiseChain,
    "refit-chain": RefitChain,
    "fold-merge": FoldMerge,
    "consistency": Consistency,
    "cover": Cover,
    "crowding": Crowding,
}
WITHOUT_DATA = ("chain", "refit-chain", "cover", "crowding")  # these can run on a known population
