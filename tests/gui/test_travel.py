"""Rows travel between folds, by themselves and under the slider."""

import numpy as np

from foldgui.gui.figure.travel import Travel


def shape_of(xy):
    """Without place or size."""
    centred = xy - xy.mean(axis=0)
    return centred / np.linalg.norm(centred)


def test_rows_travel_from_the_last_fold_and_the_slider_goes_back(ui, monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(Travel, "_share_of_time", lambda self: clock[0])
    ui.open("sample:wine")
    figure = ui.view("folds/see").figure

    def on_screen(share):
        clock[0] = share
        figure.arrange()
        return figure.plots[0].chart.layers[0].xy

    pca = ui.layers()[0].xy
    ui.set(kind="lda")
    lda = ui.layers()[0].xy
    start = on_screen(0)
    np.testing.assert_allclose(shape_of(start), shape_of(pca), atol=1e-9)
    np.testing.assert_allclose(on_screen(0.5), (start + lda) / 2)
    assert on_screen(1) is lda

    ui.set(way=25)
    np.testing.assert_allclose(on_screen(1), 0.75 * start + 0.25 * lda)
    ui.set(kind="none")
    analysis = ui.workspace.work.analysis("see-fold")
    assert (analysis.origin, analysis.way) == ("lda", None)
