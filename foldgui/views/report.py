"""The pictures and sections of a report."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from foldgui.analyses.of_model import OfModel
from foldgui.analyses.result import Result
from foldgui.analyses.sharing import shared_result
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.settings import Settings, specs
from foldgui.base.text import sentences, tr
from foldgui.project.report import Exhibit, Section
from foldgui.project.work import Work
from foldgui.views.panels import PANELS, VIEWS
from foldgui.views.picture import Picture
from foldgui.views.scene import AnyView, PanelPlan

USUAL_ASPECT = 1.95  # of the area inside the axes of a report's figure


@dataclass(frozen=True)
class Shown:
    plan: PanelPlan[Any]
    view: AnyView
    picture: Picture
    problem: Problem | None = None  # why there is nothing to show; the picture's sentence says it too


def pictures(work: Work, aspect: float = USUAL_ASPECT, progress: Progress = silent) -> list[Shown]:
    """Of the views that were looked at. Any thread may call this."""
    wanted = [pair for name, pair in VIEWS.items() if name in (work.shown or ("pca/scores",))]
    held: list[Result | None] = []  # so that kindred views share them
    memo: dict[Hashable, Any] = {}
    found = []
    for done, (plan, view) in enumerate(wanted):
        here = stage(progress, done / len(wanted), (done + 1) / len(wanted))
        try:
            query = plan.query(view, work)
            held.append(shared_result(*query.basis(), here) if query else None)
            found.append(Shown(plan, view, plan.picture(view, work, held[-1], aspect, memo, here)))
        except Problem as problem:
            found.append(Shown(plan, view, Picture(sentence=str(problem)), problem))
    return found


def sections(work: Work, views: Sequence[Shown], images: Sequence[bytes | None]) -> list[Section]:
    """One for each panel that has a view or a note. `images` holds each view's PNG."""
    found = []
    for name, plan in PANELS.items():
        exhibits = [_exhibit(shown, image, work) for shown, image in zip(views, images) if shown.plan is plan]
        if exhibits or work.notes.get(name):
            found.append(Section(tr(plan.title), exhibits, work.notes.get(name, "")))
    return found


def _described(analysis: Settings, hides: Sequence[str], work: Work) -> list[tuple[str, str]]:
    """The settings that matter for these data; and those of the model that it looks into, if any."""
    hidden = {
        tr(spec.label)
        for name, spec in specs(type(analysis)).items()
        if name in hides or (spec.needs and not spec.needs(work.data))
    }
    own = [(label, value) for label, value in analysis.described() if label not in hidden]
    return own + _described(analysis.source, (), work) if isinstance(analysis, OfModel) else own


def _exhibit(shown: Shown, image: bytes | None, work: Work) -> Exhibit:
    settings = []
    if query := shown.plan.query(shown.view, work):
        settings = _described(query.analysis, shown.view.hides, work)
    picture = shown.picture
    return Exhibit(tr(shown.view.title), image, picture.table, sentences(picture.sentence, *picture.notes), settings)
