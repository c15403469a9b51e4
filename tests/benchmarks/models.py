"""The cases of peers.py for LDA, PLS, SVR, Ward and Compare."""

from functools import partial

import numpy as np
from measure import both, dataset, mnist, table

import foldgui as fg


def lda():
    x, y = mnist()
    data = dataset(x, y, 60_000)
    yield lambda: fg.Lda(scale="none").run(data).performance.value
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    rows = x.astype(np.float32)

    def fit(**options):
        return LinearDiscriminantAnalysis(**options).fit(rows[:60_000], y[:60_000]).score(rows[60_000:], y[60_000:])

    yield {"scikit-learn": fit, "scikit-learn, lsqr": partial(fit, solver="lsqr", shrinkage=1e-6)}, 0.002


def pls(rows, columns):
    x, _ = table(rows + 100, columns)
    y = x[:, :5].sum(axis=1)
    data = dataset(x, y, rows)
    yield lambda: fg.Pls(components=10).run(data).judged().predicted[:, 0]
    from sklearn.cross_decomposition import PLSRegression

    yield {"scikit-learn": lambda: PLSRegression(10).fit(x[:rows], y[:rows]).predict(x[rows:])}, 1e-6


def svr(rows, columns):
    x, _ = table(rows + 1000, columns)
    y = np.sin(x[:, 0]) + x[:, 1] * x[:, 2] + np.random.default_rng(0).normal(0, 0.3, len(x))
    data = dataset(x, y, rows)
    yield lambda: fg.Svm(scale="none").run(data).judged().predicted[:, 0]

    def fit(kind):
        return kind(cache_size=1000).fit(x[:rows], y[:rows]).predict(x[rows:])

    yield {label: partial(fit, kind) for label, kind in both("svm", "SVR").items()}, 0.01


def ward():
    x, _ = table(10_000, 50)
    data = fg.Dataset.from_arrays(x)
    yield lambda: fg.Hierarchical(scale="none").run(data).tree[:, 2]
    from scipy.cluster.hierarchy import linkage

    yield {"scipy": lambda: linkage(x, "ward")[:, 2]}, 1e-3


def compare(rows, columns):
    """The peers validate the same candidates on the same parts, but for PLS, which has no classifier there.

    From 1,000 rows on, Compare tries others.
    """
    x, y = table(rows, columns)

    def ours():
        ranking = fg.Compare().run(dataset(x, y)).ranking
        return max(entry.score.value for entry in ranking if entry.method != "PLS")

    yield ours
    from sklearn.decomposition import PCA
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
    from sklearn.model_selection import GridSearchCV, PredefinedSplit
    from sklearn.pipeline import Pipeline
    from sklearn.preprocessing import StandardScaler

    parts = PredefinedSplit(fg.Lda().run(dataset(x, y)).space.table.groups.part_numbers(5, 0))
    folds = ["passthrough", PCA(round(min(50, columns - 1) / 2))]

    def search(knn, svm):
        grid = [
            {"model": [LinearDiscriminantAnalysis()]},
            {"fold": folds, "model": [knn(k, algorithm="brute") for k in range(1, 31)]},
            {"model": [svm(kernel="linear", C=c) for c in (0.01, 0.1, 1)]},
            {"fold": folds, "model": [svm(C=c) for c in (1, 10, 100)]},
        ]
        steps = Pipeline([("scale", StandardScaler()), ("fold", "passthrough"), ("model", svm())])
        return GridSearchCV(steps, grid, cv=parts, refit=False).fit(x, y).best_score_

    knns, svms = both("neighbors", "KNeighborsClassifier"), both("svm", "SVC")
    yield {label: partial(search, knns[label], svms[label]) for label in knns}, 0.002


CASES = {
    "LDA, all MNIST": ("2×", lda),
    "PLS 10, floats 20,000 × 200": ("2×", partial(pls, 20_000, 200)),
    "PLS 10, floats 200 × 5,000": ("2×", partial(pls, 200, 5000)),
    "SVR, floats 8,000 × 10": ("3×", partial(svr, 8000, 10)),
    "Ward, floats 10,000 × 50": ("1×", ward),
    "Compare, floats 500 × 30": ("5×", partial(compare, 500, 30)),
}
