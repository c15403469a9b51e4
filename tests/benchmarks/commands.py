"""The analyses through the Python interface and the command line, beside the plain scikit-learn call.

    python tests/benchmarks/commands.py [INPUT ...]

All from raw rows, with a quarter held out. Each time comes from a process of its own, given up after `PATIENCE`.
The command's time and peak memory are those of its whole process, on a CSV file.
"""

import os
import subprocess
import sys
import tempfile
import threading
import time
from functools import partial
from pathlib import Path

for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(name, None)

from measure import INPUTS, best, dataset, shown, table  # noqa: E402

from foldgui.analyses import ANALYSES  # noqa: E402
from foldgui.project.tables import data_table, write_table  # noqa: E402

PATIENCE = 30
INPUTS = INPUTS | {"200000x30": partial(table, 200_000, 30)}
# Each: the analysis, its settings, and the scikit-learn call that does the same work.
WORK = {
    "pca": ("pca", {}, lambda sk, x, y, test: sk.decomposition.PCA(2).fit(x).transform(x)),
    "kmeans, one run": ("kmeans", {"init": "plus"}, lambda sk, x, y, test: sk.cluster.KMeans(3, tol=0).fit(x)),
    "kmeans, searched": ("kmeans", {}, lambda sk, x, y, test: sk.cluster.KMeans(3, n_init=10).fit(x)),
    "knn": (
        "knn",
        {"validation": "none", "k_max": 5},
        lambda sk, x, y, test: sk.neighbors.KNeighborsClassifier().fit(x, y).predict(test),
    ),
    "outliers": (
        "outliers",
        {"method": "lof"},
        lambda sk, x, y, test: sk.neighbors.LocalOutlierFactor(5, novelty=True).fit(x).score_samples(test),
    ),
    "svm": ("svm", {}, lambda sk, x, y, test: sk.svm.SVC().fit(x, y).predict(test)),
    **{name: (name, {}, None) for name in ("gradient-svm", "merge", "chain", "fold-merge", "consistency")},
}


def inside(side, work, source):
    """Prints the time of foldgui's call, or of scikit-learn's."""
    (name, settings, peer), (x, y) = WORK[work], INPUTS[source]()
    train = len(x) * 3 // 4
    if side == "ours":
        data = dataset(x, y, train)
        print(shown(best(lambda: ANALYSES[name](**settings).run(data).notes, 1, 5)[0]))
        return
    import sklearn as sk
    from sklearn import cluster, decomposition, neighbors, svm  # noqa: F401  # or a run made once would pay for them

    def plain():
        scaled = x if source == "fashion" else sk.preprocessing.StandardScaler().fit(x[:train]).transform(x)
        peer(sk, scaled[:train], y[:train], scaled[train:])

    print(shown(best(plain, 1, 5)[0]))


def process(*words):
    """What a process printed, its seconds and its peak memory; None if it outlasted our patience."""
    with tempfile.TemporaryFile("w+") as out:
        start = time.perf_counter()
        child = subprocess.Popen([sys.executable, "-W", "ignore", *map(str, words)], stdout=out, stderr=out)
        (timer := threading.Timer(PATIENCE, child.kill)).start()
        _, status, usage = os.wait4(child.pid, 0)
        timer.cancel()
        out.seek(0)
        return None if os.WIFSIGNALED(status) else (out.read().strip(), time.perf_counter() - start, usage.ru_maxrss)


def cell(work, source, path):
    name, settings, peer = WORK[work]
    if not (ours := process(__file__, "--inside", "ours", work, source)):
        return f"over {PATIENCE} s"
    if "Problem" in ours[0]:
        return "refused"
    theirs = (process(__file__, "--inside", "peer", work, source) or [f"over {PATIENCE} s"])[0] if peer else "–"
    flags = [word for key, value in settings.items() for word in (f"--{key.replace('_', '-')}", value)]
    whole = process("-m", "foldgui", "run", name, path, "--target", "y", "--test-share", 0.25, *flags)
    assert not whole or whole[0].startswith("{"), whole[0]
    command = f"{shown(whole[1])}, {whole[2] // 1024:,} MB" if whole else f"over {PATIENCE} s"
    return f"{ours[0]} / {theirs} / {command}"


def write_input(source, path):
    x, y = INPUTS[source]()
    write_table(data_table(dataset(x.round(4), y.astype(str).astype(object) + "th")), Path(path))


if __name__ == "__main__":
    if sys.argv[1:2] in (["--inside"], ["--write"]):
        (inside if sys.argv[1] == "--inside" else write_input)(*sys.argv[2:])
        sys.exit()
    for source in sys.argv[1:] or INPUTS:
        with tempfile.TemporaryDirectory() as folder:
            subprocess.check_call([sys.executable, __file__, "--write", source, path := f"{folder}/t.csv"])
            for work in WORK:
                print(f"| {source} | {work} | {cell(work, source, path)} |", flush=True)
