"""Every score and verdict, on tables whose truth is known.

    python tests/calibration/battery.py [RUNS [WORD]]

It prints a line for each case whose name holds WORD, over seeds 0 to RUNS - 1, and exits with 1 if any misses its
limit. The default is 200 runs. test_calibration.py runs a few of each.
"""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))

from calibration import difference_cases, merge_cases, prototype_cases, regression_cases, tables, verdict_cases

import foldgui as fg

ABOVE_CHANCE = 0.03  # that the mean headline may lie on noise
FALSE_FINDINGS = 0.05
POWER = 0.95


class Figure(NamedTuple):
    """A mean over the runs, and where it must lie."""

    name: str
    low: float = -np.inf
    high: float = np.inf


class Case(NamedTuple):
    name: str
    run: Callable  # from a seed to a value for each figure
    figures: tuple[Figure, ...]
    quick_runs: int = 3

    def values(self, runs):
        """(runs, figures)"""
        return np.array([np.atleast_1d(self.run(seed)) for seed in range(runs)], float)


def tuned(data):
    return fg.SvmSearch().run(data).best.run(data)


ANALYSES = {
    "KNN": lambda data: fg.KnnSweep().run(data),
    "SVM": lambda data: fg.Svm().run(data),
    "LDA": lambda data: fg.Lda().run(data),
    "PLS": lambda data: fg.Pls().run(data),
    "KNN after LDA": lambda data: fg.KnnSweep(fold=2, fold_kind="lda").run(data),
    "SVM after PLS": lambda data: fg.Svm(fold=2, fold_kind="pls").run(data),
    "Compare": lambda data: fg.Compare().run(data),
    "Prototypes": lambda data: fg.Prototypes().run(data),
    "Tune": lambda data: fg.SvmSearch().run(data),
    "Take the best": tuned,
    "Gradient descent": lambda data: fg.GradientSvm().run(data),
    "High dimensions": lambda data: fg.KnnDimensions().run(data),
    "Fold & merge": lambda data: fg.FoldMerge(effort="first").run(data),
    "Consistency": lambda data: fg.Consistency().run(data),
    "Merge": lambda data: fg.Merge().run(data),
}
QUICK = ("KNN", "SVM", "LDA", "PLS")
MODELS = (*QUICK, "Compare")
NOISE = {  # the table, and the analyses that get it
    "40 × 10": (partial(tables.noise, rows=40), ANALYSES),
    "40 × 500": (partial(tables.noise, rows=40, columns=500), [*MODELS, "KNN after LDA", "SVM after PLS"]),
    "100 × 10": (tables.noise, MODELS),
    "400 × 10": (partial(tables.noise, rows=400), QUICK),
    "a class of 20 in 300": (tables.rare_class, MODELS),
    "a numeric target": (tables.numeric_noise, ["KNN", "SVM", "PLS", "Compare", "Merge"]),
    "30 plants × 10 rows": (tables.subjects, ANALYSES),
    "numbered subjects": (partial(tables.subjects, prefix=""), QUICK),
    "loose replicates": (partial(tables.subjects, spread=1), QUICK),
    "15 subjects, numeric target": (partial(tables.subjects, name="Subject", n=15, numeric_target=True), ["KNN"]),
    "every row twice": (tables.twice, [*MODELS, "Fold & merge", "Merge"]),
    "tested on its training file": (tables.tested_on_itself, [*MODELS, "Fold & merge", "Merge"]),
    "sorted, with a counter": (tables.counter, MODELS),
    "sorted yes/no survey": (tables.sorted_survey, QUICK),
    "random walks with dates": (tables.walks, MODELS),
    "generated rows, 60 × 200": (tables.generated, ["KNN", "SVM"]),
    "kept rows of subjects": (tables.kept, ["KNN"]),
    "support vectors": (tables.support_vectors, QUICK),
    "wrong labels left out": (tables.cleaned, MODELS),
    "far rows left out": (partial(tables.cleaned, method="distance", share=10), QUICK),
}


def headline(table, analysis, seed):
    """By how much it is above chance, and whether its interval is wholly above what guessing gets."""
    performance = ANALYSES[analysis](table(seed)).performance
    return performance.value - (0 if performance.metric == "r2" else 0.5), performance.beats_guessing


def area_on_noise(table, analysis, seed):
    auc = fg.Roc(of=analysis).run(table(seed)).auc
    return auc.value - 0.5, auc.low > 0.5


def names_a_useless_column(seed):
    """The share of the four columns without signal that are said to matter."""
    data = tables.signal(seed)
    return len(set(fg.Importance().run(data).mattering) - {data.features[0].name}) / 4


def flags_its_own_kind(columns, seed):
    """The share of new rows from the same population that are called unlike the training rows."""
    data, new = (tables.noise(seed + offset, columns=columns) for offset in (0, 10**6))
    return fg.Predict(model="lda", rows=new).run(data).is_unlike.mean()


def covers(analysis, seed):
    """Whether the interval holds the model's accuracy on 5,000 new rows."""
    result = ANALYSES[analysis](tables.signal(seed))
    new = tables.signal(seed + 10**6, rows=5000)
    accuracy = np.mean(result.predict(new) == new.target.values)
    return result.performance.low <= accuracy <= result.performance.high


def passes_lossy_fold(seed):
    """The fold drops a faint column that carries the signal, which costs about nine points."""
    rng = np.random.default_rng(seed)
    y = np.arange(100) % 2
    x = rng.normal(size=(100, 2)) * [1.3, 1] + y[:, None] * [1.3, 1.25]
    x = np.column_stack([3 * x[:, 0], x[:, 1]])
    return fg.Consistency(components=1, scale="none").run(fg.Dataset.from_arrays(x, y)).consistent is True


def passes_lossless_fold(seed):
    rng = np.random.default_rng(seed)
    y = np.arange(2000) % 2
    x = rng.normal(size=(2000, 4)) + 2 * y[:, None]
    return fg.Consistency(components=1).run(fg.Dataset.from_arrays(x, y)).consistent is True


def confirms_lossy_pick(seed):
    """Whether Fold & merge vouches for a pick that loses more than its two points on 5,000 new rows."""
    result = fg.FoldMerge(effort="first").run(tables.signal(seed, rows=600))
    if not result.is_within_loss:
        return False
    new = tables.signal(seed + 10**6, rows=5000)

    def accuracy(trial):
        model = result.analysis.learner_with(k=1).fit(trial.reduced.training)
        return np.mean(model.predict(trial.space.matrix_of(new)) == new.target.values)

    return accuracy(result.trials[0]) - accuracy(result.smallest()) > 0.02


def finds_signal(analysis, seed):
    return headline(tables.signal, analysis, seed)


def rates(module, names, **limits):
    return [Case(name.replace("_", " "), getattr(module, name), (Figure("rate", **limits),)) for name in names.split()]


def of_outliers(method):
    clean = " ".join(f"{method}_flags_{kind}" for kind in ("normal", "small_counts", "large_counts", "likert"))
    others = f"{method}_flags_skewed {method}_flags_unequal_clusters"
    return [
        *rates(verdict_cases, f"{clean} {others}", high=0.01),
        *rates(verdict_cases, f"{method}_finds_7_sd {method}_finds_scattered", low=0.8),
        *rates(verdict_cases, f"{method}_finds_6_sd"),
    ]


def quick_runs(table, analysis):
    if table is tables.walks:  # one run's score strays by 20 points
        return 40
    return 8 if analysis in QUICK else 3


ON_NOISE = (Figure("above chance", high=ABOVE_CHANCE), Figure("found", high=FALSE_FINDINGS))
# These score on a quarter of the rows, which is too few to find the signal as surely.
ON_A_QUARTER = ("Fold & merge", "Consistency", "Merge")
# An exact test has 5% by design, and the rate of 200 runs lies within two standard errors of that.
ANY_DISCOVERY = (Figure("rate", high=FALSE_FINDINGS + 0.03),)
CASES = [
    *(
        Case(f"noise, {kind}: {name}", partial(headline, table, name), ON_NOISE, quick_runs(table, name))
        for kind, (table, names) in NOISE.items()
        for name in names
    ),
    *(
        Case(
            f"signal: {name}",
            partial(finds_signal, name),
            (Figure("above chance", low=0.15), Figure("found", low=0 if name in ON_A_QUARTER else POWER)),
        )
        for name in ANALYSES
    ),
    *(Case(f"coverage: {name}", partial(covers, name), (Figure("rate", low=0.93),)) for name in MODELS),
    *(
        Case(f"ROC-AUC on noise, {kind}: {analysis.name}", partial(area_on_noise, NOISE[kind][0], analysis), ON_NOISE)
        for kind in ("40 × 10", "40 × 500", "a class of 20 in 300", "30 plants × 10 rows")
        for analysis in (fg.Compare(), fg.KnnSweep())
    ),
    Case("importance names a useless column", names_a_useless_column, (Figure("rate", high=FALSE_FINDINGS),)),
    *(
        Case(f"new rows flagged, {n} columns", partial(flags_its_own_kind, n), (Figure("rate", high=0.01),))
        for n in (2, 10, 200)
    ),
    *(
        Case(name.replace("_", " "), getattr(regression_cases, name), ON_NOISE)
        for name in ("svr_on_noise", "svr_on_wide_noise_after_pls", "tune_on_noise", "best_cell_on_noise")
    ),
    Case("svr finds signal", regression_cases.svr_finds_signal, (Figure("R²", low=0.4), Figure("found", low=POWER))),
    *rates(regression_cases, "svr_interval_covers tune_interval_covers", low=0.9),
    Case("prototypes, picture of noise", prototype_cases.picture_of_wide_noise, ON_NOISE[:1]),
    Case("prototypes, flattened picture of noise", prototype_cases.flattened_picture_of_wide_noise, ON_NOISE[:1]),
    Case("consistency passes a lossy fold", passes_lossy_fold, (Figure("rate", high=FALSE_FINDINGS),)),
    Case("consistency passes a lossless fold", passes_lossless_fold, (Figure("rate", low=POWER),)),
    Case("fold & merge confirms a lossy pick", confirms_lossy_pick, (Figure("rate", high=FALSE_FINDINGS),)),
    *(
        Case(f"differences, noise: {name}", partial(difference_cases.on_noise, name), ANY_DISCOVERY, 8)
        for name in difference_cases.NOISE
    ),
    *(
        Case(f"differences, small groups: {name}", partial(difference_cases.on_noise, name), (Figure("rate"),))
        for name in difference_cases.SMALL_GROUPS
    ),
    Case("differences, clusters of noise", difference_cases.in_clusters_of_noise, ANY_DISCOVERY),
    Case("differences, signal", difference_cases.on_signal, (Figure("rate", low=POWER),)),
    *of_outliers("distance"),
    *of_outliers("lof"),
    *rates(verdict_cases, "lof_finds_scattered_in_few_columns"),
    *rates(
        verdict_cases,
        "one_cloud_normal one_cloud_elongated one_cloud_correlated one_cloud_uniform one_cloud_likert one_cloud_skewed "
        "one_cloud_small_counts one_cloud_uniform_column blobs_are_counted no_component_normal no_component_unscaled "
        "no_component_skewed no_component_skewed_unscaled no_component_counts no_component_large "
        "no_component_large_skewed no_component_categories components_are_counted weak_component_large",
        low=POWER,
    ),
    *rates(
        merge_cases,
        "gaussian_classes small_gaussian_classes wide_gaussian_classes large_gaussian_classes rounded_gaussian_classes "
        "gaussian_without_target two_blobs noisy_line noisy_curve plane_of_mixed_features survey_with_classes "
        "survey_with_amounts line_without_walls wide_support_vectors lone_rows",
        low=POWER,
    ),
    *rates(
        merge_cases,
        "checkerboard bell_checkerboard checkerboard_among_noise checkerboard_without_target xor parity rings "
        "rings_without_target rings_by_components moons noisy_moons moons_without_target curve_under_a_line "
        "saddle_under_a_plane zeros_and_ones ratings few_rows",
        high=FALSE_FINDINGS,
    ),
]


def main(runs=200, word=""):
    n_missed = 0
    for case in CASES:
        if word in case.name:
            means = case.values(int(runs)).mean(axis=0)
            is_met = all(figure.low <= mean <= figure.high for figure, mean in zip(case.figures, means))
            n_missed += not is_met
            figures = ", ".join(f"{figure.name} {mean:.2%}" for figure, mean in zip(case.figures, means))
            print(f"{case.name}: {figures}{'' if is_met else '  MISSED'}", flush=True)
    return int(n_missed > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
