"""Where shipped files lie, and where foldgui may write."""

import atexit
import os
import secrets
import shutil
import tempfile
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
    return _writable(Path(home) / kind)


@cache
def _writable(folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # Really write: on Windows, os.access knows nothing of a folder's permissions.
        (probe := folder / f".{secrets.token_hex(8)}").touch(exist_ok=False)
        probe.unlink()
    except OSError:
        # Never a guessable name: numba runs what it finds in its cache.
        folder = Path(tempfile.mkdtemp(prefix=f"foldgui-{folder.name}-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
