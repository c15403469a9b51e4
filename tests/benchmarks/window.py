"""Every view and file operation through the window: from the gesture to the finished picture.

    python tests/benchmarks/window.py [INPUT ...]

It prints each time, the longest stall of the window, and the delay of Stop for work that outlasts `PATIENCE`.
"""

import os
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(name, None)
FOLDER = tempfile.TemporaryDirectory()

import numpy as np  # noqa: E402
from measure import INPUTS, dataset, peak_megabytes, shown  # noqa: E402
from PySide6.QtCore import QEventLoop, Qt, QTimer  # noqa: E402

from foldgui.base.places import writable_folder  # noqa: E402
from foldgui.gui.figure.export import Paper  # noqa: E402
from foldgui.gui.shell.app import application  # noqa: E402
from foldgui.gui.shell.window import Window  # noqa: E402
from foldgui.gui.widgets import basic  # noqa: E402
from foldgui.project.document import Document  # noqa: E402
from foldgui.project.work import Work  # noqa: E402
from foldgui.views.effects import Change  # noqa: E402
from foldgui.views.panels import VIEWS  # noqa: E402

PATIENCE = float(os.environ.get("PATIENCE", "4"))


def timed(window, gesture, done=None):
    """The time until the window is at rest and painted, the longest stall, and the delay of Stop if it was used."""
    loop, ticks, stopped = QEventLoop(), [time.perf_counter()], []

    def tick():
        ticks.append(time.perf_counter())
        if (done or (lambda: window.jobs.idle))():
            loop.quit()
        elif ticks[-1] - ticks[0] > PATIENCE and not stopped:
            stopped.append(ticks[-1])
            window.jobs.stop()

    timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer, timeout=tick)
    timer.start()
    gesture()
    loop.exec()
    timer.stop()
    application("en").processEvents()
    ticks.append(time.perf_counter())
    return ticks[-1] - ticks[0], np.diff(ticks).max(), ticks[-1] - stopped[0] if stopped else None


def gestures(window, data):
    def saving(command, name):
        basic.ask_path = lambda *_, **__: Path(FOLDER.name) / name
        window.commands.trigger(command)

    def exporting(kind):
        basic.ask_path = lambda *_, **__: Path(FOLDER.name) / f"f.{kind}"
        window.exports._export_on(window.panels["pca"], Paper(format=kind))

    window.show_dock("pca", "scores")
    yield "first picture", partial(window.documents._take, Document(Work(data)))
    yield "select half the rows", partial(window.workspace.select, np.arange(len(data) // 2))
    yield "table", partial(window.show_dock, "table")
    grid = window.docks["table"].grid
    yield "sort", partial(grid.horizontalHeader().sectionClicked.emit, 0)
    yield "scroll", grid.scrollToBottom
    yield "select all cells", grid.selectAll
    yield "select nothing", partial(window.workspace.select, np.zeros(0, int))
    for name, (plan, view) in VIEWS.items():
        if not plan.hidden and name != "knn/digit":
            yield name, partial(window.show_dock, plan.name, view.name)
    window.workspace.amend(lambda work: Work(work.data))
    yield "back to PCA", partial(window.show_dock, "pca", "scores")
    yield "save", partial(saving, "save-as", "p.foldgui")
    yield "export CSV", partial(saving, "export-data", "d.csv")
    yield "export xlsx", partial(saving, "export-data", "d.xlsx")
    yield "copy the figure", partial(window.commands.trigger, "copy-figure")
    for kind in ("png", "tiff", "svg", "pdf"):
        yield f"export {kind}", partial(exporting, kind)
    yield "report", partial(saving, "report", "r.html")
    for name in ("p.foldgui", "d.csv", "d.xlsx"):
        if (path := Path(FOLDER.name) / name).exists():
            yield f"open {path.suffix}", partial(window.documents.open, path)
            path.unlink()


def sliders(window):
    from sklearn.datasets import make_moons

    window.documents._take(Document(Work(dataset(*make_moons(2000, noise=0.3, random_state=1)))))
    for view, name, values, fixed in (
        ("svm/boundary", "c", np.geomspace(0.1, 100, 30), {}),
        ("svm/boundary", "gamma", np.geomspace(0.05, 10, 30), {"c": 1.0}),
        ("knn/map", "k", range(1, 31), {}),
        ("chain/squares", "noise_spread", np.linspace(0.5, 2, 30), {"orders": 200}),
    ):
        panel, times = window.panels[view.split("/")[0]], []
        timed(window, partial(window.show_dock, *view.split("/")))
        for value in values:
            old = panel.picture
            change = partial(panel.carry_out, Change({name: value, **fixed}), True)
            times.append(timed(window, change, lambda old=old, panel=panel: panel.picture is not old)[0])
        window.workspace.seal()
        print(f"slider {view} {name}: median {shown(np.median(times))}, worst {shown(max(times))}")


def main(names):
    os.environ.setdefault("NUMBA_CACHE_DIR", str(writable_folder("kernels")))
    os.environ["FOLDGUI_HOME"] = FOLDER.name
    application("en")
    basic.ask_to_save = lambda _: False
    window = Window()
    timed(window, window.begin)
    for name in names:
        if name == "sliders":
            sliders(window)
            continue
        for gesture, act in gestures(window, dataset(*INPUTS[name]())):
            seconds, stall, stop = timed(window, act)
            outcome = shown(seconds) if stop is None else f"stopped in {shown(stop)}"
            print(
                f"{name:12} {gesture:26} {outcome:20} stall {shown(stall):9} peak {peak_megabytes():,} MB", flush=True
            )
    window.close()


if __name__ == "__main__":
    main(sys.argv[1:] or [*INPUTS, "sliders"])
