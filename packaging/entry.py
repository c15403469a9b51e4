"""The first code that a bundle runs."""

import os
import sys

from foldgui.cli import main

# A windowed program on Windows has no streams, and libraries write to them without looking.
for name in ("stdout", "stderr"):
    if getattr(sys, name) is None:
        setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115, PTH123

# The loader has read the bundle's library path by now. A browser or file manager must not inherit it.
if sys.platform == "linux":
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original

sys.exit(main())
