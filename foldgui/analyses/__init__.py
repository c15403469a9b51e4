"""One file for each analysis: its settings, its result, and how it is composed of methods."""

from foldgui.analyses.analysis import Analysis
from foldgui.analyses.choose_k import ChooseK
from foldgui.analyses.consistency import Consistency
from foldgui.analyses.drift import Drift
from foldgui.analyses.fold_merge import FoldMerge, KeptRows
from foldgui.analyses.four_spaces import FourSpaces
from foldgui.analyses.gradient_svm import GradientSvm
from foldgui.analyses.kmeans import KMeans
from foldgui.analyses.kmeans_steps import KMeansSteps
from foldgui.analyses.knn import KnnSweep
from foldgui.analyses.knn_dimensions import KnnDimensions
from foldgui.analyses.knn_votes import KnnDigit, KnnVote
from foldgui.analyses.mercer import Mercer
from foldgui.analyses.merge import Merge
from foldgui.analyses.outliers import OutlierReason, Outliers
from foldgui.analyses.pca import Pca
from foldgui.analyses.reconstruction import Reconstruction
from foldgui.analyses.result import Result
from foldgui.analyses.scree import Scree
from foldgui.analyses.simulations.cover import Cover
from foldgui.analyses.simulations.crowding import Crowding
from foldgui.analyses.simulations.noise_chain import NoiseChain, SummedNoise
from foldgui.analyses.simulations.refit_chain import RefitChain
from foldgui.analyses.simulations.truer import FittedNormal, Truer
from foldgui.analyses.svm import SupportOnly, Svm
from foldgui.analyses.svm_search import SvmSearch

_ALL: list[type[Analysis[Result]]] = [
    *(Pca, Scree, Reconstruction),
    *(KMeans, KMeansSteps, ChooseK, FourSpaces),
    *(KnnSweep, KnnVote, KnnDimensions, KnnDigit),
    *(Outliers, OutlierReason),
    *(Svm, SvmSearch, SupportOnly, Mercer, GradientSvm),
    Merge,
    *(NoiseChain, SummedNoise, Drift, Truer, FittedNormal, RefitChain),
    *(FoldMerge, KeptRows, Consistency),
    *(Cover, Crowding),
]
ANALYSES = {kind.name: kind for kind in _ALL}  # by the names that the command line and labs use
