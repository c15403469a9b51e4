"""Steps that prepare the numbers of each row before any analysis: normalising, logarithms, smoothing, derivatives."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from foldgui.base.problem import Problem
from foldgui.base.registry import Named, Registry
from foldgui.base.settings import Settings, setting, specs
from foldgui.base.text import listing, mark, tr

Prepare = Callable[[np.ndarray], np.ndarray]  # from (rows, columns) of float64 to the same shape

MOST_STEPS = 12  # more than any recipe has, and as many as the window can list


@dataclass(frozen=True, kw_only=True)
class Preparation(Settings, Named, ABC):
    @abstractmethod
    def fitted(self, x: np.ndarray) -> Prepare:
        """`x` (rows, columns) holds the training rows, after the earlier steps."""

    @property
    def label(self) -> str:
        """In a few words."""
        return tr(self.title)

    def described_for_scripts(self) -> str | tuple[str, dict[str, Any]]:
        return (self.name, self.changed()) if self.changed() else self.name


PREPARATIONS = Registry[Preparation]()


def _divided(x: np.ndarray, divisors: np.ndarray) -> np.ndarray:
    """A row whose divisor is 0, such as a blank, stays as it is."""
    return x / np.where(divisors != 0, divisors, 1)[:, None]


@PREPARATIONS.add
@dataclass(frozen=True, kw_only=True)
class BySum(Preparation):
    name = "sum"
    title = mark("Divide by the row's sum")

    def fitted(self, x: np.ndarray) -> Prepare:
        return lambda rows: _divided(rows, rows.sum(axis=1))


@PREPARATIONS.add
@dataclass(frozen=True, kw_only=True)
class ByMedian(Preparation):
    name = "median"
    title = mark("Divide by the row's median")

    def fitted(self, x: np.ndarray) -> Prepare:
        if np.any((np.median(x, axis=1) == 0) & x.any(axis=1)):
            raise Problem(
                "zero_median", "Some rows are more than half zeros, so their median is 0. Use the sum or PQN."
            )
        return lambda rows: _divided(rows, np.median(rows, axis=1))


@PREPARATIONS.add
@dataclass(frozen=True, kw_only=True)
class ByQuotient(Preparation):
    """Each row over its median ratio to the median training row, leaving zeros out. Dieterle et al., 2006."""

    name = "pqn"
    title = mark("Probabilistic quotient (PQN)")

    def fitted(self, x: np.ndarray) -> Prepare:
        reference = np.median(x, axis=0)
        is_usable = reference != 0

        def prepare(rows: np.ndarray) -> np.ndarray:
            quotients = np.ma.masked_equal(rows[:, is_usable] / reference[is_usable], 0)
            return _divided(rows, np.ma.median(quotients, axis=1).filled(1)) if is_usable.any() else rows

        return prepare


@PREPARATIONS.add
@dataclass(frozen=True, kw_only=True)
class StandardNormalVariate(Preparation):
    name = "snv"
    title = mark("Standard normal variate (SNV)")

    @property
    def label(self) -> str:
        return "SNV"

    def fitted(self, x: np.ndarray) -> Prepare:
        def prepare(rows: np.ndarray) -> np.ndarray:
            centred = rows - rows.mean(axis=1, keepdims=True)
            return _divided(centred, np.linalg.norm(centred, axis=1) / np.sqrt(max(rows.shape[1] - 1, 1)))

        return prepare


@PREPARATIONS.add
@dataclass(frozen=True, kw_only=True)
class Logarithm(Preparation):
    """To base 10. What is not positive counts as half the column's least positive training value."""

    name = "log"
    title = mark("Logarithm")

    def fitted(self, x: np.ndarray) -> Prepare:
        if np.any(x < 0):
            raise Problem("negative_log", "The logarithm meets negative values. Move it earlier, or remove it.")
        least = np.min(x, axis=0, where=x > 0, initial=np.inf)
        floor = np.where(np.isfinite(least), least / 2, 1)
        return lambda rows: np.log10(np.where(rows > 0, rows, floor))


@PREPARATIONS.add
@dataclass(frozen=True, kw_only=True)
class Smoothing(Preparation):
    """Savitzky and Golay, 1964. Near each end, the polynomial of the last whole window is used."""

    name = "smooth"
    title = mark("Smooth (Savitzky–Golay)")

    window: int = setting(
        11, mark("Window"), mark("So many columns, an odd number, get one polynomial."), low=3, high=999, slider=(3, 51)
    )
    degree: int = setting(2, mark("Degree"), mark("The polynomial's degree."), low=0, high=6)

    @property
    def n_derivatives(self) -> int:
        return 0

    def fitted(self, x: np.ndarray) -> Prepare:
        n_columns = x.shape[1]
        window = self.window | 1  # an even one has no middle, and takes one column more
        degree = max(self.degree, self.n_derivatives)
        if not degree < window <= n_columns:
            raise Problem(
                "bad_window",
                "The window must be longer than the degree, and no longer than the {n:,} columns.",
                n=n_columns,
            )
        weights = _savitzky_golay(window, degree, self.n_derivatives)
        half = window // 2

        def prepare(rows: np.ndarray) -> np.ndarray:
            windows = np.lib.stride_tricks.sliding_window_view(rows, window, axis=1)
            middle = np.einsum("ijk,k->ij", windows, weights[half])
            return np.hstack([windows[:, 0] @ weights[:half].T, middle, windows[:, -1] @ weights[half + 1 :].T])

        return prepare


@PREPARATIONS.add
@dataclass(frozen=True, kw_only=True)
class Derivative(Smoothing):
    """Per column, whatever the step between their wavelengths."""

    name = "derivative"
    title = mark("Derivative (Savitzky–Golay)")

    order: int = setting(
        1, mark("Derivative"), mark("The first removes an offset, and the second a slope too."), low=1, high=4
    )

    @property
    def n_derivatives(self) -> int:
        return self.order

    @property
    def label(self) -> str:
        return tr("derivative of order {n}", n=self.order)


def _savitzky_golay(window: int, degree: int, order: int) -> np.ndarray:
    """(window, window): row i gives, from a window's values, the fitted polynomial's derivative at its place i."""
    half = window // 2
    places = np.linspace(-1, 1, window)[:, None]  # so that high powers stay well conditioned
    powers = np.arange(degree + 1)
    factors = np.array([math.perm(power, order) for power in powers])
    derivatives = factors * places ** np.maximum(powers - order, 0) / half**order
    return derivatives @ np.linalg.pinv(places**powers)


def preparations_of(steps: Iterable[Any]) -> tuple[Preparation, ...]:
    """From names, and pairs of a name and its parameters."""
    found = tuple(map(_preparation, [steps] if isinstance(steps, str) else steps))
    if len(found) > MOST_STEPS:
        raise Problem("bad_setting", "There can be at most {n} steps.", n=MOST_STEPS)
    return found


def _preparation(step: Any) -> Preparation:
    match step:
        case str():
            return PREPARATIONS.kind(step)()
        case (str() as name, Mapping() as parameters):
            kind = PREPARATIONS.kind(name)
            if unknown := [key for key in parameters if key not in specs(kind)]:
                raise Problem(
                    "bad_setting", "“{name}” is not one of {names}.", name=unknown[0], names=listing(specs(kind))
                )
            return kind(**parameters)
    raise Problem("bad_setting", "Give each step as a name, or as a name and a dictionary of its parameters.")
