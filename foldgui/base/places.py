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


def is_writable(folder: Path) -> bool:
    """Make the folder if need be, and really write to it: on Windows, os.access knows nothing of its permissions."""
    probe = folder / f".{secrets.token_hex(8)}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        probe.touch(exist_ok=False)
        probe.unlink()
    except OSError:
        return False
    return True


@cache
def _writable(folder: Path) -> Path:
    if is_writable(folder):
        return folder
    # Never a guessable name: the machine code in the cache of compiled loops is run.
    temporary = Path(tempfile.mkdtemp(prefix=f"foldgui-{folder.name}-"))
    atexit.register(shutil.rmtree, temporary, ignore_errors=True)
    return temporary
