"""The shape of every analysis: frozen settings whose `run` gives a frozen result."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, TypeVar

from foldgui.analyses.result import Result
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.settings import Settings, specs
from foldgui.base.threads import serial_blas
from foldgui.data.dataset import Dataset

R = TypeVar("R", bound=Result, covariant=True)
B = TypeVar("B", bound=Result)


@dataclass(frozen=True, kw_only=True)
class Analysis(Settings, ABC, Generic[R]):
    """A run has two halves: the dear work of its `basis`, and a quick `read` of that result.

    The window keeps the first half, so that moving a readout, such as K, or turning to a kindred view repeats nothing.
    """

    name: ClassVar[str]  # on the command line, and in labs
    family: ClassVar[str]  # the analyses of one family share their settings

    @property
    def takes_data(self) -> bool:
        """Whether the window gives it the open data."""
        return True

    @serial_blas()
    def run(self, data: Dataset | None = None, progress: Progress = silent) -> R:
        basis = self.basis()
        if not isinstance(data, Dataset) and (data is not None or self.takes_data):
            raise Problem("not_a_dataset", "Give a data set from foldgui.load or Dataset.from_arrays.")
        return self.read(basis.compute(data, progress), stage(progress, 1, 1))

    def basis(self) -> "Analysis[Result]":
        """By default, this analysis with its readouts unset."""
        return replace(self, **self.readouts())

    def readouts(self) -> dict[str, Any]:
        """Their names and defaults."""
        return {name: spec.default for name, spec in specs(type(self)).items() if spec.readout}

    @abstractmethod
    def compute(self, data: Any, progress: Progress) -> R:
        """The dear work, on a `Dataset` or, for a simulation, on None."""

    def read(self, result: Any, progress: Progress) -> R:
        """This analysis's result, from that of its basis."""
        return result if result.analysis == self else replace(result, analysis=self)


@dataclass(frozen=True, kw_only=True)
class Simulation(Analysis[R]):
    """Of a known population. It does not use any data that it is given."""

    @property
    def takes_data(self) -> bool:
        return False


@dataclass(frozen=True, kw_only=True)
class FollowUp(Analysis[R], Generic[B, R]):
    """An analysis that only looks further into the result of another."""

    def compute(self, data: Any, progress: Progress) -> R:
        return self.run(data, progress)

    @abstractmethod
    def basis(self) -> Analysis[B]: ...

    @abstractmethod
    def read(self, result: B, progress: Progress) -> R: ...
