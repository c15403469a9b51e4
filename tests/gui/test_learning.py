"""The view of learned prototypes."""

import numpy as np

from foldgui.views.picture import Area, Gallery


def test_it_is_replayed_in_one_window_with_a_region_for_each_class(ui):
    ui.open("sample:iris")
    ui.view("folds/prototypes")
    assert not ui.layers(Area)
    ui.press("Watch it in two components")
    rows, prototypes = ui.layers()
    window = ui.panel.picture.charts[0].x.span
    assert sorted(rows.rows) == list(range(150))
    assert len(ui.layers(Area)) == 3
    ui.set(round=0)
    assert ui.sentence.startswith("Learning: round 0 of 40.")
    assert not np.allclose(ui.layers()[1].xy, prototypes.xy)
    assert ui.panel.picture.charts[0].x.span == window


def test_prototypes_of_images_are_images(ui):
    ui.open("sample:mnist-5k")
    ui.view("folds/prototypes")
    (gallery,) = ui.layers(Gallery, chart=1)
    assert gallery.images.shape == (100, 28, 28)
    assert list(gallery.captions) == [str(index // 10) for index in range(100)]
