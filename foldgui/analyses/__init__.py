"""One file for each analysis: its settings, its result, and how it is composed of methods."""

from collections.abc import Iterator, Mapping
from pkgutil import resolve_name

from foldgui.analyses.analysis import Analysis
from foldgui.analyses.result import Result

# The name that the command line and labs use, and the module and class.
HOMES = {
    "prepared": "prepared:Prepared",
    "pca": "pca:Pca",
    "scree": "scree:Scree",
    "reconstruction": "reconstruction:Reconstruction",
    "lda": "lda:Lda",
    "pls": "pls:Pls",
    "tsne": "tsne:Tsne",
    "see-fold": "see_fold:SeeFold",
    "prototypes": "prototypes:Prototypes",
    "differences": "differences:Differences",
    "kmeans": "kmeans:KMeans",
    "kmeans-steps": "kmeans_steps:KMeansSteps",
    "choose-k": "choose_k:ChooseK",
    "four-spaces": "four_spaces:FourSpaces",
    "hierarchical": "hierarchical:Hierarchical",
    "knn": "knn:KnnSweep",
    "knn-vote": "knn_votes:KnnVote",
    "knn-dimensions": "knn_dimensions:KnnDimensions",
    "knn-digit": "knn_votes:KnnDigit",
    "outliers": "outliers:Outliers",
    "outlier-reason": "outliers:OutlierReason",
    "svm": "svm:Svm",
    "svm-search": "svm_search:SvmSearch",
    "support-only": "svm:SupportOnly",
    "mercer": "mercer:Mercer",
    "gradient-svm": "gradient_svm:GradientSvm",
    "compare": "compare:Compare",
    "roc": "roc:Roc",
    "importance": "importance:Importance",
    "predict": "predict:Predict",
    "merge": "merge:Merge",
    "chain": "simulations.noise_chain:NoiseChain",
    "summed-noise": "simulations.noise_chain:SummedNoise",
    "drift": "drift:Drift",
    "truer": "simulations.truer:Truer",
    "fitted-normal": "simulations.truer:FittedNormal",
    "refit-chain": "simulations.refit_chain:RefitChain",
    "fold-merge": "fold_merge:FoldMerge",
    "kept-rows": "kept_rows:KeptRows",
    "consistency": "consistency:Consistency",
    "cover": "simulations.cover:Cover",
    "crowding": "simulations.crowding:Crowding",
}


class _Analyses(Mapping[str, type[Analysis[Result]]]):
    """Each is imported when it is asked for: all of them together take longer to import than numpy."""

    def __getitem__(self, name: str) -> type[Analysis[Result]]:
        return resolve_name(f"{__name__}.{HOMES[name]}")

    def __iter__(self) -> Iterator[str]:
        return iter(HOMES)

    def __len__(self) -> int:
        return len(HOMES)


ANALYSES = _Analyses()
