"""Makes the pictures in docs/images from the real window.

xvfb-run -s "-screen 0 1366x768x24" .venv/bin/python tests/screenshots.py
"""

import os
import tempfile
from pathlib import Path

from foldgui.base.places import DOCS, writable_folder
from foldgui.gui.shell.app import application
from foldgui.gui.shell.self_test import settle
from foldgui.gui.shell.window import Window
from foldgui.gui.widgets import basic
from foldgui.views.effects import Change

SHOTS = {
    "pca": ("en", "penguins", "pca/biplot", {"ellipses": "rows"}),
    "knn": ("en", "mnist-5k", "knn/mistakes", {"k": 5}),
    "svm": ("en", "moons", "svm/boundary", {"c": 10}),
    "fold-merge": ("en", "mnist", "fold-merge/trade-offs", {}),
    "lab": ("zh_CN", "circles", "svm/lift", {"kernel": "poly", "degree": 2}),
}


def shoot(name, language, sample, view, settings):
    application(language)
    window = Window()
    window.resize(1366, 768)
    window.begin(f"sample:{sample}")
    settle(window)
    if name == "lab":
        window.labs.start("6-kernels")
        window.docks["lessons"].forward.click()
    window.show_dock(*view.split("/"))
    settle(window)
    window.active_panel().carry_out(Change(settings))
    for _ in range(60):  # until the map has its final shape and the progress bar is gone
        settle(window)
    path = DOCS / "images" / f"{name}.png"
    window.grab().save(str(path))
    window.close()


if __name__ == "__main__":
    os.environ.setdefault("NUMBA_CACHE_DIR", str(writable_folder("kernels")))
    basic.ask_to_save = lambda _: False
    (DOCS / "images").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        for name, shot in SHOTS.items():
            os.environ["FOLDGUI_HOME"] = str(Path(home) / name)
            shoot(name, *shot)
