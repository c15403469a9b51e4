"""The top of a table, supposing that its samples are in columns: their names, and the rows that describe them."""

from collections import Counter
from dataclasses import dataclass

from foldgui.data.options import ImportOptions
from foldgui.data.readers.layout_words import AXIS, CLASSES, DESIGN, FEATURES, SAMPLES, plain
from foldgui.data.readers.shape import Row, Shape, filled, is_blank, is_comment

_MOST_NUMBERS_BETWEEN = 4  # rows, such as age and weight, that may stand between two rows of words
_MOSTLY_DISTINCT = 0.7  # of sample names; MS-DIAL repeats a few, over each class's mean and deviation


@dataclass(frozen=True)
class Preamble:
    top: int  # the index of its first row
    start: int  # the index of the first row of measurements
    names: Row  # one for each column; all "" in a table without a header
    above: list[Row]  # the rows that describe the samples, on each side of the names
    below: list[Row]
    body: list[Row]  # the first rows of measurements

    @property
    def labels(self) -> list[Row]:
        return [*self.above, *self.below]


def find_preamble(head: list[Row], shape: Shape, options: ImportOptions, guessed: ImportOptions) -> Preamble:
    """`guessed` has the header that was found for samples in rows."""
    width = Counter(map(len, head[-20:])).most_common(1)[0][0]
    indices = [
        index
        for index in range(options.skip_top or 0, len(head))
        if not is_blank(head[index]) and not is_comment(head[index], width)
    ]
    rows = [head[index] for index in indices]
    width = Counter(map(len, rows[-20:])).most_common(1)[0][0] if rows else width
    place = None if options.header_rows == 0 else _place_of_names(rows, shape)
    if place is None and guessed.header_rows and guessed.skip_top in indices:
        place = indices.index(guessed.skip_top or 0)
    if place is None:
        top = guessed.skip_top or 0
        body = [_fitted(row, width) for index, row in zip(indices, rows) if index >= top]
        return Preamble(top, top, [""] * width, [], [], body)

    first = place
    while first and indices[first - 1] == indices[first] - 1 and _spans_columns(rows[first - 1], width):
        first -= 1
    last = _last_label(rows, place, shape)
    if options.header_rows:
        last = max(place, min(first + options.header_rows, len(rows)) - 1)
    body = rows[last + 1 :]
    names = rows[place]
    if len(names) == width - 1 and any(len(row) == width and row[-1].strip() for row in body):
        names = ["", *names]  # as R writes it
    width = max(width, len(names))
    return Preamble(
        top=indices[first],
        start=indices[last] + 1,
        names=[" ".join(name.split()) for name in _fitted(names, width)],
        above=[_fitted(row, width) for row in rows[first:place]],
        below=[_fitted(row, width) for row in rows[place + 1 : last + 1] if filled(row) > 1],
        body=[_fitted(row, width) for row in body],
    )


def title_of(row: Row) -> str:
    """What a row that describes the samples is called. MS-DIAL writes it just left of the first sample."""
    return next((cell.strip() for cell in row if cell.strip()), "")


def _fitted(row: Row, width: int) -> Row:
    return row if len(row) == width else (row + [""] * width)[:width]


def _place_of_names(rows: list[Row], shape: Shape) -> int | None:
    """The first row to give each column of numbers a name of its own."""
    columns = [index for index in shape.numeric if index]
    for place, row in enumerate(rows[:-1]):
        cells = [row[index].strip() for index in columns if index < len(row) and row[index].strip()]
        if not cells or len(cells) < len(columns) - 1 or not shape.is_wide(row):
            continue
        corner = plain(row[0])
        if SAMPLES.fullmatch(corner) or FEATURES.fullmatch(corner) or AXIS.fullmatch(corner):
            return place
        if CLASSES.fullmatch(corner) or DESIGN.fullmatch(corner):
            continue
        is_distinct = len(set(cells)) >= _MOSTLY_DISTINCT * len(cells)
        if is_distinct and (shape.is_wordy(row) or CLASSES.fullmatch(plain(rows[place + 1][0]))):
            return place
        if shape.is_data(row) and row[0].strip():
            return None
    return None


def _spans_columns(row: Row, width: int) -> bool:
    """Whether a row is filled from some column to the end, but for a few cells. A title is not."""
    start = next(index for index, cell in enumerate(row) if cell.strip())
    return filled(row) > 2 and filled(row) >= 0.75 * (width - start)


def _last_label(rows: list[Row], names: int, shape: Shape) -> int:
    """The place of the last row that describes the samples; `names` if there is none."""
    last = names
    for place in range(names + 1, len(rows) - 1):
        row = rows[place]
        if place > last + 1 + _MOST_NUMBERS_BETWEEN:
            break
        title = plain(title_of(row))
        is_titled = place == last + 1 and (CLASSES.fullmatch(title) or (last > names and DESIGN.fullmatch(title)))
        if is_titled or shape.is_wordy(row):
            last = place
    return last
