"""foldgui beside its peers, with the same answers.

    python tests/benchmarks/peers.py [WORD ...]    only the cases whose names hold a word

Each case runs in a process of its own. foldgui goes first, so the peak memory is its own and the data's.
"""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(name, None)
os.environ["QT_QPA_PLATFORM"] = "offscreen"

import models  # noqa: E402
import numpy as np  # noqa: E402
from measure import best, both, dataset, fashion, mnist, peak_megabytes, shown, table  # noqa: E402

import foldgui as fg  # noqa: E402
from foldgui.compute import products  # noqa: E402
from foldgui.compute.neighbours.search import nearest  # noqa: E402


def sweep(source, train, tests, metric="euclidean", int8=True, k=200):
    """foldgui scores every K; the peers only search."""
    products.ALLOW_INT8 = int8
    x, y = source()
    queries, truth = x[-tests:] if tests != 202 else x[60_000:60_202], y[-tests:] if tests != 202 else y[60_000:60_202]
    data = dataset(np.concatenate([x[:train], queries]), np.concatenate([y[:train], truth]), train)
    yield lambda: fg.KnnSweep(k_max=k, metric=metric, validation="none", scale="none").run(data).test_scores[0]
    rows, asked = (side.astype(np.float32 if x.dtype == np.uint8 else float) for side in (x[:train], queries))

    def search(kind, **options):
        options |= {"p": 3} if metric == "minkowski" else {}
        options |= {"metric_params": {"VI": np.linalg.inv(np.cov(rows.T))}} if metric == "mahalanobis" else {}
        return np.mean(
            y[kind(n_neighbors=k, metric=metric, n_jobs=-1, **options).fit(rows).kneighbors(asked)[1][:, 0]] == truth
        )

    def by_faiss():
        import faiss

        index = faiss.IndexFlat(
            x.shape[1],
            {"euclidean": faiss.METRIC_L2, "manhattan": faiss.METRIC_L1, "chebyshev": faiss.METRIC_Linf}[metric],
        )
        index.add(rows.astype(np.float32))
        return np.mean(y[index.search(asked.astype(np.float32), k)[1][:, 0]] == truth)

    peers = {
        label: partial(search, kind, algorithm="brute") for label, kind in both("neighbors", "NearestNeighbors").items()
    }
    yield peers | ({"faiss": by_faiss} if metric in ("euclidean", "manhattan", "chebyshev") else {}), 0.0011


def plane_neighbours(columns):
    from scipy.spatial import cKDTree

    x, y = table(1_000_000, columns)
    data = dataset(x, y)
    yield lambda: fg.Outliers(k=5, scale="none").run(data).scores
    yield {"k-d tree": lambda: cKDTree(x).query(x, 6, workers=-1)[0][:, 5]}, 1e-9


def svm(source, train, tests, only_predict=False, int8=True, kernel="rbf"):
    products.ALLOW_INT8 = int8
    x, y = source()
    data, new, truth = dataset(x[:train], y[:train]), fg.Dataset.from_arrays(x[-tests:]), y[-tests:]
    analysis = fg.Svm(kernel=kernel, c=10 if x.dtype == np.uint8 else 1, scale="none")
    fitted = analysis.run(data) if only_predict else None
    yield lambda: np.mean((fitted or analysis.run(data)).predict(new) == truth)
    rows, asked = (side.astype(np.float32 if x.dtype == np.uint8 else float) for side in (x[:train], x[-tests:]))

    def peer(kind):
        def fit():
            return kind(kernel=kernel, C=analysis.c, cache_size=2000).fit(rows, y[:train])

        model = fit() if only_predict else None
        return lambda: np.mean((model or fit()).predict(asked) == truth)

    # scikit-learn takes minutes on 60,000 images, and is never the faster peer there.
    yield (
        {label: peer(kind) for label, kind in both("svm", "SVC").items() if train < 50_000 or label == "intelex"},
        0.0021,
    )


def laplacian():
    """SVC lacks this kernel, so it is given the matrix."""
    from sklearn.metrics.pairwise import laplacian_kernel

    x, y = table(11_000, 30)
    data, new = dataset(x[:10_000], y[:10_000]), fg.Dataset.from_arrays(x[10_000:])
    yield lambda: np.mean(fg.Svm(kernel="laplacian", gamma=0.03, scale="none").run(data).predict(new) == y[10_000:])
    kind = both("svm", "SVC")["scikit-learn"]

    def peer():
        matrix = laplacian_kernel(x, x[:10_000], gamma=0.03)
        return np.mean(
            kind(kernel="precomputed").fit(matrix[:10_000], y[:10_000]).predict(matrix[10_000:]) == y[10_000:]
        )

    yield {"scikit-learn": peer}, 0.0021


def boundary():
    from sklearn.datasets import make_moons

    x, y = make_moons(2000, noise=0.3, random_state=1)
    data, ticks = dataset(x, y), np.linspace(-2, 3, 512)
    yield lambda: fg.Svm(gamma=1, scale="none").run(data).model.machine.predict_grid(ticks, ticks)[0].mean()
    grid = np.stack(np.meshgrid(ticks, ticks), axis=-1).reshape(-1, 2)
    yield (
        {
            label: lambda kind=kind: kind(gamma=1).fit(x, y).predict(grid).mean()
            for label, kind in both("svm", "SVC").items()
        },
        0.001,
    )


def pca(source, dtype=None):
    x = source()[0][:60_000] if source in (mnist, fashion) else source()[0]
    x, count = x.astype(dtype) if dtype else x, min(50, x.shape[1] // 2)
    data = fg.Dataset.from_arrays(x)
    yield lambda: fg.Pca(components=count, scale="none").run(data).variance_ratio

    def peer(kind):
        model = kind(count)
        model.fit_transform(x)
        return model.explained_variance_ratio_

    yield {label: partial(peer, kind) for label, kind in both("decomposition", "PCA").items()}, 1e-3


def kmeans(source, k):
    x = source()[0][:60_000] if source in (mnist, fashion) else source()[0]
    start, data = x[np.random.default_rng(0).choice(len(x), k)].astype(float), fg.Dataset.from_arrays(x)
    yield lambda: np.log(fg.KMeans(start=start, scale="none").run(data).inertia)
    rows, kinds = x.astype(np.float32) if x.dtype == np.uint8 else x, both("cluster", "KMeans")

    def peer(kind, algorithm):
        return np.log(kind(k, init=start, n_init=1, tol=0, max_iter=2000, algorithm=algorithm).fit(rows).inertia_)

    yield (
        {"scikit-learn Elkan": partial(peer, kinds["scikit-learn"], "elkan")}
        | {label: partial(peer, kind, "lloyd") for label, kind in kinds.items()},
        1e-4,
    )


def kmeans_quality():
    """The peers get ten restarts. An answer is the share of 20 seeds that end within 0.1% of the least error."""
    rng = np.random.default_rng(0)
    centres = np.indices((10, 5)).reshape(2, -1).T * 5 + rng.uniform(-1, 1, (50, 2))
    x = np.repeat(centres, 150, axis=0) + rng.normal(size=(7500, 2))
    data = fg.Dataset.from_arrays(x)
    least = fg.KMeans(start=centres, scale="none").run(data).inertia * 1.001
    yield (
        lambda: f"{sum(fg.KMeans(k=50, seed=seed, scale='none').run(data).inertia < least for seed in range(20))} of 20"
    )
    kind = both("cluster", "KMeans")["scikit-learn"]
    yield (
        {
            "scikit-learn": lambda: (
                f"{sum(kind(50, n_init=10, random_state=seed).fit(x).inertia_ < least for seed in range(20))} of 20"
            )
        },
        None,
    )


def tsne():
    """An answer is the share of each row's 10 nearest neighbours that are its 10 nearest in the map."""
    x = fg.Pca(components=50, scale="none").run(fg.Dataset.from_arrays(mnist()[0])).scores.astype(np.float32)
    data = fg.Dataset.from_arrays(x)
    truth = nearest(x, None, 10)[0]

    class Quality:
        """It is measured when it is printed, so outside the timing."""

        def __init__(self, xy):
            self.xy = xy

        def __str__(self):
            found = nearest(self.xy, None, 10)[0]
            return f"{(truth[:, :, None] == found[:, None]).sum() / truth.size:.3f}"

    yield lambda: Quality(fg.Tsne(scale="none").run(data).scores)
    kind = both("manifold", "TSNE")["intelex"]  # scikit-learn's own takes many minutes
    yield {"intelex": lambda: Quality(kind(random_state=0, n_jobs=-1).fit_transform(x))}, None


def scatter(gesture):
    import pyqtgraph as pg
    from PySide6.QtCore import QPointF
    from PySide6.QtGui import QPolygonF

    from foldgui.gui.figure.figure import Figure
    from foldgui.views.picture import Chart, Picture, Points

    _app, (xy, y) = pg.mkQApp(), table(1_000_000, 2)
    figure, lasso = Figure(None), QPolygonF([QPointF(300, 200), QPointF(500, 200), QPointF(400, 400)])
    figure.resize(900, 600)
    figure.show_picture(Picture([Chart([Points(xy, y, rows=np.arange(len(y)))])]))
    plot = figure.plots[0]

    def frame():
        plot.box.translateBy(x=0.01)
        if gesture:
            plot.clouds()[0].nearest(QPointF(400, 300))
            plot.clouds()[0].within(lasso)
        return figure.grab().width()

    yield frame
    peer = pg.PlotWidget()
    peer.resize(900, 600)
    peer.addItem(item := pg.ScatterPlotItem(pos=xy, size=2, pen=None, brush="b"))

    def peer_frame():
        peer.getViewBox().translateBy(x=0.01)
        if gesture:
            item.pointsAt(QPointF(3, 3))
        return peer.grab().width()

    yield {"pyqtgraph": peer_frame}, 0


def prototypes(source, components, per_class):
    """Learning and predicting, beside plain 1-NN on all rows. The answers are accuracies on the test rows."""
    x, y = source()

    def learn():
        result = fg.Prototypes(components=components, per_class=per_class, scale="none").run(dataset(x, y, 60_000))
        return f"{result.test_score:.2%} from {result.numbers_stored:,} numbers"

    yield learn
    rows = x.astype(np.float32)

    def search(kind):
        score = kind(n_neighbors=1, n_jobs=-1).fit(rows[:60_000], y[:60_000]).score(rows[60_000:], y[60_000:])
        return f"{score:.2%} from {rows[:60_000].size:,}"

    yield {label: partial(search, kind) for label, kind in both("neighbors", "KNeighborsClassifier").items()}, None


def chain():
    yield lambda: fg.NoiseChain(orders=200).run().mean_squared_steps[-1] / 200

    def plain():
        rng = np.random.default_rng(0)
        steps, start = rng.standard_normal((10_000, 200)), rng.standard_normal((10_000, 1))
        np.mean(np.abs(start + steps.cumsum(axis=1)) < np.abs(start), axis=0)
        return (steps**2).cumsum(axis=1).mean(axis=0)[-1] / 200

    yield {"numpy": plain}, 0.01


def reading(rows, columns):
    import polars as pl

    with tempfile.TemporaryDirectory() as folder:
        x, y = table(rows, columns)
        frame = pl.DataFrame(x.round(6)).with_columns(label=pl.Series(np.array(["a", "b", "c"])[y]))
        frame.write_csv(path := Path(folder) / "table.csv")
        yield lambda: fg.load(path).features[0].values.mean()
        yield {"polars": lambda: pl.read_csv(path, schema=frame.schema)[:, 0].mean()}, 1e-9


CASES = {
    "KNN sweep, MNIST 5,000 × 202": ("3×", partial(sweep, mnist, 5000, 202)),
    "KNN sweep, MNIST 60,000 × 10,000": ("5×", partial(sweep, mnist, 60_000, 10_000)),
    "KNN sweep, the same, int8 off": ("2×", partial(sweep, mnist, 60_000, 10_000, int8=False)),
    "KNN sweep, Fashion-MNIST": ("", partial(sweep, fashion, 60_000, 10_000)),
    **{
        f"KNN sweep, floats 50,000 × 4,000, {n} columns": (
            "2×",
            partial(sweep, partial(table, 54_000, n), 50_000, 4000),
        )
        for n in (10, 100, 800)
    },
    **{
        f"KNN sweep, {metric}, 20,000 × 1,000, 30 columns": (
            "2×",
            partial(sweep, partial(table, 21_000, 30), 20_000, 1000, metric),
        )
        for metric in ("manhattan", "chebyshev", "cosine", "minkowski", "mahalanobis")
    },
    **{f"5 neighbours, 10⁶ rows, {n} columns": ("1×", partial(plane_neighbours, n)) for n in (2, 3)},
    "SVM fit, MNIST 10,000": ("3×", partial(svm, mnist, 10_000, 100)),
    "SVM prediction, 2,000 rows": ("4×", partial(svm, mnist, 10_000, 2000, only_predict=True)),
    "SVM fit and predict, all MNIST": ("3×", partial(svm, mnist, 60_000, 10_000)),
    "SVM, the same, int8 off": ("", partial(svm, mnist, 60_000, 10_000, int8=False)),
    "SVM, Fashion-MNIST 10,000": ("", partial(svm, fashion, 10_000, 2000)),
    **{
        f"SVM, {kernel}, floats 20,000 × 30": (
            "",
            partial(svm, partial(table, 22_000, 30), 20_000, 2000, kernel=kernel),
        )
        for kernel in ("rbf", "linear", "poly", "sigmoid")
    },
    "SVM, laplacian, floats 10,000 × 30": ("", laplacian),
    "SVM, 100 classes, 5,000 × 30": ("", partial(svm, partial(table, 6000, 30, 100), 5000, 1000)),
    "SVM refit and a 512² boundary, 2,000 points": ("50×", boundary),
    **models.CASES,
    "PCA 50, MNIST from bytes": ("2×", partial(pca, mnist)),
    "PCA 50, MNIST from float32": ("1×", partial(pca, mnist, np.float32)),
    "PCA 25, floats 1,000,000 × 50": ("1×", partial(pca, partial(table, 1_000_000, 50))),
    "PCA 50, floats 200 × 50,000": ("1×", partial(pca, partial(table, 200, 50_000))),
    "k-means 10, MNIST, the same start": ("2×", partial(kmeans, mnist, 10)),
    "k-means 10, Fashion-MNIST": ("", partial(kmeans, fashion, 10)),
    "k-means 100, floats 20,000 × 30": ("", partial(kmeans, partial(table, 20_000, 30, 100), 100)),
    "k-means quality, 50 clusters, 20 seeds": ("1×", kmeans_quality),
    "t-SNE, MNIST 70,000 × 50": ("3×", tsne),
    "Learned prototypes, MNIST, 20 × 300": ("10 s; 97.3% from 22,000", partial(prototypes, mnist, 20, 30)),
    "Learned prototypes, MNIST, 10 × 100": ("10 s; 95.5% from 9,000", partial(prototypes, mnist, 10, 10)),
    "Learned prototypes, Fashion-MNIST, 15 × 200": ("10 s; 86.5% from 15,000", partial(prototypes, fashion, 15, 20)),
    "Scatter, 10⁶ points, a frame": ("10×", partial(scatter, False)),
    "Scatter, a frame with hover and lasso": ("10×", partial(scatter, True)),
    "Chain, 10,000 runs × 200 orders": ("1×", chain),
    "Reading a 100 MB CSV": ("0.67×", partial(reading, 520_000, 20)),
    "Reading a CSV of 200 × 50,000": ("", partial(reading, 200, 50_000)),
}


def run_case(name):
    """A case yields foldgui's work; then the peers' work, and how far their answers may differ."""
    target, case = CASES[name]
    steps = case()
    ours, answer = best(next(steps))
    memory, (peers, tolerance) = peak_megabytes(), next(steps)
    timed = {label: best(work) for label, work in peers.items()}
    fastest = min(timed, key=lambda label: timed[label][0])
    if tolerance is None:
        agreement = f"{answer}; peer {timed[fastest][1]}"
    else:
        differing = [label for label, (_, theirs) in timed.items() if not np.allclose(answer, theirs, 0, tolerance)]
        agreement = f"differs from {', '.join(differing)}" if differing else "same"
    cells = [
        name,
        shown(ours),
        f"{shown(timed[fastest][0])}, {fastest}",
        f"{timed[fastest][0] / ours:.1f}×",
        target,
        f"{memory:,}",
        agreement,
    ]
    print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--case"]:
        run_case(sys.argv[2])
    else:
        print(
            "| Work | foldgui | Fastest peer | Ratio | Target | Peak MB | Answer |\n|---|---|---|---|---|---|---|",
            flush=True,
        )
        for name in CASES:
            if not sys.argv[1:] or any(word in name for word in sys.argv[1:]):
                subprocess.call([sys.executable, "-W", "ignore", __file__, "--case", name])
