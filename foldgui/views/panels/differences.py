"""What differs: one view for classes, clusters and a selection."""

from itertools import zip_longest

import numpy as np

from foldgui.analyses.compared import CLUSTERS
from foldgui.analyses.differences import FALSE_DISCOVERIES, TYPICAL_ROWS, Differences, DifferencesResult
from foldgui.analyses.kmeans import KMeans
from foldgui.analyses.result import Table
from foldgui.base.settings import Settings
from foldgui.base.text import brief, mark, tr
from foldgui.methods.descriptions import described
from foldgui.project.work import Work
from foldgui.views import style
from foldgui.views.effects import Change, Effect, Select
from foldgui.views.panels import parts
from foldgui.views.picture import Area, Axis, Bars, Chart, Gallery, Heat, Layer, Line, Picture, Points, Ramp, Rule
from foldgui.views.scene import Query, Scene, View

MOST_RANKED = 10  # features whose names fit above the box plot
MOST_PICTURED = 12  # groups whose typical rows are shown as images
NAME_LENGTH = 24  # characters along an axis
STEM = 0.03  # the width of an effect's bar, as a share of the chart's height
HALF_BOX = 0.34  # of the distance between two groups
JITTER = 0.26  # likewise, so that the points stay within their box


def _looking_at(result: DifferencesResult, feature: int) -> Effect:
    return Change({"feature": result.features[feature]})


def _drawable(effects: np.ndarray) -> np.ndarray:
    """An infinite effect is drawn a little beyond the largest of the others."""
    reach = 1.2 * np.max(np.abs(effects), where=np.isfinite(effects), initial=1)
    return np.clip(effects, -reach, reach)


def _ranking_chart(result: DifferencesResult) -> Chart:
    top = result.ranking[:MOST_RANKED]
    names = [brief(result.label(index), NAME_LENGTH) for index in top]
    title = ""
    if result.q_values is not None and result.n_different:
        names = ["* " * bool(q < FALSE_DISCOVERIES) + name for name, q in zip(names, result.q_values[top])]
        title = "* q < 0.05"
    y = Axis(names=names, flipped=True)
    shown = np.flatnonzero(top == result.shown)
    if len(result.names) > 2:
        effects = result.group_effects[:, top].T
        reach = float(np.max(np.abs(effects), where=np.isfinite(effects), initial=1))
        ramp = Ramp(-reach, reach, tr("Against the rest"), "signed", ".1f")
        heat = Heat(_drawable(effects), ramp, "z.1f", pick=lambda row, _: _looking_at(result, top[row]))
        return Chart([heat], _groups_across(result), y, title)
    effects = np.nan_to_num(_drawable(result.effect_sizes[top]))
    places = np.arange(len(top))
    tips = np.column_stack([effects, places])
    colours = np.where(effects > 0, *_colours(result))
    if result.q_values is not None:
        colours = np.where(result.q_values[top] < FALSE_DISCOVERIES, colours, style.GREY)
    layers: list[Layer] = [
        Rule(0),
        Bars(places, effects, STEM * len(top), colours, sideways=True),
        Points(tips, colours, hover=names.__getitem__, pick=lambda at: _looking_at(result, top[at])),
        Points(tips[shown], style.INK, marker="ring", size=style.RING),
    ]
    first, second = (brief(name, 14) for name in result.names)
    return Chart(layers, Axis(tr("Effect: {first} − {second}", first=first, second=second)), y, title)


def _group_names(result: DifferencesResult) -> list[str]:
    return [brief(name, NAME_LENGTH) for name in result.names]


def _groups_across(result: DifferencesResult) -> Axis:
    """Clusters go by their numbers, as there is no room for many names side by side."""
    if result.compared.space:
        return Axis(result.compared.title, names=[str(code + 1) for code in _colours(result)])
    return Axis(names=_group_names(result))


def _colours(result: DifferencesResult) -> np.ndarray:
    """(groups,) as they are in the other views, also where a class has no rows."""
    return np.unique(result.compared.codes[result.rows])


def _box_chart(result: DifferencesResult, feature: int) -> Chart:
    values = result.values(feature)
    colours = _colours(result)
    layers: list[Layer] = []
    strokes = []
    for group, box in result.boxes(feature).items():
        across = [box.first_quartile, box.third_quartile, box.third_quartile, box.first_quartile, box.first_quartile]
        outline = np.column_stack([across, group + HALF_BOX * np.array([-1, -1, 1, 1, -1])])
        layers.append(Area([outline], int(colours[group]), style.WASH))
        strokes += [
            outline,
            np.array([(box.median, group - HALF_BOX), (box.median, group + HALF_BOX)]),
            np.array([(box.low, group), (box.first_quartile, group)]),
            np.array([(box.third_quartile, group), (box.high, group)]),
        ]
    places = result.labels + np.random.default_rng(0).uniform(-JITTER, JITTER, len(values))
    known = ~np.isnan(values)
    xy = np.column_stack([values, places])[known]
    layers.append(Points(xy, colours[result.labels[known]], rows=result.rows[known], size=style.SMALL))
    layers.append(Line.through(strokes, width=style.FINE))
    y = Axis(span=(-0.5, len(result.names) - 0.5), names=_group_names(result), flipped=True)
    return Chart(layers, Axis(brief(result.label(feature))), y)


def _share_chart(result: DifferencesResult, feature: int) -> Chart:
    column = result.space.data.features[feature]

    def pick(level: int, group: int) -> Effect:
        return Select(result.rows[(result.labels == group) & (column.values[result.rows] == level)])

    heat = Heat(result.shares(feature).T, Ramp(0, 1, tr("Share"), "pale", ".0%"), ".0%", pick=pick)
    levels = [brief(level, NAME_LENGTH) for level in column.levels]
    return Chart([heat], _groups_across(result), Axis(names=levels, flipped=True), brief(column.name))


def _portraits(result: DifferencesResult) -> tuple[Table, np.ndarray]:
    """A few lines for each group, as a whole description is too long for a cell; and the row behind each line."""
    data = result.space.data
    lines = []
    rows = []
    for name, size, traits, typical in zip(result.names, result.sizes, result.traits, result.typical_rows):
        phrases = [described([trait]) for trait in traits] or [described([])]
        block = list(zip_longest([f"{name} ({size:,})"], phrases, map(data.row_name, typical), fillvalue=""))
        lines += block
        rows += [typical[min(line, len(typical) - 1)] for line in range(len(block))]
    headings = (result.compared.title, tr("Description"), tr("Most typical rows"))
    return list(zip(headings, zip(*lines))), np.array(rows)


def _groups(result: DifferencesResult) -> Picture:
    data = result.space.data
    typical = result.typical_rows
    charts = []
    if data.images is not None:
        captions = [brief(name) for name, rows in zip(result.names[:MOST_PICTURED], typical) for _ in rows]
        rows = np.concatenate(typical[:MOST_PICTURED])
        gallery = Gallery(data.images[rows], captions, rows, columns=2 * TYPICAL_ROWS)
        charts.append(parts.gallery_chart(gallery, tr("Most typical rows")))
    table, rows = _portraits(result)
    hint = tr("Click a line to select its typical row.")
    return Picture(charts, result.method(), table=table, table_rows=rows, hint=hint)


def differences(scene: Scene[DifferencesResult, Settings]) -> Picture:
    result = scene.result
    if result.analysis.listed == "groups":
        return _groups(result)
    shown = result.shown
    detail = _share_chart if scene.data.features[shown].levels else _box_chart
    return Picture(
        [_ranking_chart(result), detail(result, shown)],
        result.method(),
        table=result.feature_table(),
        table_pick=lambda at: _looking_at(result, result.ranking[at]),
        hint=tr("Click a column's effect to see its values."),
        columns=1,
    )


def _query(work: Work, _: Settings) -> Query:
    """A table without a target opens on its clusters."""
    if work.data.target is None and work.analysis(Differences).by is None:
        work = work.with_settings(Differences.name, {"by": CLUSTERS + KMeans.name})
    return Query.of(work.analysis(Differences), work)


VIEW = View(
    name="differences",
    title=mark("What differs"),
    analysis=Differences,
    draw=differences,
    sight=("by", "listed", "feature"),
    also_reads=(KMeans,),
    query=_query,
)
