"""How a panel is declared: a few views, each a function from a result to a picture."""

import time
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Generic, NamedTuple, TypeVar

from foldgui.analyses.analysis import Analysis
from foldgui.analyses.result import Result
from foldgui.analyses.sharing import shared_run
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.settings import Settings, Spec, specs
from foldgui.base.text import sentences
from foldgui.data.dataset import Dataset
from foldgui.project.work import Titles, Work
from foldgui.views.effects import Change
from foldgui.views.picture import Picture

T = TypeVar("T")
R = TypeVar("R", bound=Result)
ShownR = TypeVar("ShownR", bound=Result | None, covariant=True)
Options = TypeVar("Options", bound=Settings, covariant=True)

REMEMBERED = 6  # results of `Scene.once` that a panel keeps
PREVIEW_SECONDS = 0.04  # that dear work waits after a preview, so that it is painted and a dragged slider can move on


class Query(NamedTuple):
    """What a script must run to get a view's finding."""

    analysis: Analysis[Result]
    data: Dataset | None

    @staticmethod
    def of(analysis: Analysis[Result], work: Work) -> "Query":
        return Query(analysis, work.data if analysis.takes_data else None)

    def basis(self) -> "Query":
        return Query(self.analysis.basis(), self.data)


@dataclass(frozen=True, eq=False, kw_only=True)
class Scene(Generic[ShownR, Options]):
    """All that a view may draw from. It is used on a worker thread."""

    work: Work
    result: ShownR
    options: Options
    aspect: float  # of the space for the picture
    progress: Progress = silent
    memo: dict[Hashable, Any] = field(default_factory=dict)  # the panel empties it when the data change

    @property
    def data(self) -> Dataset:
        return self.work.data

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        """`make()`, remembered so that dragging an option does not repeat dear drawing."""
        key = (getattr(make, "__code__", make), key)  # so that two views cannot take each other's by chance
        found = self.memo.pop(key) if key in self.memo else make()
        self.memo[key] = found
        for old in list(self.memo)[:-REMEMBERED]:
            del self.memo[old]
        return found

    def run(self, analysis: Analysis[R]) -> R:
        """The result of another analysis, such as one to colour the rows by."""
        result, _ = self.once(analysis, lambda: shared_run(analysis, self.data, self.progress))
        return result


@dataclass(frozen=True, kw_only=True)
class View(Generic[ShownR, Options]):
    name: str
    title: str
    analysis: "type[Analysis[ShownR]] | None"  # type: ignore[type-var]
    draw: Callable[[Scene[ShownR, Options]], Picture]
    sight: tuple[str, ...] = ()  # the settings and options that are in sight
    more: tuple[str, ...] = ()  # options under More, where the analysis's other settings are too
    hides: tuple[str, ...] = ()  # settings that do not matter here
    also_reads: tuple[type[Analysis[Result]], ...] = ()  # other analyses whose settings it looks at
    query: Callable[[Work, Options], Query | None] | None = None  # where its options say what is run
    has_finding: bool = True  # whether its sentence begins with the result's finding
    edits_steps: bool = False  # whether the steps of preparation are listed beside it
    streams: bool = True  # whether it draws partial results


AnyView = View[Any, Any]


class Inputs(NamedTuple):
    """All that a picture depends on."""

    data: Dataset
    view: AnyView
    settings: tuple[Settings, ...]


@dataclass(frozen=True, kw_only=True)
class PanelPlan(Generic[Options]):
    name: str
    title: str
    options: type[Options]  # shared by its views; no finding depends on one but through a view's `query`
    views: tuple[View[Any, Options], ...]
    manual: str  # its page in docs/
    hidden: bool = False  # until a menu asks for it

    def full_name(self, view: AnyView) -> str:
        return f"{self.name}/{view.name}"

    def chosen_view(self, work: Work) -> AnyView:
        name = work.chosen_views.get(self.name)
        return next((view for view in self.views if view.name == name), self.views[0])

    def titles(self, view: AnyView, work: Work) -> Titles:
        return work.titles.get(self.full_name(view), Titles())

    def form_specs(self, view: AnyView) -> tuple[list[Spec], list[Spec]]:
        """The settings and options in sight, and those under More. A readout is offered only where a view names it."""
        own = specs(view.analysis) if view.analysis else {}
        known = specs(self.options) | own
        named = (*view.sight, *view.hides)
        rest = [*view.more, *(name for name, spec in own.items() if name not in named and not spec.readout)]
        return [known[name] for name in view.sight], [known[name] for name in rest]

    def settings(self, view: AnyView, work: Work) -> list[Settings]:
        """Those that its form shows."""
        options = work.options_of(self.name, self.options)
        return [options, work.analysis(view.analysis)] if view.analysis else [options]

    def inputs(self, view: AnyView, work: Work) -> Inputs:
        others = [work.analysis(kind) for kind in view.also_reads]
        if view.query and (query := self.query(view, work)):
            others.append(query.analysis)
        return Inputs(work.data, view, (*self.settings(view, work), *others, self.titles(view, work)))

    def changed(self, view: AnyView, change: Change, work: Work) -> Work:
        """The work after a change in `view`; the same one if nothing differs. A bad value raises a Problem."""
        options = {item.name for item in fields(self.options)}
        settings = {name: value for name, value in change.values.items() if name not in options}
        new = work
        if of_panel := {name: value for name, value in change.values.items() if name in options}:
            new = new.with_options(self.name, of_panel)
        if settings and view.analysis:
            known = specs(view.analysis)
            unset = {other: None for name in settings if name in known for other in known[name].resets}
            before = work.analysis(view.analysis).values()
            handed_on = {known[name].former: before[name] for name in settings if name in known and known[name].former}
            new = new.with_settings(view.analysis.name, unset | handed_on | settings)
            new.analysis(view.analysis)
        if change.view:
            new = new.with_view(self.name, change.view)
        return work if vars(new) == vars(work) else new

    def query(self, view: AnyView, work: Work) -> Query | None:
        if view.query:
            return view.query(work, work.options_of(self.name, self.options))
        return Query.of(work.analysis(view.analysis), work) if view.analysis else None

    def picture(
        self,
        view: AnyView,
        work: Work,
        basis: Result | None,
        aspect: float,
        memo: dict[Hashable, Any],
        progress: Progress = silent,
    ) -> Picture:
        """From the result of the query's basis. Partial results are pictures that come before some dear work."""
        options = work.options_of(self.name, self.options)

        def drawn(result: Result | None) -> Picture:
            quiet = stage(progress, 0, 1)
            scene = Scene(work=work, result=result, options=options, aspect=aspect, progress=quiet, memo=memo)
            picture = _titled(view.draw(scene), self.titles(view, work))
            return replace(picture, notes=picture.notes or (result.notes if result else ()), data=work.data)

        def headed(picture: Picture, finding: str) -> Picture:
            return replace(picture, sentence=sentences(finding, picture.sentence))

        def preview(fraction: float, partial: Result | None = None, /) -> None:
            if partial is None:
                progress(fraction, None)
            else:
                _show_first(headed(drawn(partial), partial.finding()), progress)

        query = self.query(view, work)
        if query is None:
            return drawn(None)
        result = query.analysis.read(basis, preview)
        picture = drawn(result)
        if not view.has_finding:
            return picture
        if provisional := result.provisional_finding():
            _show_first(headed(picture, provisional), progress)
            result.complete(stage(progress, 0, 1))
        return headed(picture, result.finding())


def _show_first(picture: Picture, progress: Progress) -> None:
    progress(0.0, picture)
    if progress is silent:
        return
    end = time.monotonic() + PREVIEW_SECONDS
    while time.monotonic() < end:
        time.sleep(0.002)
        progress(0.0, None)


def _titled(picture: Picture, titles: Titles) -> Picture:
    """With the user's own words on its first chart."""
    if not picture.charts:
        return picture
    first, *rest = picture.charts
    x = replace(first.x, label=titles.x or first.x.label)
    y = replace(first.y, label=titles.y or first.y.label)
    return replace(picture, charts=[replace(first, title=titles.title or first.title, x=x, y=y), *rest])


def number_columns(data: Dataset) -> Mapping[str, str]:
    """For options that choose a feature. A menu of more would be of no use."""
    return {column.name: column.name for column in data.features[:1000] if column.kind == "number"}
