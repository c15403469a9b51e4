"""The automatic thresholds for outlier scores.

The constants are fitted to simulated normal, count and Likert tables of 30 to 5,000 rows and 1 to 50 columns: as low
as they can be while about 1% at most of any kind's rows are flagged. `tests/calibration` holds the cases.
"""

from dataclasses import dataclass

import numpy as np

LEAST_ROWS = 20  # with fewer, the top tenth of the scores is one row, which may be the outlier

TOP = 0.9  # the highest quantile that is still ordinary when 5% of the rows are not
SMALL_SAMPLE = 10  # rows; the quantiles of few scores are unsure, so the reach is 1 + this / rows times as long
GRAINS = 1.5  # added to the fence at right angles, as one more column would be
LEAST_QUANTILE = 0.2  # in grains; a quantile of 0, among copies, says only that it is less than a step
FEW = 0.005  # the share of rows that may be flagged narrowly: half of what false alarms may cost
ROUNDING = 1e-9  # so that rounding alone flags no row


@dataclass(frozen=True)
class Fence:
    """Extrapolates from the median of the logged scores through their top decile; that stretch is the spread."""

    reach: float  # beyond the decile, in spreads
    growth: float  # of the reach with the spread: in few dimensions, scores both spread more and have a longer tail
    widest_spread: float  # about that of one normal column; a wider one comes from copies or unequal clusters
    clear: float = 1  # more than a few rows are flagged only this many times as far above the median as the fence

    def over(self, scores: np.ndarray, grain: float) -> float:
        """The threshold for `scores` (rows,). `grain` is the score that coarse columns alone may give a row."""
        median, decile = np.maximum(np.quantile(scores, [0.5, TOP]), LEAST_QUANTILE * grain)
        if decile <= 0:
            return 0.0
        spread = -np.log(max(median / decile, np.exp(-self.widest_spread)))
        reach = (self.reach + self.growth * spread) * (1 + SMALL_SAMPLE / len(scores))
        fence = np.hypot(decile * np.exp(reach * spread), GRAINS * grain)
        beside_few = np.sort(scores)[-1 - max(int(FEW * len(scores)), 1)]
        return float(np.clip(beside_few, fence, fence + (self.clear - 1) * (fence - median))) * (1 + ROUNDING)


# In many normal columns the logged distances are about normal, and a reach of 1.2 is 2.8 standard deviations.
DISTANCE_FENCE = Fence(reach=1.2, growth=0.5, widest_spread=1.3)
# A chance knot of rows raises the factors of all around it, so the tail is longer than the quantiles show.
LOF_FENCE = Fence(reach=1.3, growth=1.6, widest_spread=0.45, clear=1.6)
