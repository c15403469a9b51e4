"""Whether the samples of a table are in its columns: surely, perhaps, or not."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Literal

from foldgui.data.readers import layout_words as words
from foldgui.data.readers.annotations import (
    SAMPLED_ROWS,
    is_ordered,
    measured_columns,
    sample_columns,
    size_of,
    values_in,
)
from foldgui.data.readers.header import is_unit
from foldgui.data.readers.layout_words import plain
from foldgui.data.readers.numbers import is_gap, parse
from foldgui.data.readers.preamble import Preamble, title_of
from foldgui.data.readers.shape import SAMPLED_COLUMNS, Row, Shape

Verdict = Literal["surely", "perhaps", "no"]

_FEWEST_SAMPLES = 3  # fewer are not worth turning unasked
_FEWEST_FEATURES = 10  # for a question; a shorter table is taken in at a glance
_FEWEST_POINTS = 30  # of a spectrum whose axis has no name
_LEAST_WAVELENGTH = 150  # nm, or cm-1; counters and times start lower
_ALIKE = 1.0  # powers of ten between the usual values of samples, the outer fifths aside
_ABOUT_COLUMNS = re.compile(
    r"units?|单位|(data ?)?types?|formats?|methods?|roles?|scale|numeric(al)?|numbers?|int(eger)?\d*|float\d*|double|"
    r"real|string|text|continuous|discrete|nominal|ordinal|categorical|inputs?|outputs?|mean|sd|min|max"
)
_SYMBOL = re.compile(r"([A-Z][A-Za-z]{1,7})(\d[A-Za-z\d.-]{0,6})?")  # of a gene, such as TP53 or Actb


def samples_in_columns(preamble: Preamble, shape: Shape) -> Verdict:
    if len(shape.numeric) < 2 or len(preamble.body) < 2:
        return "no"
    preamble = _narrowed(preamble)
    titles = list(map(plain, preamble.names))
    is_program_output = _is_peak_table(titles) or _is_gene_table(titles)
    names_features = _names_features(preamble, titles)
    if not (preamble.labels or is_program_output or names_features):
        return "no"

    samples = list(sample_columns(preamble, shape))
    if len(samples) < 2:
        return "no"
    if _has_titled_classes(preamble, samples) or (is_program_output and measured_columns(preamble.names)):
        return "surely"
    if len(samples) < _FEWEST_SAMPLES or all(words.STATISTIC.fullmatch(titles[index]) for index in samples):
        return "no"
    are_alike = _are_alike(preamble.body, samples)
    are_numbered = _mostly([re.search(r"\d", preamble.names[index]) for index in samples])
    if is_program_output:
        return "surely" if are_alike else "perhaps" if are_numbered else "no"
    if are_alike and any(_holds_classes(row, samples) for row in preamble.below[:1]) and _all_differ(preamble, samples):
        return "surely" if are_numbered and preamble.below[0][0].strip() else "perhaps"
    return "perhaps" if names_features and are_alike else "no"


def _narrowed(preamble: Preamble) -> Preamble:
    if len(preamble.names) <= SAMPLED_COLUMNS:
        return preamble
    above, below, body = (
        [row[:SAMPLED_COLUMNS] for row in rows] for rows in (preamble.above, preamble.below, preamble.body)
    )
    return replace(preamble, names=preamble.names[:SAMPLED_COLUMNS], above=above, below=below, body=body)


def _mostly(truths: Sequence[object]) -> bool:
    return 2 * sum(map(bool, truths)) > len(truths)


def _is_peak_table(titles: list[str]) -> bool:
    return any(map(words.RETENTION.fullmatch, titles)) and any(map(words.MASS.fullmatch, titles))


def _is_gene_table(titles: list[str]) -> bool:
    """With the place of each gene, as featureCounts writes it."""
    return (
        words.FEATURES.fullmatch(titles[0]) is not None
        and sum(bool(words.LOCUS.fullmatch(title)) for title in titles) > 2
    )


def _names_features(preamble: Preamble, titles: list[str]) -> bool:
    """Whether the rows are named as genes, compounds or wavelengths are, or the columns as samples are."""
    body = preamble.body
    if len(body) < _FEWEST_FEATURES:
        return False
    firsts = [row[0].strip() for row in body[:SAMPLED_ROWS]]
    if 2 * len(set(firsts)) <= len(firsts):
        return False
    if parse(firsts[0]) and _is_spectral_axis(titles[0], values_in(body[:SAMPLED_ROWS], 0)):
        return True
    header_holds_classes = words.CLASSES.fullmatch(titles[0]) and 2 * len(set(titles[1:])) < len(titles)
    # Protein may head a list of proteins, or their measured share.
    listing = [title for title, cell in zip(titles[:2], body[0]) if not (parse(cell) and re.search("[.,]", cell))]
    if header_holds_classes or any(map(words.FEATURES.fullmatch, listing)):
        return True
    if len(titles) > _FEWEST_SAMPLES and _mostly(
        [words.SAMPLE_NAME.fullmatch(title) for title in titles[:SAMPLED_ROWS]]
    ):
        return not parse(firsts[0]) or is_ordered(values_in(body[:SAMPLED_ROWS], 0))
    return all(words.ACCESSION.fullmatch(plain(name)) for name in firsts[:3]) or _are_symbols(firsts)


def _is_spectral_axis(title: str, values: list[float]) -> bool:
    if not is_ordered(values):
        return False
    if words.AXIS.fullmatch(title):
        return True
    steps = [abs(after - before) for before, after in pairwise(values)]
    may_be_dates = min(steps) < 1 and 1800 < values[0] < 2100  # years with their quarters or months
    may_count = (min(steps) == 1 or may_be_dates) and values[0] < values[1]
    is_even = max(steps) < 1.5 * min(steps)  # an instrument's pixels are not quite evenly spaced
    return (
        not title and len(values) >= _FEWEST_POINTS and min(values) >= _LEAST_WAVELENGTH and is_even and not may_count
    )


def _are_symbols(names: list[str]) -> bool:
    """Unlike the codes of samples, they have many stems; unlike the names of places, many have digits."""
    found = [match for name in names if (match := _SYMBOL.fullmatch(name))]
    stems = {match[1] for match in found}
    with_digits = sum(match[2] is not None for match in found)
    return len(found) >= 0.75 * SAMPLED_ROWS and 3 * len(stems) > len(found) and 3 * with_digits > len(found)


def _all_differ(preamble: Preamble, samples: list[int]) -> bool:
    return len({preamble.names[index] for index in samples}) == len(samples)


def _has_titled_classes(preamble: Preamble, samples: list[int]) -> bool:
    """Whether a row is called Label, Class or the like, and is not just one of many rows of that name."""
    for row in preamble.labels:
        title = title_of(row)
        if not words.CLASSES.fullmatch(plain(title)) or any(other[0].strip() == title for other in preamble.body):
            continue
        cells = [row[index].strip() for index in samples if not is_gap(row[index])]
        are_words = not any(map(parse, cells))
        repeat = 2 * len(set(cells)) <= len(cells)
        if are_words and len(set(cells)) < len(cells) and _all_differ(preamble, samples):
            return True
        # "Treatment" or "Group 1" can name a row of measurements, which may repeat by chance.
        is_plainly_titled = re.search("label|class|group", plain(title)) or words.SAMPLES.fullmatch(
            plain(preamble.names[0])
        )
        if repeat and len(cells) > _FEWEST_SAMPLES and is_plainly_titled:
            return True
    return False


def _holds_classes(row: Row, samples: list[int]) -> bool:
    """Words that come again and again, and are neither units nor kinds of column."""
    counts = Counter(row[index].strip() for index in samples if not is_gap(row[index]))
    if len(counts) < 2 or 2 * len(counts) > counts.total() or 2 * counts.total() <= len(samples):
        return False
    if _ABOUT_COLUMNS.fullmatch(plain(row[0])) or _mostly([parse(cell) for cell in counts]):
        return False
    others = [is_unit(cell) or re.search("[/%°]", cell) or _ABOUT_COLUMNS.fullmatch(plain(cell)) for cell in counts]
    return 2 * sum(map(bool, others)) < len(counts)


def _are_alike(body: list[Row], samples: list[int]) -> bool:
    """Samples hold values of much the same size. Different quantities seldom do."""
    sizes = sorted(size for index in samples[:SAMPLED_ROWS] if (size := size_of(body, index)) is not None)
    outer = len(sizes) // 5  # blanks, for instance
    return len(sizes) > 1 and sizes[-1 - outer] - sizes[outer] <= _ALIKE
