"""The generator chain in which each order is fitted to what the one before generated: model collapse."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from foldgui.analyses.result import Result, Table
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent
from foldgui.base.settings import Settings, seed_setting, setting
from foldgui.base.text import mark, tr
from foldgui.base.threads import checkpoint, in_parallel
from foldgui.data.dataset import Dataset


@dataclass(frozen=True, kw_only=True)
class RefitChain(Settings):
    """The population is known. Each fit depends on its rows through a few sums, so just those are drawn."""

    model: str = setting(
        "regression",
        mark("Model"),
        mark("Least squares relabels the same rows with its fit plus noise. The normal draws fresh rows."),
        choices={"regression": mark("Least squares"), "normal": mark("A normal")},
    )
    mode: str = setting(
        "replace",
        mark("Each order"),
        mark("What the next fit is given."),
        choices={
            "replace": mark("Replaces the last"),
            "accumulate": mark("Accumulates"),
            "mix": mark("Mixes in real rows"),
        },
    )
    real_share: float = setting(
        0.2,
        mark("Share of real rows"),
        mark("These keep their real values at every order."),
        low=0,
        high=1,
        slider=(0, 1),
        when=lambda self: self.mode == "mix",
    )
    orders: int = setting(10, mark("Orders"), mark("How long the chain is."), low=1, high=10**4, slider=(1, 200))
    rows: int = setting(
        60, mark("Rows"), mark("The size of the sample."), low=2, high=10**5, slider=(10, 1000), log=True
    )
    columns: int = setting(
        5,
        mark("Columns"),
        mark("Standard-normal features."),
        low=1,
        high=50,
        when=lambda self: self.model == "regression",
    )
    noise_spread: float = setting(
        1.0, mark("Noise spread"), mark("The population's σ."), low=1e-6, high=1e3, slider=(0.01, 3)
    )
    runs: int = setting(
        2000,
        mark("Runs"),
        mark("How often it is simulated."),
        low=2,
        high=10**8,
        slider=(10, 10**5),
        log=True,
    )
    seed: int = seed_setting()

    def run(self, data: Dataset | None = None, progress: Progress = silent) -> "RefitResult":
        """`data` is not used. Partial results cover the runs so far."""
        if self.model == "regression" and self.rows < self.columns + 2:
            raise Problem("too_few_rows", "Least squares needs at least two rows more than columns.")
        simulate = self._regression if self.model == "regression" else self._normal
        size = int(np.clip(2**20 // (self.orders + self.columns**2), 1, 2500))

        def work(block: int) -> tuple[int, np.ndarray]:
            runs = min(size, self.runs - block * size)
            values = simulate(runs, np.random.default_rng([self.seed, block]))
            return runs, np.array([values.sum(axis=-1), (values**2).sum(axis=-1)])

        result = RefitResult((), self, 0, np.zeros((2, 1, 1)))
        for runs, totals in in_parallel(work, range(-(-self.runs // size)), progress):
            result = RefitResult((), self, result.runs + runs, result.totals + totals)
            progress(result.runs / self.runs, result)
        return result

    @property
    def _real(self) -> int:
        return round(self.real_share * self.rows) if self.mode == "mix" else 0

    def _regression(self, runs: int, rng: np.random.Generator) -> np.ndarray:
        """The excess test error ‖w - w*‖², as (1, orders, runs)."""
        real, made = (_triangles(runs, rows, self.columns, rng) for rows in (self._real, self.rows - self._real))
        made_products = made @ made.transpose(0, 2, 1)
        inverse = np.linalg.inv(real @ real.transpose(0, 2, 1) + made_products)
        carried, noisy = (np.moveaxis(inverse @ part, 0, -1).copy() for part in (made_products, made))
        anchor = np.einsum("rij,rj->ir", inverse @ real, rng.standard_normal((runs, self.columns)))
        error, errors = np.zeros((self.columns, runs)), np.empty((1, self.orders, runs))
        for order in range(self.orders):
            checkpoint()
            step = np.einsum("ijr,jr->ir", noisy, rng.standard_normal((self.columns, runs)))
            if self.mode == "mix":
                error = anchor + np.einsum("ijr,jr->ir", carried, error) + step
            else:
                error += step / (order + 1 if self.mode == "accumulate" else 1)
            errors[0, order] = np.einsum("ir,ir->r", error, error)
        return errors * self.noise_spread**2

    def _normal(self, runs: int, rng: np.random.Generator) -> np.ndarray:
        """The squared error of the fitted mean, and the fitted variance, as (2, orders, runs)."""

        def drawn(rows: int, mean: Any, variance: Any) -> tuple[int, np.ndarray, np.ndarray]:
            spread = rng.chisquare(rows - 1, runs) if rows > 1 else np.zeros(runs)
            return rows, mean + np.sqrt(variance / max(rows, 1)) * rng.standard_normal(runs), variance * spread

        kept, mean, variance = drawn(self._real, 0.0, 1.0), np.zeros(runs), np.ones(runs)
        values = np.empty((2, self.orders, runs))
        for order in range(self.orders):
            (n, old_mean, old_squares), (m, new_mean, new_squares) = kept, drawn(self.rows - self._real, mean, variance)
            mean = (n * old_mean + m * new_mean) / (n + m)
            squares = old_squares + new_squares + n * m / (n + m) * (old_mean - new_mean) ** 2
            variance = squares / (n + m)
            kept = (n + m, mean, squares) if self.mode == "accumulate" else kept
            values[:, order] = mean**2, variance
        return values * self.noise_spread**2


def _triangles(runs: int, rows: int, columns: int, rng: np.random.Generator) -> np.ndarray:
    """Lower triangles L for which LLᵀ is distributed as XᵀX of so many standard-normal rows (Bartlett)."""
    triangles = np.tril(rng.standard_normal((runs, columns, columns)), -1)
    places = np.arange(min(rows, columns))
    triangles[:, places, places] = np.sqrt(rng.chisquare(rows - places, (runs, len(places))))
    triangles[:, :, len(places) :] = 0
    return triangles


@dataclass(frozen=True, eq=False, repr=False)
class RefitResult(Result):
    """Arrays are indexed by the number of fits - 1. The first fit is to real rows."""

    analysis: RefitChain
    runs: int
    totals: np.ndarray  # (sums or sums of squares, error or variance, orders)

    @property
    def errors(self) -> np.ndarray:
        """The mean excess test error; for the normal, the mean squared error of its mean."""
        return self.totals[0, 0] / self.runs

    @property
    def variances(self) -> np.ndarray | None:
        """The normal's mean fitted variance."""
        return self.totals[0, 1] / self.runs if self.analysis.model == "normal" else None

    @property
    def standard_errors(self) -> np.ndarray:
        """Of `errors` and, below, of `variances`."""
        mean, square = self.totals / self.runs
        return np.sqrt(np.maximum(square - mean**2, 0) / max(self.runs - 1, 1))

    def expected(self) -> np.ndarray | None:
        """The closed form of the error (least squares) or of the variance (the normal), where there is one."""
        chain, fits = self.analysis, np.arange(1, self.analysis.orders + 1)
        if chain.model == "normal":
            return chain.noise_spread**2 * (1 - 1 / chain.rows) ** fits if chain.mode == "replace" else None
        unit = chain.noise_spread**2 * chain.columns / (chain.rows - chain.columns - 1)
        return {"replace": unit * fits, "accumulate": unit * np.cumsum(1 / fits**2)}.get(chain.mode)

    def finding(self) -> str:
        values = self.errors if self.variances is None else self.variances
        numbers = {"n": len(values), "first": values[0], "last": values[-1]}
        if self.variances is None:
            text = tr("Over {n} {n:fit|fits} the excess test error goes from {first:.3g} to {last:.3g}.", **numbers)
        else:
            text = tr("Over {n} {n:fit|fits} the fitted variance goes from {first:.3g} to {last:.3g}.", **numbers)
        if (expected := self.expected()) is None:
            return f"{text} {tr('No closed form applies here.')}"
        return f"{text} {tr('Theory gives {value:.3g}.', value=expected[-1])}"

    def summary(self) -> dict[str, Any]:
        return {
            "final_error": float(self.errors[-1]),
            "final_variance": None if self.variances is None else float(self.variances[-1]),
            "errors": self.errors.tolist(),
        }

    def tables(self) -> dict[str, Table]:
        named = [(tr("Error"), self.errors), (tr("Variance"), self.variances), (tr("Theory"), self.expected())]
        present: Table = [(name, values) for name, values in named if values is not None]
        return {"orders": [(tr("Order"), np.arange(self.analysis.orders) + 1), *present]}
