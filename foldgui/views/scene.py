"""How a panel is declared: a few views, each a function from a result to a picture."""

import time
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar

from foldgui.analyses import WITHOUT_DATA
from foldgui.analyses.sharing import shared_result
from foldgui.base.progress import Progress, silent
from foldgui.base.settings import Settings
from foldgui.data.dataset import Dataset
from foldgui.project.work import Titles, Work
from foldgui.views.picture import Picture

T = TypeVar("T")

REMEMBERED = 6  # results of `Scene.once` that a panel keeps


@dataclass(frozen=True, eq=False)
class Scene:
    """All that a view may draw from. It is used on a worker thread."""

    work: Work
    analysis: Any
    result: Any  # None if the view does not run the analysis
    options: Any
    aspect: float = 1.45  # of the space for the picture
    progress: Progress = silent  # takes partial pictures
    memo: dict[Hashable, Any] = field(default_factory=dict)  # the panel empties it when the data change

    @property
    def data(self) -> Dataset:
        return self.work.data

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        """`make()`, remembered so that dragging an option does not repeat dear work."""
        key = (getattr(make, "__code__", make), key)  # so that two views cannot take each other's by chance
        found = self.memo.pop(key) if key in self.memo else make()
        self.memo[key] = found
        for old in list(self.memo)[:-REMEMBERED]:
            del self.memo[old]
        return found

    def quiet(self, fraction: float, partial: Any = None, /) -> None:
        """Progress for work whose partial results are not pictures."""
        self.progress(fraction, None)

    def preview(self, picture: Picture) -> None:
        """Show this before dearer work follows. The pause lets it be painted, and a dragged slider move on."""
        self.progress(0.0, picture)
        for _ in range(20):
            time.sleep(0.002)
            self.progress(0.0, None)

    def streaming(self, draw: Callable[[Any], Picture]) -> Progress:
        """Progress that shows each partial result through `draw`."""
        return lambda fraction, partial=None: self.progress(fraction, None if partial is None else draw(partial))

    def run(self, analysis: Any, data: Dataset | None = None) -> Any:
        """The result of another analysis."""
        return self.once(
            (analysis, data), lambda: shared_result(analysis, self.data if data is None else data, self.quiet)
        )


@dataclass(frozen=True)
class View:
    name: str
    title: str
    analysis: str  # its key in ANALYSES; "" for none
    draw: Callable[[Scene], Picture]
    sight: tuple[str, ...] = ()  # the settings and options that are in sight
    more: tuple[str, ...] = ()  # options under More, where the analysis's other settings are too
    hides: tuple[str, ...] = ()  # settings that do not matter here
    runs: bool = True  # whether `draw` needs the analysis's result
    reads: tuple[str, ...] = ()  # other analyses whose settings it looks at
    # The analysis and data whose numbers it shows, where they are not simply the panel's. None is no data.
    shows: Callable[[Scene], tuple[Any, Dataset | None]] | None = None

    def run(self, analysis: Any, data: Dataset, progress: Progress) -> Any:
        return shared_result(analysis, None if self.analysis in WITHOUT_DATA else data, progress) if self.runs else None


class Inputs(NamedTuple):
    """All that a picture depends on."""

    data: Dataset
    view: View
    settings: tuple[Settings, ...]


class Query(NamedTuple):
    analysis: Any
    data: Dataset | None

    @staticmethod
    def plain(work: Work, name: str) -> "Query":
        return Query(work.analysis(name), None if name in WITHOUT_DATA else work.data)


@dataclass(frozen=True)
class PanelPlan:
    name: str
    title: str
    options: type[Settings]  # shared by its views
    views: tuple[View, ...]
    manual: str  # its page in docs/
    hidden: bool = False  # until a menu asks for it

    def chosen_view(self, work: Work) -> View:
        name = work.chosen_views.get(self.name)
        return next((view for view in self.views if view.name == name), self.views[0])

    def full_name(self, view: View) -> str:
        return f"{self.name}/{view.name}"

    def titles(self, view: View, work: Work) -> Titles:
        return work.titles.get(self.full_name(view), Titles())

    def inputs(self, view: View, work: Work) -> Inputs:
        analyses = [work.analysis(name) for name in (view.analysis, *view.reads) if name]
        return Inputs(work.data, view, (*analyses, work.options_of(self.name, self.options), self.titles(view, work)))

    def query(self, view: View, work: Work) -> Query | None:
        """The analysis and data that a script must run to get the view's numbers."""
        if not view.analysis:
            return None
        if view.shows:
            options = work.options_of(self.name, self.options)
            return Query(*view.shows(Scene(work, work.analysis(view.analysis), None, options)))
        return Query.plain(work, view.analysis)

    def picture(
        self, view: View, work: Work, result: Any, aspect: float, memo: dict[Hashable, Any], progress: Progress
    ) -> Picture:
        titles = self.titles(view, work)

        def finished(picture: Picture) -> Picture:
            charts = list(picture.charts)
            for first in charts[:1]:
                x, y = (
                    replace(first.x, label=titles.x or first.x.label),
                    replace(first.y, label=titles.y or first.y.label),
                )
                charts[0] = replace(first, title=titles.title or first.title, x=x, y=y)
            notes = picture.notes or (result.notes if result else ())
            return replace(picture, charts=charts, notes=notes, data=work.data)

        def report(fraction: float, partial: Any = None, /) -> None:
            progress(fraction, None if partial is None else finished(partial))

        analysis = work.analysis(view.analysis) if view.analysis else None
        return finished(
            view.draw(Scene(work, analysis, result, work.options_of(self.name, self.options), aspect, report, memo))
        )


def number_columns(data: Dataset) -> Mapping[str, str]:
    """For options that choose a feature."""
    return {column.name: column.name for column in data.features[:1000] if column.kind == "number"}
