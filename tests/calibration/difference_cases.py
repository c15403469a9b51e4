"""Whether any column gets q < 0.05. On noise the groups are drawn by lot, and that is a false finding."""

import numpy as np
from calibration import tables

import foldgui as fg

COLUMNS = 50


def finds(data, **settings):
    return bool(fg.Differences(**settings).run(data).n_different)


def drawn(seed, sizes, draw, spreads=None):
    y = np.repeat(np.arange(len(sizes)), sizes)
    x = draw(np.random.default_rng(seed), size=(len(y), COLUMNS)).astype(float)
    return fg.Dataset.from_arrays(x if spreads is None else x * np.array(spreads)[y, None], y)


def words(seed, sizes, chances):
    y = np.repeat(list("abcde")[: len(sizes)], sizes)
    levels = np.random.default_rng(seed).choice(list("pqrstuvw")[: len(chances)], (20, len(y)), p=chances)
    return tables.as_file({f"answer{i}": one for i, one in enumerate(levels)} | {"class": y}, target="class")


NORMAL = np.random.Generator.normal
LOGNORMAL = np.random.Generator.lognormal
EXPONENTIAL = np.random.Generator.exponential
RARE_LEVELS = [0.6, 0.25, 0.05, 0.03, 0.03, 0.02, 0.01, 0.01]


def counts(rng, size):
    return rng.poisson(0.3, size)


def with_gaps(rng, size):
    return np.where(rng.random(size) < 0.4, np.nan, rng.normal(size=size))


def pairs(seed):
    rng = np.random.default_rng(seed)
    subject = np.repeat(np.arange(15), 2)
    x = 3 * rng.normal(size=(15, 20))[subject] + rng.normal(size=(30, 20))
    columns = {"Patient": [f"P{n}" for n in subject], "m": x, "class": ["before", "after"] * 15}
    return tables.as_file(columns).with_grouping("column", "Patient")


NOISE = {  # from a seed to a table
    "plain": lambda seed: drawn(seed, (20, 20), NORMAL),
    "3 and 3": lambda seed: drawn(seed, (3, 3), NORMAL),
    "5 and 30": lambda seed: drawn(seed, (5, 30), NORMAL),
    "20 and 100": lambda seed: drawn(seed, (20, 100), NORMAL),
    "four groups": lambda seed: drawn(seed, (20, 20, 20, 20), NORMAL),
    "unequal variances and sizes": lambda seed: drawn(seed, (10, 60), NORMAL, (4, 1)),
    "the large group varies more": lambda seed: drawn(seed, (10, 60), NORMAL, (1, 4)),
    "three unequal groups": lambda seed: drawn(seed, (20, 40, 80), NORMAL, (3, 2, 1)),
    "skewed": lambda seed: drawn(seed, (20, 20), LOGNORMAL),
    "skewed, unequal sizes": lambda seed: drawn(seed, (10, 60), LOGNORMAL),
    "mildly skewed, unequal sizes": lambda seed: drawn(seed, (15, 45), EXPONENTIAL),
    "skewed, four groups": lambda seed: drawn(seed, (15, 15, 15, 15), LOGNORMAL),
    "mostly zeros": lambda seed: drawn(seed, (8, 80), counts),
    "many gaps": lambda seed: drawn(seed, (20, 30), with_gaps),
    "replicates": tables.subjects,
    "every row twice": tables.twice,
    "pairs": pairs,
    "random walks with dates": tables.walks,
    "categories": lambda seed: words(seed, (60, 60), [0.5, 0.3, 0.2]),
    "sparse categories": lambda seed: words(seed, (6, 20, 60), RARE_LEVELS),
}
SMALL_GROUPS = {  # in which Welch's tests are known to find too much; the result has a note that says so
    "12, 25 and 60": lambda seed: drawn(seed, (12, 25, 60), NORMAL, (3, 2, 1)),
    "5 and 30, the 5 vary more": lambda seed: drawn(seed, (5, 30), NORMAL, (3, 1)),
    "10 and 60": lambda seed: drawn(seed, (10, 60), NORMAL),
    "four of 10": lambda seed: drawn(seed, (10, 10, 10, 10), NORMAL),
}


def on_noise(name, seed):
    return finds((NOISE | SMALL_GROUPS)[name](seed))


def in_clusters_of_noise(seed):
    return finds(tables.noise(seed), by="clusters:kmeans")


def on_signal(seed):
    return finds(tables.signal(seed, rows=60))
