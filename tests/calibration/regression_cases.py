"""Support vector regression on tables whose truth is known.

Each case takes a seed, which also draws the target's unit, and gives an R² or whether a verdict was made.
"""

import numpy as np

import foldgui as fg


def _in_some_unit(x, y, seed):
    unit = 10 ** np.random.default_rng([seed, 1]).uniform(-6, 6)
    return fg.Dataset.from_arrays(x, (y + 5) * unit)


def noise(seed, rows=100, columns=10):
    rng = np.random.default_rng(seed)
    return _in_some_unit(rng.normal(size=(rows, columns)), rng.normal(size=rows), seed)


def signal(seed, rows=150, draw=0):
    """A bent surface over two of four columns; the best R² is about 0.7. Another `draw` gives new rows."""
    rng = np.random.default_rng([seed, 2, draw])
    x = rng.normal(size=(rows, 4))
    return _in_some_unit(x, np.sin(1.5 * x[:, 0]) + 0.6 * x[:, 1] + rng.normal(0, 0.6, rows), seed)


def _verdict(result):
    """R², and whether its interval is wholly above what guessing gets."""
    return result.performance.value, result.performance.beats_guessing


def _covers(result, seed):
    """Whether the interval holds the model's R² on 5,000 new rows."""
    new = signal(seed, rows=5000, draw=1)
    truth = new.target.values
    r2 = 1 - np.mean((result.predict(new) - truth) ** 2) / truth.var()
    return result.performance.low <= r2 <= result.performance.high


def svr_on_noise(seed):
    return _verdict(fg.Svm().run(noise(seed)))


def svr_on_wide_noise_after_pls(seed):
    return _verdict(fg.Svm(fold=2, fold_kind="pls").run(noise(seed, rows=40, columns=500)))


def tune_on_noise(seed):
    return _verdict(fg.SvmSearch().run(noise(seed, rows=40)))


def best_cell_on_noise(seed):
    data = noise(seed, rows=40)
    search = fg.SvmSearch().run(data)
    return _verdict(search.best.run(data))


def svr_finds_signal(seed):
    return _verdict(fg.Svm().run(signal(seed)))


def svr_interval_covers(seed):
    return _covers(fg.Svm().run(signal(seed)), seed)


def tune_interval_covers(seed):
    return _covers(fg.SvmSearch().run(signal(seed, rows=80)), seed)
