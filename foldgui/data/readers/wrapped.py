"""Lines that are each in one pair of quotes, as a spreadsheet saves a file that it opened into a single column."""

import io
import re
from collections.abc import Iterable

from foldgui.base.progress import Progress
from foldgui.data.limits import check_memory
from foldgui.data.readers.numbers import parse
from foldgui.data.readers.separators import MARKS, guess_separator, split

_WRAPPED = re.compile(r'"((?:[^"]++|"")*+)";*(\r\n?|\n|)')  # empty cells may follow
_LINES_PER_REPORT = 10_000


def _unwrapped(line: str) -> str:
    found = _WRAPPED.fullmatch(line)
    return found[1].replace('""', '"') + found[2] if found else line


def are_wrapped(lines: list[str]) -> bool:
    """Whether the first lines of a file are a regular table once their quotes are taken off."""
    lines = [line for line in lines if line.strip()]
    wrapped = [line for line in lines if _WRAPPED.fullmatch(line)]
    # Only the lines with quotes of their own may have been wrapped, such as the header.
    if len(lines) < 2 or (2 * len(wrapped) <= len(lines) and not any('""' in line for line in wrapped)):
        return False
    inner = list(map(_unwrapped, lines))
    separator = guess_separator(inner)
    if separator not in MARKS or separator == "spaces" or all(parse(line.strip()) for line in inner):
        return False
    widths = {len(row) for row in split(inner, separator, whole=False)}
    return len(widths) == 1 and widths != {1}


def unwrap(lines: Iterable[str], size: int, progress: Progress) -> io.BytesIO:
    """`size` is that of the file, in bytes."""
    check_memory(2 * size)
    plain = io.BytesIO()
    for count, line in enumerate(lines):
        if count % _LINES_PER_REPORT == 0:
            progress(plain.tell() / size, None)
        plain.write(_unwrapped(line).encode())
    plain.seek(0)
    return plain
