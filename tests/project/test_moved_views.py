"""Projects and labs of earlier releases follow a view that has moved."""

from foldgui.labs.lesson import parse
from foldgui.project.migrations import MIGRATIONS, MOVED_VIEWS
from foldgui.views.panels import VIEWS


def test_every_moved_view_is_gone_and_has_a_new_place_that_labs_find():
    for old, new in MOVED_VIEWS.items():
        assert old not in VIEWS
        assert parse(f"# A lab\n\n## A step\n@data sample:iris\n@show {old}\n").steps[0].show == new


def test_a_project_keeps_the_titles_and_notes_of_a_moved_view():
    document = {
        "data": {"columns": []},
        "recipe": {"edits": []},
        "shown": ["merge/beside", "pca/scores"],
        "titles": {"merge/beside": {"title": "Mine"}},
        "chosen_views": {"merge": "residuals"},
        "notes": {"merge": "second", "fold-merge": "first"},
    }
    MIGRATIONS[3](document)
    assert document["shown"] == ["fold-merge/generated", "pca/scores"]
    assert document["titles"] == {"fold-merge/generated": {"title": "Mine"}}
    assert document["chosen_views"] == {"fold-merge": "residuals"}
    assert document["notes"] == {"fold-merge": "first\n\nsecond"}
