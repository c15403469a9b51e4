"""How good a clustering is, in itself and against known classes."""

import numpy as np

SILHOUETTE_ROWS = 2000  # it needs every distance among them


def mean_silhouette(x: np.ndarray, labels: np.ndarray) -> float:
    """Of `x` (rows, columns), among a seeded sample if the rows are many. NaN for one cluster."""
    some = np.sort(np.random.default_rng(0).permutation(len(labels))[:SILHOUETTE_ROWS])
    clusters, labels = np.unique(labels[some], return_inverse=True)
    if not 1 < len(clusters) < len(some):
        return float("nan")
    x = x[some] - x[some].mean(axis=0, dtype=np.float64)
    norms = np.einsum("ij,ij->i", x, x)
    distances = np.sqrt(np.maximum(norms + norms[:, None] - 2 * (x @ x.T), 0))
    np.fill_diagonal(distances, 0)
    is_member = labels[:, None] == np.arange(len(clusters))
    sizes = np.bincount(labels)
    sums = distances @ is_member
    within = sums[is_member] / np.maximum(sizes[labels] - 1, 1)
    between = np.where(is_member, np.inf, sums / sizes).min(axis=1)
    widest = np.maximum(within, between)
    return float(np.mean((between - within) / np.where(widest > 0, widest, 1) * (sizes[labels] > 1)))


def adjusted_rand_index(counts: np.ndarray) -> float:
    """From the rows of each cluster in each class, (clusters, classes). Hubert and Arabie, 1985."""

    def n_pairs(sizes: np.ndarray) -> float:
        return float(np.sum(sizes * (sizes - 1.0) / 2))

    in_clusters = n_pairs(counts.sum(axis=1))
    in_classes = n_pairs(counts.sum(axis=0))
    by_chance = in_clusters * in_classes / n_pairs(counts.sum())
    at_best = (in_clusters + in_classes) / 2
    return (n_pairs(counts) - by_chance) / (at_best - by_chance) if at_best != by_chance else 1.0
