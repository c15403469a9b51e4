"""Cutting lines of text into cells, and guessing what to cut them at."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress

from foldgui.base.problem import Problem
from foldgui.data.readers.numbers import is_gap, parse
from foldgui.data.readers.plan import HEAD_ROWS
from foldgui.data.readers.shape import Row

MARKS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "spaces": " ", "wide_comma": "，"}

_CANDIDATES = ("tab", "semicolon", "comma", "bar", "wide_comma", "spaces", "aligned", "none")  # the first wins a tie
_LONGEST_TRIAL_LINE = 20_000
_EDGE_ROWS = 30  # at each end of a file, where titles and footnotes stand


def split(lines: Iterable[str], separator: str | None, whole: bool = True) -> Iterator[Row]:
    """`whole` says that the lines are all of the file, so that a quote left open is a fault."""
    if separator == "none":
        return ([line.strip().strip('"')] for line in lines)
    if separator == "aligned":
        return (re.split(r"\s{2,}|\t", line.strip()) for line in lines)
    if separator == "spaces":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return _csv_rows(lines, MARKS[separator or "comma"], whole)


def _csv_rows(lines: Iterable[str], mark: str, whole: bool) -> Iterator[Row]:
    ended = False

    def noting_the_end() -> Iterator[str]:
        nonlocal ended
        yield from lines
        ended = True

    count = 0
    with suppress(csv.Error):  # a cell that goes on and on
        for row in csv.reader(noting_the_end(), delimiter=mark, skipinitialspace=True):
            if ended and whole:  # the reader ran out of lines in the middle of this row
                break
            count += 1
            yield row
        else:
            return
    if whole:
        raise Problem(
            "open_quote", "A quote that opens in row {row:,} never closes. The file may be cut off.", row=count + 1
        )


def rejoin_prose(rows: list[Row]) -> None:
    """Spaces also part the words of titles and comments; this joins them again. numpy writes names after a #."""
    widths = Counter(len(row) for row in rows[:HEAD_ROWS] if row)
    usual = widths.most_common(1)[0][0] if widths else 0
    for index, row in enumerate(rows):
        near_top = index < _EDGE_ROWS
        if row and row[0].startswith("#") and not is_gap(row[0]):
            names = [cell for cell in [row[0].lstrip("#"), *row[1:]] if cell]
            below = rows[index + 1][1:] if near_top and index + 1 < len(rows) else []
            stands_over_numbers = bool(below) and all(map(parse, below))
            rows[index] = names if stands_over_numbers and len(names) == usual else [" ".join(row)]
        elif (near_top or index > len(rows) - _EDGE_ROWS) and len(row) not in (0, usual, usual - 1):
            numbers = sum(parse(cell) is not None for cell in row)
            if 2 * numbers < min(len(row), usual):
                rows[index] = [" ".join(row)]


def guess_separator(lines: list[str]) -> str:
    """The one that cuts the most rows into equally many cells, and leaves the most numbers whole."""
    trial = [line[:_LONGEST_TRIAL_LINE] for line in lines if line.strip() and not line.startswith("#")] or lines
    trial = list(map(_without_cut_quote, trial))
    return max(_CANDIDATES, key=lambda separator: _score(trial, separator))


def _without_cut_quote(line: str) -> str:
    was_cut_inside_quotes = len(line) == _LONGEST_TRIAL_LINE and line.count('"') % 2
    return line.rpartition('"')[0] if was_cut_inside_quotes else line


def _score(lines: list[str], separator: str) -> float:
    """From 0 to 1.5, which is for rows of one width that hold nothing but numbers."""
    rows = list(split(lines, separator, whole=False))
    widths = Counter(len(row) for row in rows if len(row) > 1 or separator == "none")
    if not widths:
        return 0
    cells = [cell for row in rows[-40:] for cell in row[:40]]
    numeric_share = sum(len(cell) for cell in cells if parse(cell)) / (sum(map(len, cells)) or 1)
    if separator == "none":
        return _score_of_one_column(cells, numeric_share)
    usual_count = widths.most_common(1)[0][1]
    evenness = (usual_count + 0.5 * (widths.total() - usual_count)) / len(rows)  # another width counts half
    if evenness <= 0.3 and not numeric_share:
        return 0
    # Spaces also stand inside cells, so they give way to a real mark. Where both cut alike, "spaces" beats "aligned".
    handicap = {"spaces": 0.8, "aligned": 0.79}.get(separator, 1)
    return evenness * (0.5 + numeric_share) * handicap


def _score_of_one_column(cells: list[str], numeric_share: float) -> float:
    """From 0.1, which wins when nothing cuts the lines, to just under a separator's best.

    Lines that are all like "1,5" are thus two columns, but under a header of one word they are decimals. The fourth
    power keeps the score low unless nearly all is numbers.
    """
    if all(re.search(r"\d[ ，]\d", cell) for cell in cells[-3:]):
        return 0.1  # "120 340" is far more often two numbers than one
    return 0.1 + 1.3999 * numeric_share**4
