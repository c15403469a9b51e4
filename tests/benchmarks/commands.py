"""The analyses through the Python interface and the command line, beside the plain scikit-learn call.

    python tests/benchmarks/commands.py

All on default settings, from raw rows, with a quarter held out. The command's time is the whole process, on a CSV file.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(name, None)

from measure import best, dataset, shown, table  # noqa: E402
from sklearn import cluster, decomposition, neighbors, svm  # noqa: E402
from sklearn.preprocessing import StandardScaler  # noqa: E402

from foldgui.analyses import ANALYSES  # noqa: E402
from foldgui.project.tables import data_table, write_table  # noqa: E402

SIZES = [(150, 4), (2000, 30), (20_000, 30)]
WORK = {
    "pca": ({}, lambda x, y, test: decomposition.PCA(2).fit(x).transform(x)),
    "kmeans": ({}, lambda x, y, test: cluster.KMeans(3).fit(x)),
    "knn": (
        {"validation": "none", "k_max": 5},
        lambda x, y, test: neighbors.KNeighborsClassifier().fit(x, y).predict(test),
    ),
    "outliers": (
        {"method": "lof"},
        lambda x, y, test: neighbors.LocalOutlierFactor(5, novelty=True).fit(x).score_samples(test),
    ),
    "svm": ({}, lambda x, y, test: svm.SVC().fit(x, y).predict(test)),
    **dict.fromkeys(("gradient-svm", "merge", "fold-merge", "consistency"), ({}, None)),
}


def row(name, rows, columns, path):
    (settings, peer), (x, y), train = WORK[name], table(rows, columns), rows * 3 // 4
    data = dataset(x, y, train)
    ours = best(lambda: ANALYSES[name](**settings).run(data).notes, 1)[0]

    def plain():
        scaler = StandardScaler().fit(x[:train])
        peer(scaler.transform(x[:train]), y[:train], scaler.transform(x[train:]))

    write_table(data_table(dataset(x, y)), path)
    flags = [word for key, value in settings.items() for word in (f"--{key.replace('_', '-')}", str(value))]
    start = time.perf_counter()
    subprocess.check_output([sys.executable, "-m", "foldgui", "run", name, path, "--test-share", "0.25", *flags])
    whole = time.perf_counter() - start
    return f"{shown(ours)} / {shown(best(plain, 1)[0]) if peer else '–'} / {shown(whole)}"


if __name__ == "__main__":
    print(f"| Analysis | {' | '.join(f'{rows:,} × {columns}' for rows, columns in SIZES)} |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for analysis in WORK:
            print(
                f"| {analysis} | {' | '.join(row(analysis, *size, Path(folder) / 't.csv') for size in SIZES)} |",
                flush=True,
            )
