"""The generator chain in which each order is fitted to what the one before generated: model collapse."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from foldgui.analyses.analysis import Simulation
from foldgui.analyses.result import Result, Table
from foldgui.analyses.settings import runs_setting
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress
from foldgui.base.settings import seed_setting, setting
from foldgui.base.text import mark, tr
from foldgui.base.threads import checkpoint, in_parallel
from foldgui.methods.estimates import Interval
from foldgui.methods.metrics import Z

BLOCK_CELLS = 2**20  # of the runs that are simulated at once
MOST_BLOCK_RUNS = 2500


@dataclass(frozen=True, kw_only=True)
class RefitChain(Simulation["RefitResult"]):
    """The population is known. Each fit depends on its rows through a few sums, so just those are drawn."""

    name = family = "refit-chain"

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
    runs: int = runs_setting(2000, least=2)
    seed: int = seed_setting()

    def compute(self, data: object, progress: Progress) -> "RefitResult":
        """Partial results cover the runs so far."""
        if self.model == "regression" and self.rows < self.columns + 2:
            raise Problem("too_few_rows", "Least squares needs at least two rows more than columns.")
        simulate = self._regression if self.model == "regression" else self._normal
        block_runs = int(np.clip(BLOCK_CELLS // (self.orders + self.columns**2), 1, MOST_BLOCK_RUNS))

        def run_block(number: int) -> _Fits:
            n_runs = min(block_runs, self.runs - number * block_runs)
            return simulate(n_runs, np.random.default_rng([self.seed, number]))

        errors = variances = Moments(0, np.zeros(self.orders), np.zeros(self.orders))
        for fits in in_parallel(run_block, range(-(-self.runs // block_runs)), progress):
            errors = errors.plus(fits.errors)
            variances = variances.plus(fits.variances) if fits.variances else variances
            result = RefitResult(
                analysis=self, notes=(), of_errors=errors, of_variances=variances if variances.n_runs else None
            )
            progress(errors.n_runs / self.runs, result)
        return result

    @property
    def _n_real(self) -> int:
        return round(self.real_share * self.rows) if self.mode == "mix" else 0

    def _regression(self, n_runs: int, rng: np.random.Generator) -> "_Fits":
        """The errors are the excess test errors ‖w - w*‖²."""
        real = _triangles(n_runs, self._n_real, self.columns, rng)
        generated = _triangles(n_runs, self.rows - self._n_real, self.columns, rng)
        generated_products = generated @ generated.transpose(0, 2, 1)
        inverse = np.linalg.inv(real @ real.transpose(0, 2, 1) + generated_products)
        # What a fit takes over from the last, and from fresh noise: each (columns, columns, runs).
        of_last = np.moveaxis(inverse @ generated_products, 0, -1).copy()
        of_noise = np.moveaxis(inverse @ generated, 0, -1).copy()
        of_real_rows = np.einsum("rij,rj->ir", inverse @ real, rng.standard_normal((n_runs, self.columns)))
        error = np.zeros((self.columns, n_runs))
        errors = np.empty((self.orders, n_runs))
        for order in range(self.orders):
            checkpoint()
            step = np.einsum("ijr,jr->ir", of_noise, rng.standard_normal((self.columns, n_runs)))
            if self.mode == "mix":
                error = of_real_rows + np.einsum("ijr,jr->ir", of_last, error) + step
            else:
                error += step / (order + 1 if self.mode == "accumulate" else 1)
            errors[order] = np.einsum("ir,ir->r", error, error)
        return _Fits(Moments.of(errors * self.noise_spread**2), None)

    def _normal(self, n_runs: int, rng: np.random.Generator) -> "_Fits":
        """The errors are the squared errors of the fitted mean."""

        def drawn(n_rows: int, mean: np.ndarray, variance: np.ndarray) -> _Rows:
            chi_squares = rng.chisquare(n_rows - 1, n_runs) if n_rows > 1 else np.zeros(n_runs)
            sample_mean = mean + np.sqrt(variance / max(n_rows, 1)) * rng.standard_normal(n_runs)
            return _Rows(n_rows, sample_mean, variance * chi_squares)

        mean = np.zeros(n_runs)
        variance = np.ones(n_runs)
        kept = drawn(self._n_real, mean, variance)
        errors = np.empty((self.orders, n_runs))
        variances = np.empty((self.orders, n_runs))
        for order in range(self.orders):
            pooled = kept.pooled(drawn(self.rows - self._n_real, mean, variance))
            mean = pooled.mean
            variance = pooled.squares / pooled.n_rows
            if self.mode == "accumulate":
                kept = pooled
            errors[order] = mean**2
            variances[order] = variance
        return _Fits(Moments.of(errors * self.noise_spread**2), Moments.of(variances * self.noise_spread**2))


class _Rows(NamedTuple):
    """All that a normal's fit needs of some rows. Arrays are (runs,)."""

    n_rows: int
    mean: np.ndarray
    squares: np.ndarray  # summed about that mean

    def pooled(self, other: "_Rows") -> "_Rows":
        n_rows = self.n_rows + other.n_rows
        mean = (self.n_rows * self.mean + other.n_rows * other.mean) / n_rows
        between = self.n_rows * other.n_rows / n_rows * (self.mean - other.mean) ** 2
        return _Rows(n_rows, mean, self.squares + other.squares + between)


class Moments(NamedTuple):
    """Of one quantity over some runs. Arrays are (orders,)."""

    n_runs: int
    sums: np.ndarray
    squares: np.ndarray

    @staticmethod
    def of(values: np.ndarray) -> "Moments":
        """From (orders, runs)."""
        return Moments(values.shape[1], values.sum(axis=1), (values**2).sum(axis=1))

    def plus(self, other: "Moments") -> "Moments":
        return Moments(self.n_runs + other.n_runs, self.sums + other.sums, self.squares + other.squares)

    @property
    def means(self) -> np.ndarray:
        return self.sums / self.n_runs

    @property
    def standard_errors(self) -> np.ndarray:
        return np.sqrt(np.maximum(self.squares / self.n_runs - self.means**2, 0) / max(self.n_runs - 1, 1))

    @property
    def interval(self) -> Interval:
        return Interval(self.means - Z * self.standard_errors, self.means + Z * self.standard_errors)


class _Fits(NamedTuple):
    errors: Moments
    variances: Moments | None


def _triangles(n_runs: int, n_rows: int, n_columns: int, rng: np.random.Generator) -> np.ndarray:
    """Lower triangles L, (runs, columns, columns), for which LLᵀ is distributed as XᵀX of standard-normal rows.

    That is Bartlett's decomposition.
    """
    triangles = np.tril(rng.standard_normal((n_runs, n_columns, n_columns)), -1)
    diagonal = np.arange(min(n_rows, n_columns))
    triangles[:, diagonal, diagonal] = np.sqrt(rng.chisquare(n_rows - diagonal, (n_runs, len(diagonal))))
    triangles[:, :, len(diagonal) :] = 0
    return triangles


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class RefitResult(Result):
    """Arrays are indexed by the number of fits - 1. The first fit is to real rows."""

    analysis: RefitChain
    of_errors: Moments
    of_variances: Moments | None

    @property
    def errors(self) -> np.ndarray:
        """The mean excess test error; for the normal, the mean squared error of its mean."""
        return self.of_errors.means

    @property
    def variances(self) -> np.ndarray | None:
        """The normal's mean fitted variance."""
        return self.of_variances.means if self.of_variances else None

    def expected(self) -> np.ndarray | None:
        """The closed form of the error (least squares) or of the variance (the normal), where there is one."""
        chain = self.analysis
        fits = np.arange(1, chain.orders + 1)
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
