"""What differs between groups of rows: an effect size for each feature, and q-values where a test is valid."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from foldgui.analyses.analysis import Analysis
from foldgui.analyses.compared import MOST_GROUPS, Compared, Comparing
from foldgui.analyses.result import Result, Table, row_columns
from foldgui.analyses.settings import OnData
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, stage
from foldgui.base.settings import setting
from foldgui.base.text import brief, listing, mark, sentences, tr
from foldgui.data.dataset import Dataset
from foldgui.methods.boxes import Box
from foldgui.methods.contrasts import Contrasts, Design, contrasts_of, design_notes, observed, why_untestable
from foldgui.methods.descriptions import Trait, described, joined, traits_of
from foldgui.methods.group_moments import nearest_to_means
from foldgui.methods.significance import benjamini_hochberg
from foldgui.methods.space import Space, space_of

FALSE_DISCOVERIES = 0.05  # the q below which a feature is said to differ
TYPICAL_ROWS = 3
MOST_DESCRIBED = 4  # clusters in the finding; the tables have them all
MOST_LISTED = 10  # features in the summary
MOST_OFFERED = 1000  # features; a longer menu would be of no use


def _features(data: Dataset) -> Mapping[str, str]:
    return {column.name: column.name for column in data.features[:MOST_OFFERED]}


@dataclass(frozen=True, kw_only=True)
class Differences(Comparing, Analysis["DifferencesResult"]):
    name = "differences"
    family = "differences"

    listed: str = setting(
        "features",
        mark("List"),
        mark("The columns by their effect sizes, or each group with its description and its most typical rows."),
        choices={"features": mark("The columns, ranked"), "groups": mark("The groups, described")},
        readout=True,
    )
    feature: str | None = setting(
        None,
        mark("Column shown"),
        mark("The column whose values are drawn for each group."),
        unset=mark("The largest effect"),
        offer=_features,
        when=lambda self: self.listed == "features",
        readout=True,
    )

    def compute(self, data: Dataset, progress: Progress) -> "DifferencesResult":
        space = space_of(data, (), stage(progress, 0, 0.1))
        compared = self.compared(data, stage(progress, 0.1, 0.6))
        codes = compared.codes[space.rows]
        used = np.flatnonzero(np.bincount(codes + 1)[1:])
        _require_groups(len(used), compared)
        is_grouped = codes >= 0
        codes = np.searchsorted(used, codes[is_grouped])
        rows = space.rows[is_grouped]
        x, notes = observed(space)
        x = x if is_grouped.all() else x[is_grouped]
        design = Design.of(_units(space, rows), codes, len(used))
        untested = compared.bias or why_untestable(space, design)
        skipped = [index for index, feature in enumerate(data.features) if feature.name == compared.column]
        contrasts = contrasts_of(space, x, design, skipped, untested is None, stage(progress, 0.6, 1))
        if untested is None and contrasts.p_values is None:
            untested = Problem("too_few_rows", "No p-values: too few independent rows vary.")
        notes = (*design_notes(space, design), *contrasts.notes, *_row_notes(space, len(rows)), *notes)
        if untested is None and data.relations.doubt:
            notes = (*notes, data.relations.doubt.question())
        if compared.space:
            notes = (*notes, *(note for note in compared.space.notes if note.name == "folded"))
        return DifferencesResult(
            analysis=self,
            notes=notes,
            space=space,
            compared=compared,
            names=tuple(compared.names[code] for code in used.tolist()),
            rows=rows,
            labels=codes,
            x=x,
            contrasts=contrasts,
            untested=untested,
            is_paired=design.is_paired,
        )


def _require_groups(n: int, compared: Compared) -> None:
    name = brief(compared.title)
    if n < 2:
        raise Problem("one_class", "{name} does not part the training rows into groups. Compare another.", name=name)
    if n > MOST_GROUPS:
        raise Problem(
            "too_many_classes", "{name} has {n:,} groups. Compare at most {most}.", name=name, n=n, most=MOST_GROUPS
        )


def _units(space: Space, rows: np.ndarray) -> np.ndarray:
    """(rows,) the independent unit of each. Stretches of time are none: averaging them would hide what varies."""
    if space.data.relations.how == "time":
        return np.arange(len(rows))
    table = space.table
    return table.groups.of_rows[np.searchsorted(table.validated_rows, rows)]


def _row_notes(space: Space, n_grouped: int) -> list[Problem]:
    notes = []
    if n := len(space.rows) - n_grouped:
        notes.append(Problem("no_group", "{n:,} {n:row is|rows are} in no group.", n=n))
    if n := len(space.test_rows):
        notes.append(Problem("test_rows_unused", "{n:,} test {n:row takes|rows take} no part.", n=n))
    return notes


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class DifferencesResult(Result):
    analysis: Differences
    space: Space  # unscaled
    compared: Compared
    names: tuple[str, ...]  # of the groups that have rows
    rows: np.ndarray  # the row numbers of those that are in a group
    labels: np.ndarray  # (rows,) indices in `names`
    x: np.ndarray  # (rows, columns of the table), with NaN where nothing was measured
    contrasts: Contrasts
    untested: Problem | None  # why there are no p-values
    is_paired: bool

    @property
    def features(self) -> list[str]:
        return self._once("features", lambda: [feature.name for feature in self.space.data.features])

    @property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.labels)

    @property
    def p_values(self) -> np.ndarray | None:
        """(features,), with NaN for one that cannot be tested; None if no test is valid."""
        return self.contrasts.p_values

    @cached_property
    def q_values(self) -> np.ndarray | None:
        return None if self.p_values is None else benjamini_hochberg(self.p_values)

    @cached_property
    def _leaders(self) -> tuple[np.ndarray, np.ndarray]:
        """The group and the column of each feature's largest effect, both (features,)."""
        effects = self.contrasts.effects[: 1 if len(self.names) == 2 else None]
        # Of two levels that mirror each other, the commoner one in the group is named.
        strengths = np.nan_to_num(np.abs(effects) + 1e-9 * (effects > 0), nan=-1)
        is_lone = self.contrasts.sizes < 2
        if len(self.names) > 2 and not is_lone.all():
            strengths[is_lone] = -1  # one row stands out in some column by chance
        strongest = strengths.max(axis=0)
        starts = self.contrasts.starts
        columns = starts[:-1].copy()
        for index in np.flatnonzero(np.diff(starts) > 1):
            columns[index] += strongest[starts[index] : starts[index + 1]].argmax()
        return strengths.argmax(axis=0)[columns], columns

    @property
    def effect_sizes(self) -> np.ndarray:
        """(features,): the first of two groups less the second; of more, the one that is farthest from the rest.

        It is Hedges' g, or for a category Cohen's h of the level whose share differs most.
        """
        return self.contrasts.effects[self._leaders]

    @property
    def group_effects(self) -> np.ndarray:
        """(groups, features): each against the rest; for a category, in the level of `effect_sizes`."""
        return self.contrasts.effects[:, self._leaders[1]]

    @cached_property
    def ranking(self) -> np.ndarray:
        """The features' indices, by falling size of effect."""
        return np.argsort(-np.abs(self.effect_sizes), kind="stable")

    def label(self, feature: int) -> str:
        """Its name, with its logarithm or with the level of its effect size."""
        return self.space.table.names[self._leaders[1][feature]]

    @property
    def shown(self) -> int:
        """The index of the feature that is looked at."""
        name = self.analysis.feature
        return self.features.index(name) if name in self.features else int(self.ranking[0])

    def values(self, feature: int) -> np.ndarray:
        """(rows,) of a number."""
        return self.x[:, self.contrasts.starts[feature]].astype(np.float64)

    def boxes(self, feature: int) -> dict[int, Box]:
        """Of a number, for each group that has a value."""
        values = self.values(feature)
        labels = np.where(np.isnan(values), -1, self.labels)
        return {int(group): Box.of(values[labels == group]) for group in np.flatnonzero(np.bincount(labels + 1)[1:])}

    def shares(self, feature: int) -> np.ndarray:
        """(groups, levels) of a category."""
        starts = self.contrasts.starts
        return self.contrasts.means[:, starts[feature] : starts[feature + 1]]

    @property
    def traits(self) -> list[list[Trait]]:
        """For each group, what sets it most apart from the rest."""
        features = self.space.data.features
        starts = self.contrasts.starts
        return self._once("traits", lambda: [traits_of(row, features, starts) for row in self.contrasts.effects])

    @property
    def descriptions(self) -> list[str]:
        """For each group, such as "high in a and b, low in c"."""
        return [described(traits) for traits in self.traits]

    @property
    def typical_rows(self) -> list[np.ndarray]:
        """For each group, the numbers of the rows nearest to its mean, where it was found or else after scaling."""
        return self._once("typical", self._typical_rows)

    def _typical_rows(self) -> list[np.ndarray]:
        space = self.compared.space or OnData().space(self.space.data)
        x = space.x if len(space.rows) == len(self.rows) else space.x[np.searchsorted(space.rows, self.rows)]
        return [self.rows[at] for at in nearest_to_means(x, self.labels, len(self.names), TYPICAL_ROWS)]

    @property
    def n_different(self) -> int | None:
        return None if self.q_values is None else int(np.sum(self.q_values < FALSE_DISCOVERIES))

    def finding(self) -> str:
        return sentences(self._verdict(), self._largest_effect(), *self._portraits(), self.untested or "")

    def _verdict(self) -> str:
        if self.q_values is None:
            return ""
        n_tested = int(np.isfinite(self.q_values).sum())
        by = brief(self.compared.title)
        found = self.ranking[self.q_values[self.ranking] < FALSE_DISCOVERIES]
        if not len(found):
            return tr("No column of {total:,} differs by {by} beyond chance (q < 0.05).", total=n_tested, by=by)
        return tr(
            "{n:,} of {total:,} {total:column|columns} {n:differs|differ} by {by} (q < 0.05): {names}.",
            n=len(found),
            total=n_tested,
            by=by,
            names=listing((self.features[index] for index in found), 3),
        )

    def _largest_effect(self) -> str:
        top = self.ranking[0]
        effect = self.effect_sizes[top]
        if np.isnan(effect):
            return tr("There is too little to compare: an effect size needs four rows and a column to measure.")
        if effect == 0:
            return tr("The groups are alike in every column.")
        if self.n_different == 0:  # naming the largest of chance's effects would make a finding of it
            return ""
        if self.space.data.features[top].levels:
            phrase = mark("Largest effect: {name} is commoner in {group} than in {others} (Cohen's h {size}).")
            if effect < 0:
                phrase = mark("Largest effect: {name} is rarer in {group} than in {others} (Cohen's h {size}).")
        elif effect > 0:
            phrase = mark("Largest effect: {name} is higher in {group} than in {others} (Hedges' g {size}).")
        else:
            phrase = mark("Largest effect: {name} is lower in {group} than in {others} (Hedges' g {size}).")
        is_of_two = len(self.names) == 2 and (self.compared.column or self.compared.space)
        return tr(
            phrase,
            name=brief(self.label(top)),
            group=brief(self.names[self._leaders[0][top]]),
            others=brief(self.names[1]) if is_of_two else tr("the rest"),
            size=f"{effect:.2f}".replace("inf", "∞"),
        )

    def _portraits(self) -> list[str]:
        if self.compared.column is not None or np.isnan(self.effect_sizes).all():
            return []
        names = self.names[: MOST_DESCRIBED if self.compared.space else 1]
        return [tr("{group}: {traits}.", group=name, traits=text) for name, text in zip(names, self.descriptions)]

    def method(self) -> str:
        """The tests behind the q-values, in a sentence."""
        if self.p_values is None:
            return ""
        kinds = {self.space.data.features[index].kind for index in np.flatnonzero(np.isfinite(self.p_values))}
        of_two = tr("the paired t-test") if self.is_paired else tr("Welch's t-test")
        tests = {"number": of_two if len(self.names) == 2 else tr("Welch's ANOVA"), "category": "χ²"}
        used = [test for kind, test in tests.items() if kind in kinds]
        return tr("By {tests}, with Benjamini and Hochberg's q.", tests=joined(used))

    def summary(self) -> dict[str, Any]:
        def number(values: np.ndarray | None, index: int) -> float | None:
            return float(values[index]) if values is not None and np.isfinite(values[index]) else None

        measures = {"effect_size": self.effect_sizes, "p": self.p_values, "q": self.q_values}
        return {
            "groups": list(self.names),
            "sizes": self.sizes.tolist(),
            "descriptions": self.descriptions,
            "different": self.n_different,
            "largest_effect": number(self.effect_sizes, self.ranking[0]),
            "leading": [
                {"feature": self.features[index]} | {key: number(values, index) for key, values in measures.items()}
                for index in self.ranking[:MOST_LISTED]
            ],
        }

    def feature_table(self) -> Table:
        """In the order of `ranking`."""
        order = self.ranking
        groups, columns = (leaders[order] for leaders in self._leaders)
        table: Table = [(tr("Feature"), np.array(self.space.table.names, object)[columns])]
        table.append((tr("Effect"), self.effect_sizes[order]))
        if self.p_values is not None and self.q_values is not None:
            table += [("q", self.q_values[order]), ("p", self.p_values[order])]
        if len(self.names) > 2:
            table.append((tr("Group"), np.array(self.names, object)[groups]))
        means = self.contrasts.means[:, columns]
        heading = (
            mark("Mean or share: {group}") if any(c.levels for c in self.space.data.features) else mark("Mean: {group}")
        )
        return table + [(tr(heading, group=name), row) for name, row in zip(self.names, means)]

    def group_table(self) -> Table:
        typical = [tr(", ").join(map(self.space.data.row_name, rows)) for rows in self.typical_rows]
        return [
            (self.compared.title, self.names),
            (tr("Rows"), self.sizes),
            (tr("Description"), self.descriptions),
            (tr("Most typical rows"), typical),
        ]

    def tables(self) -> dict[str, Table]:
        typical = self.typical_rows
        groups = np.repeat(np.array(self.names, object), [len(rows) for rows in typical])
        return {
            "differences": self.feature_table(),
            "effects": [(tr("Feature"), self.space.table.names), *zip(self.names, self.contrasts.effects)],
            "groups": self.group_table(),
            "typical-rows": [(tr("Group"), groups), *row_columns(self.space.data, np.concatenate(typical))],
        }
