"""Tables whose truth is known, each from a seed. In all but the signals, the target is drawn by lot."""

import numpy as np
from scipy.signal import lfilter

import foldgui as fg


def as_file(columns, **options):
    """Read as a CSV file would be. `columns` maps names to values; a matrix becomes name1, name2 ..."""
    flat = {}
    for name, values in columns.items():
        values = np.asarray(values)
        flat |= (
            {f"{name}{i}": one for i, one in enumerate(values.T.round(5), 1)} if values.ndim == 2 else {name: values}
        )
    lines = [",".join(flat), *(",".join(map(str, row)) for row in zip(*flat.values()))]
    return fg.load("\n".join(lines).encode(), **options)


def coins(rng, n):
    return rng.choice(["heads", "tails"], n)


def noise(seed, rows=100, columns=10):
    rng = np.random.default_rng(seed)
    return fg.Dataset.from_arrays(rng.normal(size=(rows, columns)), coins(rng, rows))


def rare_class(seed):
    rng = np.random.default_rng(seed)
    return fg.Dataset.from_arrays(rng.normal(size=(300, 5)), rng.permutation(300) < 20)


def numeric_noise(seed):
    rng = np.random.default_rng(seed)
    return fg.Dataset.from_arrays(rng.normal(size=(100, 10)), rng.normal(size=100))


def subjects(seed, name="Plant", prefix="P", n=30, numeric_target=False, spread=0.1):
    """Ten near-equal rows of each. Numbered subjects are sorted by class, as people number them."""
    rng = np.random.default_rng(seed)
    subject = np.repeat(np.arange(n), 10)
    x = rng.normal(size=(n, 8))[subject] + rng.normal(0, spread, (10 * n, 8))
    columns = {name: [f"{prefix}{number + 1}" for number in subject], "m": x}
    if numeric_target:
        outcome = rng.normal(size=n)[subject] + rng.normal(0, 0.05, 10 * n)
        return as_file(columns | {"yield": outcome.round(4)}, target="yield")
    return as_file(columns | {"class": np.sort(coins(rng, n))[subject]})


def speakers(name="Speaker", prefix="s"):
    """Each of 15 says each of 6 vowels 5 times, in a voice of their own."""
    rng = np.random.default_rng(0)
    speaker, vowel = np.divmod(np.repeat(np.arange(90), 5), 6)
    x = rng.normal(size=(90, 6)).repeat(5, axis=0) + rng.normal(size=(6, 6))[vowel] + rng.normal(0, 0.1, (450, 6))
    return as_file({name: [f"{prefix}{n}" for n in speaker], "f": x, "class": [f"v{n}" for n in vowel]})


def twice(seed):
    rng = np.random.default_rng(seed)
    order = rng.permutation(200) % 100
    return fg.Dataset.from_arrays(rng.normal(size=(100, 10))[order], coins(rng, 100)[order])


def tested_on_itself(seed):
    return noise(seed).with_test(noise(seed))


def counter(seed):
    """It is called X, is not first, starts at 11 and skips a number."""
    rng = np.random.default_rng(seed)
    numbers = np.delete(np.arange(11, 112), rng.integers(1, 99))
    return as_file({"m": rng.normal(size=(100, 3)), "X": numbers, "class": np.sort(coins(rng, 100))})


def walks(seed, dates=None, is_real=False):
    rng = np.random.default_rng(seed)
    steps = rng.normal(size=(400, 6)).cumsum(axis=0)
    days = np.datetime64("2020-01-01") + np.arange(400)
    if is_real:  # the target follows a feature, which swings about its mean
        steps = lfilter([1], [1, -0.95], rng.normal(size=(400, 6)), axis=0)
        steps[:, 0] = steps[:, 1]
    rise = np.where(steps[:, 0] > np.median(steps[:, 0]), "high", "low")
    return as_file({"day": days if dates is None else dates, "m": steps[:, 1:], "class": rise})


def sorted_survey(seed):
    rng = np.random.default_rng(seed)
    return fg.Dataset.from_arrays(rng.integers(0, 2, (200, 2)), np.sort(coins(rng, 200)))


def generated(seed):
    return fg.Merge(seed=seed).run(noise(seed, 60, 200)).generated()


def kept(seed):
    """What one trial of Fold & merge kept of the subjects."""
    trials = fg.FoldMerge(seed=seed, effort="first").run(subjects(seed)).trials
    return trials[seed % len(trials)].dataset()


def support_vectors(seed):
    return fg.SupportOnly(seed=seed).run(noise(seed)).dataset()


def cleaned(seed, method="label", share=None):
    """After the button of the Outliers panel."""
    return fg.Outliers(method=method, share=share).run(noise(seed, 200, 5)).cleaned()


def signal(seed, rows=200):
    """Two normals 1.5 apart; the best possible accuracy is 77.3%."""
    rng = np.random.default_rng(seed)
    y = np.arange(rows) % 2
    x = rng.normal(size=(rows, 5))
    x[:, 0] += 1.5 * y
    return fg.Dataset.from_arrays(x, y)
