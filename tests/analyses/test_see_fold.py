"""t-SNE, and what each fold keeps."""

import numpy as np
import pytest
from helpers import blobs, notes, problem
from sklearn.decomposition import PCA
from sklearn.neighbors import NearestNeighbors

import foldgui as fg
from foldgui.analyses.see_fold import KINDS
from foldgui.compute.tsne import descent, layout, repulsion
from foldgui.methods.folds import FOLDS

SUPERVISED = [kind.name for kind in FOLDS.kinds() if kind.needs_target]


def neighbours(x):
    return NearestNeighbors(n_neighbors=10).fit(x).kneighbors(return_distance=False)


def share_kept(x, xy):
    return np.mean([len(set(a) & set(b)) for a, b in zip(neighbours(x), neighbours(xy))]) / 10


def test_tsne_keeps_as_many_neighbours_as_scikit_learns_and_says_how_many():
    x, y = blobs(0, 300, 8)
    result = fg.Tsne(scale="none").run(fg.Dataset.from_arrays(x, y))
    assert result.kept.neighbours == pytest.approx(share_kept(x, result.scores), abs=0.002)
    assert result.kept.neighbours > 0.47 - 0.02  # scikit-learn's TSNE(random_state=0) on the same rows
    assert "mean little" in result.finding()


def test_a_large_table_forms_from_a_sample_and_one_seed_gives_one_map(monkeypatch):
    monkeypatch.setattr(layout, "MOST_AT_ONCE", 500)
    monkeypatch.setattr(layout, "SAMPLE_ROWS", 200)
    monkeypatch.setattr(layout, "AFTER_SAMPLE", (layout.AFTER_SAMPLE[0], descent.Phase(80, 1)))
    monkeypatch.setattr(repulsion, "MOST_EXACT", 500)
    data = fg.Dataset.from_arrays(*blobs(1, 1100, 5, spread=4))
    partials = []
    result = fg.Tsne().run(data, lambda fraction, partial=None: partial and partials.append(partial))
    assert len(partials) > 20
    assert all(partial.scores.shape == (1100, 2) and "forming" in partial.finding() for partial in partials)
    assert result.kept.same_class > 0.99
    assert result.kept.neighbours > 0.5
    np.testing.assert_array_equal(fg.Tsne().run(data).scores, result.scores)
    assert not np.array_equal(fg.Tsne(seed=1).run(data).scores, result.scores)


def test_what_pca_keeps_is_what_scikit_learn_finds():
    x, y = blobs(2, 200, 6)
    kept = fg.SeeFold(scale="none").run(fg.Dataset.from_arrays(x + 1000, y)).end.kept
    pca = PCA(2).fit(x)
    assert kept.variance == pytest.approx(pca.explained_variance_ratio_.sum())
    assert kept.neighbours == pytest.approx(share_kept(x, pca.transform(x)), abs=0.002)
    assert kept.same_class == pytest.approx(np.mean(y[neighbours(pca.transform(x))] == y[:, None]))


@pytest.mark.parametrize("kind", SUPERVISED)
def test_a_fold_that_knows_the_target_does_not_part_noise(kind):
    x, y = blobs(3, 120, 300, spread=0)
    result = fg.SeeFold(kind=kind).run(fg.Dataset.from_arrays(x, y))
    assert result.end.kept.same_class < 0.42  # guessing gets a third
    with problem("no_target"):
        fg.SeeFold(kind=kind).run(fg.Dataset.from_arrays(x))


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind not in SUPERVISED])
def test_the_others_need_no_target_and_take_copies_and_constants(kind):
    x, _ = blobs(4, 4, 3)
    for table in (x[:3], np.tile(x * [1, 0, 1], (9, 1)), np.ones((9, 2)), x[:, :1]):
        result = fg.SeeFold(kind=kind).run(fg.Dataset.from_arrays(table))
        assert len(result.scores) == len(table)
        assert np.isfinite(result.scores).all()
        assert ("clipped" in notes(result)) == (kind == "tsne")


def test_tsne_unrolls_the_sheet_that_pca_flattens(sample):
    sheet = sample("rolled-sheet")
    flattened = fg.SeeFold().run(sheet)
    unrolled = fg.SeeFold(kind="tsne", origin="pca", way=50).run(sheet)
    assert flattened.end.kept.same_class < 0.7
    assert unrolled.end.kept.same_class > 0.95
    assert unrolled.start is flattened.end, "the fold that was just left is not computed again"
