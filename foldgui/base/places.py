"""Where shipped files lie, and where foldgui may write."""

import os
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel holds the resources inside the package; a checkout keeps them beside it.
RESOURCES = _PACKAGE / "resources" if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent / "resources"
DOCS = RESOURCES / "docs" if (RESOURCES / "docs").is_dir() else _PACKAGE.parent / "docs"


def writable_folder(kind: str) -> Path:
    """The user's own folder for one kind of file, or a temporary one where home is read-only."""
    home = os.environ.get("FOLDGUI_HOME") or platformdirs.user_data_path("foldgui", appauthor=False)
    folder = Path(home) / kind
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder if os.access(folder, os.W_OK) else _spare_folder(kind)


@cache
def _spare_folder(kind: str) -> Path:
    # Never a guessable name: numba runs what it finds in its cache.
    return Path(tempfile.mkdtemp(prefix=f"foldgui-{kind}-"))
