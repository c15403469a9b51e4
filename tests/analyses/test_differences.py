"""What differs: its numbers against scipy's, and when it must give no p-values."""

import json

import numpy as np
import pytest
from calibration import difference_cases, tables
from helpers import blobs, notes, outside, problem
from scipy import stats

import foldgui as fg
from foldgui.cli import main
from foldgui.project.file import Project, open_project, save
from foldgui.project.migrations import MIGRATIONS
from foldgui.project.reloading import reloaded
from foldgui.project.script import script
from foldgui.project.work import work_on


def hedges(a, b):
    freedom = len(a) + len(b) - 2
    pooled = np.sqrt((len(a) * a.var(axis=0) + len(b) * b.var(axis=0)) / freedom)
    return (a.mean(axis=0) - b.mean(axis=0)) / pooled * (1 - 3 / (4 * freedom - 1))


def run(x, y, **settings):
    return fg.Differences(**settings).run(fg.Dataset.from_arrays(x, y))


@pytest.mark.parametrize("by_step", [True, False])
def test_the_metabolites(by_step):
    data = fg.load(outside("jobs/metabolites.csv"))
    data = data.with_preprocessing(["log"]) if by_step else data.with_log([c.name for c in data.features])
    result = fg.Differences().run(data)
    found = {c.name: p for c, p, q in zip(data.features, result.p_values, result.q_values) if q < 0.05}
    assert set(found) == {"adenosine-5-phosphate", "pyruvic acid", "pyrophosphate"}
    assert found["adenosine-5-phosphate"] == pytest.approx(1.72e-28, rel=0.005, abs=0)


@pytest.mark.parametrize("seed", range(24))
def test_numbers_agree_with_scipy(seed):
    rng = np.random.default_rng(seed)
    k = 2 + seed % 3
    y = rng.permutation(np.repeat(np.arange(k), rng.integers(*[(4, 9), (10, 60)][seed % 2], k)))
    x = rng.uniform(-1, 1, (len(y), 6)) * rng.uniform(0.3, 3, (k, 6))[y] + rng.normal(size=(k, 6))[y] + 1000
    result = run(x * [1, 1e140, 1e-140][seed // 8], y)
    groups = [x[y == code] for code in range(k)]
    p = (stats.ttest_ind if k == 2 else stats.f_oneway)(*groups, equal_var=False).pvalue
    np.testing.assert_allclose(result.p_values, p, rtol=1e-6)
    np.testing.assert_allclose(result.q_values, stats.false_discovery_control(p), rtol=1e-6)
    g = np.array([hedges(x[y == code], x[y != code]) for code in range(k)])
    np.testing.assert_allclose(result.group_effects, g, rtol=1e-6)
    np.testing.assert_allclose(result.effect_sizes, g[0] if k == 2 else g[np.abs(g).argmax(axis=0), range(6)], 1e-6)


def test_blocks_of_a_wide_and_long_table_add_up():
    x, y = blobs(0, 300, 2500, classes=2, spread=0.1)
    expected = stats.ttest_ind(x[y == 0], x[y == 1], equal_var=False).pvalue
    np.testing.assert_allclose(run(x, y).p_values, expected, rtol=1e-6)


@pytest.mark.parametrize("seed", range(6))
def test_categories_agree_with_scipy(seed):
    rng = np.random.default_rng(seed)
    y = rng.choice(["a", "b"], 150)
    common = rng.choice(["p", "q", "r"], 150)
    rare = np.where(np.arange(150) < 6, "yes", "no")
    data = tables.as_file({"common": common, "m": rng.normal(size=150), "rare": rare, "class": y}, target="class")
    result = fg.Differences().run(data.with_features(["common", "m", "rare"]))
    counts = stats.contingency.crosstab(y, common).count
    assert result.p_values[0] == pytest.approx(stats.chi2_contingency(counts).pvalue)
    assert result.p_values[2] == pytest.approx(stats.fisher_exact(stats.contingency.crosstab(y, rare).count).pvalue)
    shares = counts / counts.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(result.shares(0), shares)
    assert abs(result.effect_sizes[0]) == pytest.approx(np.abs(np.diff(2 * np.arcsin(shares**0.5), axis=0)).max())


@pytest.mark.parametrize(("case", "n"), [("skewed, unequal sizes", 10), ("5 and 30", 5)])
def test_a_skewed_or_dwarfed_group_gets_the_larger_of_two_p_values(case, n):
    data = difference_cases.NOISE[case](0)
    x = np.column_stack([column.values for column in data.features])
    welch, pooled = (stats.ttest_ind(x[:n], x[n:], equal_var=equal).pvalue for equal in (False, True))
    result = fg.Differences().run(data)
    np.testing.assert_allclose(result.p_values, np.maximum(welch, pooled))
    assert "pooled_columns" in notes(result)


def test_groups_too_small_for_welch_are_said_to_be():
    for table in difference_cases.SMALL_GROUPS.values():
        assert "small_groups" in notes(fg.Differences().run(table(0)))
    assert "small_groups" not in notes(fg.Differences().run(difference_cases.NOISE["3 and 3"](0)))


@pytest.mark.parametrize("steps", [[], ["log"]])
@pytest.mark.parametrize("rule", ["fill", "half-minimum"])
def test_a_filled_gap_counts_only_if_it_means_that_nothing_was_found(rule, steps):
    x, y = blobs(0, 40, 3, classes=2)
    x += 20
    x[:14, 0] = np.nan
    result = fg.Differences().run(fg.Dataset.from_arrays(x, y).with_gap_rule(rule).with_preprocessing(steps))
    values = x[:, 0] if rule == "fill" else np.nan_to_num(x[:, 0], nan=np.nanmin(x[:, 0]) / 2)
    values = np.log10(values) if steps else values
    expected = stats.ttest_ind(values[y == 0], values[y == 1], equal_var=False, nan_policy="omit").pvalue
    assert result.p_values[0] == pytest.approx(expected, rel=1e-6, abs=0)


def test_replicates_count_once_and_pairs_are_paired():
    data = tables.subjects(0)
    means = data.features[0].values.reshape(30, 10).mean(axis=1)
    y = data.target.values[::10]
    expected = stats.ttest_ind(means[y == 0], means[y == 1], equal_var=False).pvalue
    assert fg.Differences().run(data).p_values[0] == pytest.approx(expected)
    pairs = difference_cases.pairs(0)
    values = pairs.features[0].values
    assert fg.Differences().run(pairs).p_values[0] == pytest.approx(stats.ttest_rel(values[::2], values[1::2]).pvalue)


UNTESTABLE = {
    "by_time": lambda: tables.walks(0),
    "mixed_units": lambda: tables.speakers().with_grouping("column", "Speaker"),
    "derived_rows": lambda: tables.generated(0),
    "found_groups": lambda: tables.cleaned(0),
}


@pytest.mark.parametrize("reason", UNTESTABLE)
def test_rows_that_are_not_independent_draws_get_no_p_values(reason):
    result = fg.Differences().run(UNTESTABLE[reason]())
    assert (result.p_values, result.q_values, result.untested.name) == (None, None, reason)
    assert np.isfinite(result.effect_sizes).all()
    assert "No p-values" in result.finding()


def test_found_groups_get_effect_sizes_and_no_p_values(sample):
    data = sample("iris")
    labels = fg.KMeans(k=4).run(data).labels
    added = data.with_added("Cluster", np.arange(150), labels, "category")
    by_column = fg.Differences(by="Cluster").run(added)
    directly = fg.Differences(by=fg.KMeans(k=4)).run(data)
    np.testing.assert_array_equal(by_column.effect_sizes, directly.effect_sizes)
    own = data.with_class(np.arange(20), "a").with_class(np.arange(60, 90), "b")
    others = [
        fg.Differences().run(added.with_role(["Cluster"], "target")),
        fg.Differences(rows=labels == 0).run(data),
        fg.Differences(by="My classes").run(own),
    ]
    assert all(result.p_values is None for result in (by_column, directly, *others))
    assert fg.Differences().run(added).p_values is not None


def test_clusters_are_described_and_have_typical_rows():
    x = np.random.default_rng(0).normal(size=(90, 4))
    x[:60] += [9, 7, -8, 0]
    x[5] = x[:60].mean(axis=0)
    result = fg.Differences(by=fg.KMeans(k=2)).run(fg.Dataset.from_arrays(x, names=list("abcd")))
    assert result.descriptions == ["high in a and b, low in c", "high in c, low in a and b"]
    assert result.typical_rows[0][0] == 5
    assert dict(result.tables()["groups"])["Most typical rows"][0].startswith("6, ")


def test_a_feature_is_not_compared_by_itself(sample):
    data = sample("penguins").with_role(["island"], "feature")
    result = fg.Differences(by="island").run(data)
    is_itself = [feature.name == "island" for feature in data.features]
    assert np.isnan(result.effect_sizes).tolist() == np.isnan(result.q_values).tolist() == is_itself


def test_refusals(sample):
    for name, settings in {
        "needs_classes": {"by": "body_mass_g"},
        "no_such_column": {"by": "wings"},
        "no_selection": {"by": "rows:selected"},
        "no_such_row": {"rows": [999]},
        "one_class": {"rows": range(344)},
    }.items():
        with problem(name):
            fg.Differences(**settings).run(sample("penguins"))
    for settings in ({"rows": [-1]}, {"by": fg.Pca()}, {"by": "clusters:kmeans", "clustering": {"kk": 1}}):
        with problem("bad_setting"):
            fg.Differences(**settings)


def test_found_columns_and_the_selection_survive_a_project_and_reload(tmp_path, capsys):
    path = tmp_path / "t.csv"
    x, _ = blobs(0, 30, 2)
    lines = [f"r{i},{a},{b}" for i, (a, b) in enumerate(x)]
    path.write_text("\n".join(["id,a,b", *lines]))
    work = work_on(fg.load(path), path).comparing([0, 3, 6])
    analysis = work.analysis("differences")
    exec(script(work, analysis, work.data), {})
    finding = capsys.readouterr().out.splitlines()[0]
    work = work.with_added_columns(work.data.with_added("Cluster", np.arange(30), np.arange(30) % 3, "category"))
    save(Project(work), tmp_path / "w.foldgui")
    opened = open_project(tmp_path / "w.foldgui").work
    assert (opened.data.found_columns, opened.analysis("differences")) == (("Cluster",), analysis)
    assert main(["run", "differences", str(tmp_path / "w.foldgui"), "--view", "kmeans/differences"]) == 0
    assert json.loads(capsys.readouterr().out)["finding"] == finding
    path.write_text("\n".join(["id,a,b", *lines[1:]]))
    fresh = reloaded(work, fg.load(path)).work
    assert (fresh.data.found_columns, fresh.analysis("differences").rows) == (("Cluster",), (2, 5))
    assert work.with_painted(work.data.taken(np.arange(1, 30))).analysis("differences").rows == ()


def test_clusters_in_an_older_project_count_as_found():
    columns = [{"name": name, "kind": "category", "log_shift": None} for name in ("sex", "Cluster")]
    edits = [{"name": "added_columns", "arguments": [["Cluster"]]}]
    document = {"data": {"columns": columns}, "recipe": {"edits": edits}}
    document |= {"shown": [], "titles": {}, "chosen_views": {}, "notes": {}}
    MIGRATIONS[3](document)
    assert document["data"]["found_columns"] == ["Cluster"]
