"""Merge on known populations. Each case takes a seed, and says whether the verdict passed or the rows were valid."""

import numpy as np
from sklearn.datasets import make_blobs, make_circles, make_moons

import foldgui as fg


def _run(x, y, seed, **settings):
    return fg.Merge(seed=seed, **settings).run(fg.Dataset.from_arrays(x, y))


def _passes(x, y, seed, **settings):
    return _run(x, y, seed, **settings).summary()["gaussian"]


def _gaussian_classes(seed, rows, columns, classes=2, apart=1.0):
    rng = np.random.default_rng(seed)
    y = np.arange(rows) % classes
    mixing = np.eye(columns) + rng.normal(size=(classes, columns, columns)) / (2 * np.sqrt(columns))
    noise = np.einsum("ij,ijk->ik", rng.normal(size=(rows, columns)), mixing[y])
    return noise + apart * rng.normal(size=(classes, columns))[y], y


def _parabola(seed, bend, rows=400):
    rng = np.random.default_rng(seed)
    x = rng.uniform(-3, 3, rows)
    return x, 1 + 0.8 * x + bend * x**2 + rng.normal(0, 0.6, rows)


def _checkerboard(seed, rows):
    x = np.random.default_rng(seed).uniform(0, 4, (rows, 2))
    return x, x.astype(int).sum(axis=1) % 2


def _bell_checkerboard(seed, rows, columns=2):
    """Every column is exactly N(0, 1) in each class. The first two are cut at their quartiles."""
    x = np.random.default_rng(seed).normal(size=(rows, columns))
    return x, np.searchsorted([-0.6745, 0, 0.6745], x[:, :2]).sum(axis=1) % 2


def _xor(seed, rows):
    rng = np.random.default_rng(seed)
    corners = rng.choice([-1, 1], (rows, 2))
    return corners + rng.normal(0, 0.4, (rows, 2)), (corners.prod(axis=1) < 0).astype(int)


def _with_column(seed, rows, values):
    x, y = _gaussian_classes(seed, rows, 3)
    return np.column_stack([x, np.random.default_rng([seed, 1]).choice(values, rows)]), y


def _survey(seed, rows=400):
    rng = np.random.default_rng(seed)
    return {
        "count": rng.geometric(0.1, rows) - 1,
        "income": rng.lognormal(0, 1, rows),
        "smoker": (rng.random(rows) < 0.1).astype(int),
        "rating": rng.integers(1, 6, rows),
        "colonies": np.ceil(rng.lognormal(3, 1, rows)).astype(int),
        "lead": rng.lognormal(-4, 1, rows) * (rng.random(rows) < 0.8),
        "town": rng.choice(["north", "south", "isle"], rows, p=[0.57, 0.4, 0.03]),
    }


def _survey_is_valid(seed, model, has_classes):
    columns = _survey(seed)
    noise = np.random.default_rng([seed, 1]).poisson(columns["count"] + 10 * columns["smoker"])
    columns["outcome"] = np.where(noise > 8, "high", "low") if has_classes else noise
    lines = [",".join(columns), *(",".join(map(str, row)) for row in zip(*columns.values()))]
    data = fg.load("\n".join(lines).encode()).with_role(["outcome"], "target").with_features(list(columns)[:-1])
    result = fg.Merge(model=model, seed=seed).run(data.with_log(["colonies", "lead"]))
    made = {column.name: column.values for column in result.rows.columns}
    real = {name: data.column(name).values[result.space.rows] for name in made}
    return bool(
        all(np.all(made[name] >= 0) for name in made)
        and all(np.all(made[name] > 0) for name in ("income", "colonies"))
        and not any(np.any(made[name] % 1) for name in ("count", "colonies", "outcome"))
        and all(np.array_equal(np.sort(made[name]), np.sort(real[name])) for name in ("smoker", "rating", "town"))
        and all(np.sum(made[name] == 0) == np.sum(real[name] == 0) for name in ("count", "lead"))
        and 0.5 < np.median(made["colonies"]) / np.median(real["colonies"]) < 2
    )


def _makes_no_copy(x, y, seed, **settings):
    made = np.column_stack([column.values for column in _run(x, y, seed, **settings).rows.features])
    return bool(np.linalg.norm(made[:, None] - x, axis=2).min() > 1e-3)


# F is right: these should pass in about 95% of runs or more.


def gaussian_classes(seed):
    """Three Gaussian classes, 400 × 4, pass."""
    return _passes(*_gaussian_classes(seed, 400, 4, classes=3), seed)


def small_gaussian_classes(seed):
    """Two Gaussian classes, 250 × 2, pass."""
    return _passes(*_gaussian_classes(seed, 250, 2), seed)


def wide_gaussian_classes(seed):
    """Two overlapping Gaussian classes, 400 × 30, pass."""
    return _passes(*_gaussian_classes(seed, 400, 30, apart=0.2), seed)


def large_gaussian_classes(seed):
    """Two overlapping Gaussian classes, 5,000 × 5, pass."""
    return _passes(*_gaussian_classes(seed, 5000, 5, apart=0.3), seed)


def rounded_gaussian_classes(seed):
    """Two Gaussian classes, 1,000 × 2, recorded in whole numbers with a spread of 8, pass."""
    x, y = _gaussian_classes(seed, 1000, 2)
    return _passes(np.rint(100 + 8 * x), y, seed)


def gaussian_without_target(seed):
    """One Gaussian cloud, 300 × 5, passes."""
    return _passes(_gaussian_classes(seed, 300, 5, classes=1)[0], None, seed)


def two_blobs(seed):
    """The population of Two blobs passes."""
    return _passes(*make_blobs(500, centers=[(1, 4.3), (2, 0.9)], cluster_std=[0.3, 0.4], random_state=seed), seed)


def noisy_line(seed):
    """The population of Noisy line passes under a line."""
    return _passes(*_parabola(seed, 0), seed)


def noisy_curve(seed):
    """The population of Noisy curve passes under a parabola."""
    return _passes(*_parabola(seed, 0.4), seed, model="polynomial")


def plane_of_mixed_features(seed):
    """A plane plus Gaussian noise passes, though its features are skewed, even and 0 or 1."""
    rng = np.random.default_rng(seed)
    x = np.column_stack([rng.lognormal(0, 0.7, 400), rng.random(400), rng.random(400) < 0.3])
    return _passes(x, x @ [1, 2, 3] + rng.normal(size=400), seed)


# F is wrong, or the rows are too few: these should hardly ever pass.


def checkerboard(seed):
    """A 4 × 4 checkerboard of 400 rows passes."""
    return _passes(*_checkerboard(seed, 400), seed)


def bell_checkerboard(seed):
    """A checkerboard of 200 rows whose columns are each Gaussian passes."""
    return _passes(*_bell_checkerboard(seed, 200), seed)


def checkerboard_among_noise(seed):
    """A checkerboard of 400 rows in two of ten Gaussian columns passes."""
    return _passes(*_bell_checkerboard(seed, 400, 10), seed)


def checkerboard_without_target(seed):
    """The black checks alone, about 200 rows with Gaussian columns, pass."""
    x, y = _bell_checkerboard(seed, 400)
    return _passes(x[y == 0], None, seed)


def xor(seed):
    """XOR of 200 rows passes."""
    return _passes(*_xor(seed, 200), seed)


def parity(seed):
    """Classes by the sign of the product of three Gaussian columns, 400 rows, pass."""
    x = np.random.default_rng(seed).normal(size=(400, 3))
    return _passes(x, (x.prod(axis=1) > 0).astype(int), seed)


def rings(seed):
    """Two rings of 200 rows pass."""
    return _passes(*make_circles(200, factor=0.3, noise=0.05, random_state=seed), seed)


def rings_without_target(seed):
    """Two rings of 200 rows with no target pass."""
    return _passes(make_circles(200, factor=0.3, noise=0.05, random_state=seed)[0], None, seed)


def rings_by_components(seed):
    """Two rings of 400 rows pass under principal components."""
    return _passes(*make_circles(400, factor=0.3, noise=0.05, random_state=seed), seed, model="pca")


def moons(seed):
    """Moons of 200 rows with noise 0.2 pass."""
    return _passes(*make_moons(200, noise=0.2, random_state=seed), seed)


def noisy_moons(seed):
    """The population of Noisy moons, 600 rows with noise 0.3, passes."""
    return _passes(*make_moons(600, noise=0.3, random_state=seed), seed)


def moons_without_target(seed):
    """Moons of 200 rows with noise 0.1 and no target pass."""
    return _passes(make_moons(200, noise=0.1, random_state=seed)[0], None, seed)


def curve_under_a_line(seed):
    """The population of Noisy curve passes under a line."""
    return _passes(*_parabola(seed, 0.4), seed)


def saddle_under_a_plane(seed):
    """The product of two features plus noise, 400 rows, passes under a plane."""
    rng = np.random.default_rng(seed)
    x = rng.uniform(-2, 2, (400, 2))
    return _passes(x, x.prod(axis=1) + rng.normal(size=400), seed)


def zeros_and_ones(seed):
    """Gaussian classes of 50 to 2,000 rows with one column of 0 and 1 pass."""
    return _passes(*_with_column(seed, (50, 80, 200, 400, 2000)[seed % 5], [0, 1]), seed)


def ratings(seed):
    """Gaussian classes of 50 to 2,000 rows with one bell-shaped column of five values pass."""
    bell = np.repeat([1, 2, 3, 4, 5], [1, 4, 6, 4, 1])
    return _passes(*_with_column(seed, (50, 80, 200, 400, 2000)[seed % 5], bell), seed)


def few_rows(seed):
    """A checkerboard of 70 to 180 rows whose columns are each Gaussian passes."""
    return _passes(*_bell_checkerboard(seed, (70, 100, 140, 180)[seed % 4]), seed)


# The generated rows: these should always hold.


def survey_with_classes(seed):
    """Counts, amounts, 0 and 1, ratings, logged columns and a rare category stay valid under each model of classes."""
    return _survey_is_valid(seed, ("gaussian", "kmeans", "pca", "support")[seed % 4], has_classes=True)


def survey_with_amounts(seed):
    """The same columns, and a target of counts, stay valid under each model of amounts."""
    return _survey_is_valid(seed, ("linear", "polynomial", "knn", "gaussian")[seed % 4], has_classes=False)


def line_without_walls(seed):
    """At most 4% of the rows generated from Noisy line lie in the outer 1% of its range."""
    x, y = _parabola(seed, 0)
    return bool(np.mean(np.abs(_run(x, y, seed).rows.features[0].values) > 2.97) <= 0.04)


def wide_support_vectors(seed):
    """No row from the support vectors of 60 × 200 noise is a copy."""
    return _makes_no_copy(np.random.default_rng(seed).normal(size=(60, 200)), np.arange(60) % 2, seed, model="support")


def lone_rows(seed):
    """No row is a copy where classes have one row, or fewer rows than centres."""
    x = np.random.default_rng(seed).normal(size=(60, 4))
    y = np.repeat([0, 1, 2, 3], [54, 4, 1, 1])
    return _makes_no_copy(x, y, seed, model=("gaussian", "kmeans", "pca", "support")[seed % 4])
