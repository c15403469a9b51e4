"""How a file is read. Whatever is left at None is guessed."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from foldgui.base.problem import Problem
from foldgui.base.settings import Settings, setting
from foldgui.base.text import listing, mark

ENCODINGS = {
    "utf_8": mark("UTF-8"),
    "utf_16": mark("UTF-16"),
    "gb18030": mark("GBK (Simplified Chinese)"),
    "big5": mark("Big5 (Traditional Chinese)"),
    "cp1252": mark("Western (Windows-1252)"),
}


def _is_text(data: Any) -> bool:
    return data.source.used.encoding is not None


@dataclass(frozen=True, kw_only=True)
class ImportOptions(Settings):
    sheet: str | None = setting(
        None,
        mark("Sheet"),
        mark("The sheet of a workbook, or the matrix of a .mat or .npz file."),
        offer=lambda data: {name: name for name in data.source.sheets},
        needs=lambda data: len(data.source.sheets) > 1,
    )
    encoding: str | None = setting(
        None, mark("Encoding"), mark("Change it if letters look garbled."), choices=ENCODINGS, needs=_is_text
    )
    separator: str | None = setting(
        None,
        mark("Separator"),
        mark("What stands between the cells of a row."),
        needs=lambda data: data.source.used.separator is not None,
        choices={
            "comma": mark("Comma"),
            "semicolon": mark("Semicolon"),
            "tab": mark("Tab"),
            "bar": mark("Vertical bar"),
            "wide_comma": mark("Full-width comma"),
            "spaces": mark("Spaces"),
            "aligned": mark("Two or more spaces"),
            "none": mark("None: one column"),
        },
    )
    decimal: str | None = setting(
        None,
        mark("Decimal mark"),
        mark("The other mark is taken to group thousands."),
        choices={"point": mark("Point: 1,234.5"), "comma": mark("Comma: 1.234,5")},
    )
    skip_top: int | None = setting(
        None,
        mark("Rows to skip above"),
        mark("Titles and blank rows above the table."),
        low=0,
        high=10**6,
    )
    header_rows: int | None = setting(
        None,
        mark("Header rows"),
        mark("How many rows hold names or units; 0 if the data start at once."),
        low=0,
        high=10,
    )
    skip_bottom: int | None = setting(
        None,
        mark("Rows to skip below"),
        mark("Totals and footnotes below the table. Blank rows do not count."),
        low=0,
        high=10**6,
    )
    below_limit: str = setting(
        "half",
        mark("Values like <0.01"),
        mark("What stands in for a value below the limit of detection."),
        choices={
            "half": mark("Half the limit"),
            "limit": mark("The limit"),
            "zero": mark("Zero"),
            "gap": mark("A gap"),
        },
    )
    nd_is_low: bool = setting(
        False,
        mark("“ND” means not detected"),
        mark("It then lies below the limit, like <0.01. Otherwise it means no data, and is a gap."),
    )
    transpose: bool | None = setting(
        None,
        mark("Samples are in columns"),
        mark("Turn the table, so that each column becomes a row."),
        choices={True: mark("Yes"), False: mark("No")},
    )
    merge_case: bool = setting(
        False,
        mark("Merge names that differ in case"),
        mark("Treat “Male” and “male” as one class, under the commoner spelling."),
    )

    def check_sheet(self, names: Collection[str]) -> None:
        if self.sheet is not None and self.sheet not in names:
            raise Problem(
                "no_such_sheet",
                "There is no sheet “{name}”. There are {names}.",
                name=self.sheet,
                names=listing(names, 8),
            )


@dataclass(frozen=True)
class Source:
    """Where a data set came from, and how it was read."""

    origin: Path | bytes  # a file or folder, or pasted cells in UTF-8
    asked: ImportOptions
    used: ImportOptions  # `asked` with the guesses filled in; None where an option does not apply
    sheets: tuple[str, ...] = ()
