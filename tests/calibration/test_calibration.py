"""A few runs of each case of the battery. They catch a leak or a broken verdict; the rates need the long run."""

import numpy as np
import pytest
from calibration.battery import CASES

ONE_RUN = 0.3  # how far one run of a score may stray; the mean of n, by this over √n


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_a_few_runs_keep_to_the_limits(case):
    means = case.values(case.quick_runs).mean(axis=0)
    for figure, mean in zip(case.figures, means):
        if figure.name == "above chance":
            slack = ONE_RUN / np.sqrt(case.quick_runs)
        else:  # a small share of rows, or a rate of which one run may miss
            slack = figure.high if figure.high < 0.02 else 1 / case.quick_runs
        assert figure.low - slack <= mean <= figure.high + slack, figure.name
