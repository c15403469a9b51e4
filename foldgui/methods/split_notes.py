"""Saying which rows were kept together, and asking where the data only hint at it."""

from foldgui.base.problem import Notes, Problem, Reply
from foldgui.base.text import brief, mark
from foldgui.data.dataset import Dataset
from foldgui.methods.space import Space

_SPLIT_FREELY = Reply(mark("Split row by row"), "with_grouping", ("none",))
_TRUST_TEST_ROWS = Reply(mark("Count them"), "with_grouping", ("none",))


def split_notes(space: Space) -> Notes:
    """For a result that is scored on held-out rows."""
    relations = space.data.relations
    groups = space.table.groups
    notes = []
    if relations.column and relations.how == "time":
        name = brief(relations.column.name)
        notes.append(Problem("by_time", "Neighbours in {name} are alike, so blocks of time are held out.", name=name))
    elif relations.column:
        name = brief(relations.column.name)
        notes.append(Problem("grouped", "Rows with the same {name} stay together in every split.", name=name))
    elif groups.has_copies:
        n_copies = len(groups.of_rows) - len(groups.strata)
        notes.append(Problem("copies", "{n:,} rows are copies of others, and stay with them in splits.", n=n_copies))
    questions = [relations.doubt.question()] if relations.doubt else []
    return (*(note.offering(_SPLIT_FREELY) for note in notes), *related_notes(space.data), *questions)


def related_notes(data: Dataset) -> Notes:
    """Of the test rows that training rows give away."""
    related = data.related_test_rows
    column = data.relations.column
    notes = []
    if n := len(related.copied):
        notes.append(Problem("copied_test_rows", "{n:,} test rows are copies of training rows, and do not count.", n=n))
    if (n := len(related.grouped)) and column and data.relations.how == "time":
        notes.append(Problem("shared_time", "The test rows lie between training rows in time, and do not count."))
    elif n and column:
        notes.append(
            Problem(
                "shared_groups",
                "{n:,} test {n:row shares its|rows share their} {name} with training rows, and {n:does|do} not count.",
                n=n,
                name=brief(column.name),
            )
        )
    return tuple(note.offering(_TRUST_TEST_ROWS) for note in notes)
