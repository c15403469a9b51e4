"""Simulated tables whose truth is known, for the verdicts on outliers, clusters and components.

Each case takes a seed, which also draws the table's shape, and gives a share or whether the verdict was right.
"""

import numpy as np

import foldgui as fg


def _shape(rng, rows=(30, 5000), columns=(1, 50)):
    """Log-uniform within the limits."""
    return tuple(round(np.exp(rng.uniform(*np.log(limits)))) for limits in (rows, columns))


def _normal(rng, shape):
    return rng.normal(size=shape)


def _correlated(rng, shape):
    return rng.normal(size=shape) @ rng.normal(size=(shape[1], shape[1]))


def _elongated(rng, shape):
    return rng.normal(size=shape) + 3 * rng.normal(size=(shape[0], 1))


def _uniform(rng, shape):
    return rng.random(shape)


def _skewed(rng, shape):
    return rng.lognormal(size=shape)


def _small_counts(rng, shape):
    return rng.poisson(np.exp(rng.uniform(np.log(0.1), np.log(3), shape[1])), shape).astype(float)


def _large_counts(rng, shape):
    return rng.poisson(np.exp(rng.uniform(np.log(3), np.log(500), shape[1])), shape).astype(float)


def _likert(rng, shape):
    """Five answers: all equally likely, or bell-shaped about an attitude that the items share."""
    if rng.random() < 1 / 3:
        return rng.integers(1, 6, shape).astype(float)
    attitude = rng.uniform(0, 0.8) * rng.normal(size=(shape[0], 1))
    return np.clip(np.round(rng.uniform(2.3, 3.7, shape[1]) + attitude + 0.8 * rng.normal(size=shape)), 1, 5)


def _unequal_clusters(rng, shape):
    is_dense = rng.random((shape[0], 1)) < 0.7
    return np.where(is_dense, 0.3 * rng.normal(size=shape), 5 + rng.normal(size=shape))


def _flagged(x, method):
    result = fg.Outliers(method=method).run(fg.Dataset.from_arrays(x))
    return result.scores > result.threshold


def _false_alarms(seed, draw, method):
    rng = np.random.default_rng(seed)
    return float(_flagged(draw(rng, _shape(rng)), method).mean())


def _finds_value(seed, value, columns, method):
    rng = np.random.default_rng(seed)
    x = _normal(rng, _shape(rng, (100, 1000), (columns, columns)))
    x[0, 0] = value
    return bool(_flagged(x, method)[0])


def _scattered_found(seed, method, columns=(2, 50)):
    """They lie in any direction, 6 to 12 standard deviations beyond the usual row's distance from the centre."""
    rng = np.random.default_rng(seed)
    x = _normal(rng, _shape(rng, (40, 5000), columns))
    far = x[: len(x) // 20]
    far *= (np.sqrt(x.shape[1]) + rng.uniform(6, 12, (len(far), 1))) / np.linalg.norm(far, axis=1, keepdims=True)
    return float(_flagged(x, method)[: len(far)].mean())


def _best_k(x):
    return fg.ChooseK().run(fg.Dataset.from_arrays(x)).best_k


def _is_one_cloud(seed, draw):
    rng = np.random.default_rng(seed)
    return _best_k(draw(rng, _shape(rng, (30, 2000)))) == 1


def _suggested(x, scale="auto"):
    return fg.Scree(scale=scale).run(fg.Dataset.from_arrays(x)).suggested


def _has_no_component(seed, draw, scale="auto"):
    rng = np.random.default_rng(seed)
    x = draw(rng, _shape(rng, (20, 5000), (2, 100)))
    return _suggested(x * rng.lognormal(size=x.shape[1]), scale) == 0


def distance_flags_normal(seed):
    """The share of clean normal rows that the K-th distance flags; at most 0.01."""
    return _false_alarms(seed, _normal, "distance")


def distance_flags_small_counts(seed):
    """The share of clean Poisson rows with means of 0.1 to 3 that the K-th distance flags; at most 0.01."""
    return _false_alarms(seed, _small_counts, "distance")


def distance_flags_large_counts(seed):
    """The share of clean Poisson rows with means of 3 to 500 that the K-th distance flags; at most 0.01."""
    return _false_alarms(seed, _large_counts, "distance")


def distance_flags_likert(seed):
    """The share of clean Likert rows that the K-th distance flags; at most 0.01."""
    return _false_alarms(seed, _likert, "distance")


def distance_flags_skewed(seed):
    """The share of clean log-normal rows that the K-th distance flags."""
    return _false_alarms(seed, _skewed, "distance")


def distance_flags_unequal_clusters(seed):
    """The share of clean rows in a dense and a sparse cluster that the K-th distance flags."""
    return _false_alarms(seed, _unequal_clusters, "distance")


def distance_finds_7_sd(seed):
    """Whether the K-th distance flags one 7-SD value among 15 normal columns; at least 0.8."""
    return _finds_value(seed, 7, 15, "distance")


def distance_finds_6_sd(seed):
    """Whether the K-th distance flags one 6-SD value among 20 normal columns."""
    return _finds_value(seed, 6, 20, "distance")


def distance_finds_scattered(seed):
    """The share that the K-th distance flags of far, scattered rows that are 5% of a table; at least 0.8."""
    return _scattered_found(seed, "distance")


def lof_flags_normal(seed):
    """The share of clean normal rows that LOF flags; at most 0.01."""
    return _false_alarms(seed, _normal, "lof")


def lof_flags_small_counts(seed):
    """The share of clean Poisson rows with means of 0.1 to 3 that LOF flags; at most 0.01."""
    return _false_alarms(seed, _small_counts, "lof")


def lof_flags_large_counts(seed):
    """The share of clean Poisson rows with means of 3 to 500 that LOF flags; at most 0.01."""
    return _false_alarms(seed, _large_counts, "lof")


def lof_flags_likert(seed):
    """The share of clean Likert rows that LOF flags; at most 0.01."""
    return _false_alarms(seed, _likert, "lof")


def lof_flags_skewed(seed):
    """The share of clean log-normal rows that LOF flags."""
    return _false_alarms(seed, _skewed, "lof")


def lof_flags_unequal_clusters(seed):
    """The share of clean rows in a dense and a sparse cluster that LOF flags."""
    return _false_alarms(seed, _unequal_clusters, "lof")


def lof_finds_7_sd(seed):
    """Whether LOF flags one 7-SD value among 15 normal columns; at least 0.8."""
    return _finds_value(seed, 7, 15, "lof")


def lof_finds_6_sd(seed):
    """Whether LOF flags one 6-SD value among 20 normal columns."""
    return _finds_value(seed, 6, 20, "lof")


def lof_finds_scattered(seed):
    """The share that LOF flags of far, scattered rows that are 5% of a table of 6 columns or more; at least 0.8."""
    return _scattered_found(seed, "lof", (6, 50))


def lof_finds_scattered_in_few_columns(seed):
    """The same in 2 to 5 columns, where such rows are each other's neighbours."""
    return _scattered_found(seed, "lof", (2, 5))


def one_cloud_normal(seed):
    """Whether Choose k names 1 for one round normal cloud; at least 0.95."""
    return _is_one_cloud(seed, _normal)


def one_cloud_elongated(seed):
    """Whether Choose k names 1 for one long normal cloud; at least 0.95."""
    return _is_one_cloud(seed, _elongated)


def one_cloud_correlated(seed):
    """Whether Choose k names 1 for one correlated normal cloud; at least 0.95."""
    return _is_one_cloud(seed, _correlated)


def one_cloud_uniform(seed):
    """Whether Choose k names 1 for one uniform cloud; at least 0.95."""
    return _is_one_cloud(seed, _uniform)


def one_cloud_likert(seed):
    """Whether Choose k names 1 for one Likert cloud; at least 0.95."""
    return _is_one_cloud(seed, _likert)


def one_cloud_skewed(seed):
    """Whether Choose k names 1 for one log-normal cloud; at least 0.95."""
    return _is_one_cloud(seed, _skewed)


def one_cloud_small_counts(seed):
    """Whether Choose k names 1 for one Poisson cloud; at least 0.95."""
    return _is_one_cloud(seed, _small_counts)


def one_cloud_uniform_column(seed):
    """Whether Choose k names 1 for a single uniform column, the hardest cloud; at least 0.95."""
    rng = np.random.default_rng(seed)
    return _best_k(_uniform(rng, _shape(rng, (30, 2000), (1, 1)))) == 1


def blobs_are_counted(seed):
    """Whether Choose k names the number of 2 to 6 blobs that are 8 SD apart; at least 0.95."""
    rng = np.random.default_rng(seed)
    k = int(rng.integers(2, 7))
    rows, columns = _shape(rng, (20 * k, 2000), (k, 50))
    centres = np.linalg.qr(rng.normal(size=(columns, k))).Q.T * 8 / np.sqrt(2)
    return _best_k(centres[np.arange(rows) % k] + rng.normal(size=(rows, columns))) == k


def no_component_normal(seed):
    """Whether parallel analysis suggests 0 for normal noise; at least 0.95."""
    return _has_no_component(seed, _normal)


def no_component_unscaled(seed):
    """Whether parallel analysis suggests 0 for unscaled noise of unequal variances; at least 0.95."""
    return _has_no_component(seed, _normal, "none")


def no_component_skewed(seed):
    """Whether parallel analysis suggests 0 for log-normal noise; at least 0.95."""
    return _has_no_component(seed, _skewed)


def no_component_skewed_unscaled(seed):
    """Whether parallel analysis suggests 0 for unscaled log-normal noise; at least 0.95."""
    return _has_no_component(seed, _skewed, "none")


def no_component_counts(seed):
    """Whether parallel analysis suggests 0 for small independent counts; at least 0.95."""
    return _has_no_component(seed, _small_counts)


def no_component_large(seed):
    """Whether parallel analysis suggests 0 for 110,000 × 25 normal noise; at least 0.95."""
    return _suggested(_normal(np.random.default_rng(seed), (110_000, 25))) == 0


def no_component_large_skewed(seed):
    """Whether parallel analysis suggests 0 for 110,000 × 25 very skewed noise; at least 0.95."""
    return _suggested(_skewed(np.random.default_rng(seed), (110_000, 25)) ** 2) == 0


def no_component_categories(seed):
    """Whether parallel analysis suggests 0 for independent numbers and categories; at least 0.95."""
    rng = np.random.default_rng(seed)
    rows, _ = _shape(rng, (50, 3000))
    lines = ["a,b,c,d,e"]
    for (a, b), (c, d, e) in zip(rng.normal(size=(rows, 2)), rng.integers(0, (2, 3, 6), (rows, 3))):
        lines.append(f"{a:.4f},c{c},d{d},{b:.4f},e{e}")
    data = fg.load("\n".join(lines).encode()).with_role(list("abcde"), "feature")
    return fg.Scree().run(data).suggested == 0


def components_are_counted(seed):
    """Whether parallel analysis names the number of 1 to 4 factors with five loadings of 0.6 each; at least 0.95."""
    rng = np.random.default_rng(seed)
    n_factors = int(rng.integers(1, 5))
    rows, _ = _shape(rng, (200, 5000))
    shared = np.repeat(rng.normal(size=(rows, n_factors)), 5, axis=1)
    return _suggested(0.6 * shared + 0.8 * rng.normal(size=shared.shape)) == n_factors


def weak_component_large(seed):
    """Whether parallel analysis finds one correlation of 0.05 in 110,000 × 25 noise; at least 0.95."""
    x = _normal(np.random.default_rng(seed), (110_000, 25))
    x[:, 0] += 0.05 * x[:, 1]
    return _suggested(x) >= 1
