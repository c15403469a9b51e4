"""In a table whose samples are in columns: which columns are samples, and which describe the features."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median

from foldgui.data.readers import layout_words as words
from foldgui.data.readers.layout_words import plain
from foldgui.data.readers.numbers import is_gap, parse
from foldgui.data.readers.preamble import Preamble, title_of
from foldgui.data.readers.shape import SAMPLED_COLUMNS, Row, Shape

SAMPLED_ROWS = 40  # enough for a column's usual size

# Where a program writes several columns for each sample, the first of these that occurs is the measurement.
_MEASURES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(.+) peak area",  # MZmine
        r"datafile:(.+):area",
        r"(.+) peak height",
        r"datafile:(.+):height",
        r"norm\. area: (.+)",  # Compound Discoverer
        r"area: (.+)",
        r"lfq intensity (.+)",  # MaxQuant
    )
]
_DESCRIBING = (words.MASS, words.RETENTION, words.AXIS, words.KEY, words.LOCUS, words.PROPERTY, words.FEATURES)
_SAME_SIZE = 0.5  # powers of ten between the usual values of two samples, at most
_OTHER_SIZE = 1.0  # and between those of a sample and of a column that is also named unlike one, at least
_FEWEST_ORDERED = 8  # measurements fall in order by chance once in 20,000 times


@dataclass(frozen=True)
class Naming:
    """The columns that name the features."""

    name: int | None
    keys: tuple[int, ...]  # what tells features apart where their name is missing or shared

    @property
    def columns(self) -> tuple[int, ...]:
        return self.keys if self.name is None else (self.name, *self.keys)

    def names(self, cells: Mapping[int, Sequence[str]], count: int) -> list[str]:
        """For `count` rows, whose `cells` are given by column."""
        blank = [""] * count
        names = blank if self.name is None else [" ".join(cell.split()) for cell in cells[self.name]]
        if not self.keys:
            return names
        keys = ["/".join(map(str.strip, parts)) for parts in zip(*(cells[index] for index in self.keys))]
        uses = Counter(names)
        return [
            key if _is_nameless(name) else name if uses[name] == 1 else f"{name} ({key})"
            for name, key in zip(names, keys)
        ]


def _is_nameless(name: str) -> bool:
    return is_gap(name) and name != "Na"  # sodium


def values_in(body: list[Row], column: int) -> list[float]:
    numbers = (parse(row[column]) for row in body)
    return [(number.comma if number.point is None else number.point) or 0 for number in numbers if number]


def size_of(body: list[Row], column: int) -> float | None:
    """The usual power of ten of a column's values; None if all are 0 or gaps."""
    values = [abs(value) for value in values_in(body[:SAMPLED_ROWS], column) if value]
    return math.log10(median(values)) if values else None


def is_ordered(values: list[float]) -> bool:
    """Whether they only rise or only fall, as along an axis."""
    rises = {after > before if after != before else None for before, after in pairwise(values)}
    return len(values) >= _FEWEST_ORDERED and rises in ({True}, {False})


def measured_columns(names: Row) -> dict[int, str]:
    """The sample in each column that is named as a measurement of one, such as "run 1 Peak area"."""
    for pattern in _MEASURES:
        found = {index: match[1] for index, name in enumerate(names) if (match := pattern.fullmatch(name))}
        found = {index: name for index, name in found.items() if not words.STATISTIC.fullmatch(plain(name))}
        if found:
            return found
    return {}


def sample_columns(preamble: Preamble, shape: Shape) -> dict[int, str]:
    """The name of the sample in each column that holds one."""
    names = preamble.names
    if not shape.numeric:
        return dict(list(enumerate(names))[1:])
    if measured := measured_columns(names):
        return measured
    numeric = [
        index for index in range(_first_possible(preamble), len(names)) if _may_hold_numbers(preamble, shape, index)
    ]
    counts = _peak_counts(preamble)
    possible = [index for index in numeric if index not in counts and not _describes(plain(names[index]))]
    summaries = _summaries(preamble, possible)
    found = [index for index in _main_runs(preamble.body, possible) if index not in summaries]
    found = _without_strangers(preamble, found)
    return {index: names[index] for index in found or numeric}


def _describes(name: str) -> bool:
    return any(pattern.fullmatch(name) for pattern in _DESCRIBING)


def _first_possible(preamble: Preamble) -> int:
    """The index of the first column that could be a sample."""
    titled = [row for row in preamble.labels if words.CLASSES.fullmatch(plain(title_of(row)))]
    if titled:
        return next(index for index, cell in enumerate(titled[0]) if cell.strip()) + 1
    corner = preamble.names[0]
    is_headed = any(preamble.names)
    names_rows = (is_headed and not corner) or words.SAMPLES.fullmatch(plain(corner)) is not None
    titles_labels = any(row[0].strip() and row.count(row[0]) == 1 for row in preamble.below)
    return int(names_rows or titles_labels or is_ordered(values_in(preamble.body[:SAMPLED_ROWS], 0)))


def _may_hold_numbers(preamble: Preamble, shape: Shape, index: int) -> bool:
    """A sample can be empty in the first rows, and is then known by having a name."""
    if index < SAMPLED_COLUMNS and index not in shape.labels:
        return index in shape.numeric
    cells = [row[index] for row in preamble.body[:SAMPLED_ROWS] if not is_gap(row[index])]
    if not cells:
        return bool(preamble.names[index])
    return 2 * sum(parse(cell) is not None for cell in cells) >= len(cells)


def _peak_counts(preamble: Preamble) -> range:
    """After `npeaks`, XCMS counts the peaks of each class, under the name of the class."""
    place = _first(preamble.names[:SAMPLED_COLUMNS], words.PEAK_COUNT)
    if place is None:
        return range(0)
    most = max(values_in(preamble.body, place), default=0)
    stop = place + 1
    while stop < len(preamble.names):
        values = values_in(preamble.body, stop)
        if not values or not all(value % 1 == 0 and value <= most for value in values):
            break
        stop += 1
    return range(place, stop)


def _summaries(preamble: Preamble, columns: list[int]) -> set[int]:
    """Means and tests over the samples. MS-DIAL calls them so in the row above the names."""
    rows = [preamble.names, *preamble.above[-1:]]
    found = {index for index in columns if any(words.STATISTIC.fullmatch(plain(row[index])) for row in rows)}
    return found if len(found) < len(columns) else set()


def _main_runs(body: list[Row], columns: list[int]) -> list[int]:
    """The longest run of neighbours, and the runs with values of its size. The rest lie among annotations."""
    runs = [[index for _, index in run] for _, run in groupby(enumerate(columns), lambda pair: pair[1] - pair[0])]
    alternate = len(runs) > 2 and len(set(map(len, runs))) == 1  # each sample has an axis or a flag beside it
    if len(runs) < 2 or alternate:
        return columns
    longest = max(reversed(runs), key=len)
    size = _usual_size(body, longest)
    alike = [run for run in runs if run is longest or abs(_usual_size(body, run) - size) <= _SAME_SIZE]
    return [index for run in alike for index in run]


def _usual_size(body: list[Row], columns: list[int]) -> float:
    """NaN if they hold only zeros and gaps."""
    sizes = [size for index in columns[:10] if (size := size_of(body, index)) is not None]
    return median(sizes) if sizes else math.nan


def _without_strangers(preamble: Preamble, columns: list[int]) -> list[int]:
    """An annotation of unknown name lacks the class or the number that most samples have, and differs in size."""
    if preamble.below:
        usual = [index for index in columns if preamble.below[0][index].strip()]
    else:
        usual = [index for index in columns if re.search(r"\d|blank", preamble.names[index], re.IGNORECASE)]
    if 2 * len(usual) <= len(columns):
        return columns
    size = _usual_size(preamble.body, usual)
    odd = set(columns) - set(usual)
    strangers = {index for index in odd if abs(_usual_size(preamble.body, [index]) - size) > _OTHER_SIZE}
    return [index for index in columns if index not in strangers]


def naming_of(preamble: Preamble, samples: Mapping[int, str]) -> Naming:
    """A column of names is preferred; then one of IDs in words, then m/z with retention time, then any other."""
    others = [index for index in range(len(preamble.names)) if index not in samples]
    names = ["" if index in samples else name for index, name in enumerate(preamble.names)]
    body = preamble.body[:SAMPLED_ROWS]
    texts = [index for index in others if any(not is_gap(row[index]) and not parse(row[index]) for row in body)]
    named = [index for index in others if words.NAME.fullmatch(plain(names[index]))]
    name = next((index for index in named if index in texts), None)

    def is_key(index: int) -> bool:
        is_called_so = index == 0 or words.KEY.fullmatch(plain(names[index])) is not None
        return is_called_so and index != name and 2 * len({row[index] for row in body}) > len(body)

    mass = _first(names, words.MASS)
    retention = _first(names, words.RETENTION)
    choices = [
        *([index] for index in texts if is_key(index)),
        *([[mass, retention]] if mass is not None and retention is not None else []),
        *([index] for index in others if words.AXIS.fullmatch(plain(names[index]))),
        *([index] for index in others if is_key(index)),
    ]
    if name is None and not choices:
        name = next(iter(texts or [index for index in others if index < min(samples, default=0)]), None)
    return Naming(name, tuple(choices[0]) if choices else ())


def _first(names: Row, pattern: re.Pattern[str]) -> int | None:
    return next((index for index, name in enumerate(names) if pattern.fullmatch(plain(name))), None)
