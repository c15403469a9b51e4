"""`foldgui self-test`: does this installation really work? Bundles lose modules that only some path imports."""

import gzip
import io
import os
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QCoreApplication, QEventLoop, QTimer
from PySide6.QtGui import QImage

from foldgui.analyses import ANALYSES
from foldgui.analyses.gradient_svm import GradientSvm
from foldgui.analyses.knn import KnnSweep
from foldgui.analyses.pca import Pca
from foldgui.base.language import LANGUAGES
from foldgui.base.places import writable_folder
from foldgui.base.text import tr
from foldgui.data.samples import SAMPLES
from foldgui.gui.figure.export import Paper, as_raster, as_vector, encoded
from foldgui.gui.shell.app import start_offscreen
from foldgui.gui.shell.manual import PAGES, page_path
from foldgui.gui.shell.reporting import write_report
from foldgui.gui.shell.system import use_language
from foldgui.gui.shell.window import Window
from foldgui.gui.widgets.prose import typeset
from foldgui.labs.lesson import built_in, lab_text, parse
from foldgui.project.file import Project, open_project, save
from foldgui.project.loading import load
from foldgui.project.tables import data_table, write_table
from foldgui.project.work import Work
from foldgui.views.panels import VIEWS
from foldgui.views.report import pictures

TABLE = np.array([[1.5, 2.25], [2.5, 4.0], [3.5, 9.0], [4.5, 1.0]])


def self_test() -> bool:
    """Prints a line for each check. The user's own settings and autosaves are not touched."""
    os.environ.setdefault("NUMBA_CACHE_DIR", str(writable_folder("kernels")))
    passed = True
    with tempfile.TemporaryDirectory(prefix="foldgui-测试-", ignore_cleanup_errors=True) as folder:
        os.environ["FOLDGUI_HOME"] = folder
        start_offscreen("en")
        for name, check in _checks(Path(folder)):
            try:
                check()
                print(f"ok      {name}", flush=True)
            except Exception:
                print(f"FAILED  {name}\n{traceback.format_exc()}", flush=True)
                passed = False
    return passed


def _checks(folder: Path) -> Iterator[tuple[str, Callable[[], None]]]:
    yield "samples", lambda: _expect(all(len(load(f"sample:{name}")) for name in SAMPLES))
    for name, content in _files():
        yield f"read {name}", partial(_read, folder / name, content)
    yield "read a folder of images", partial(_read_images, folder / "images")
    yield "reference numbers", _references
    for name in ANALYSES:
        yield f"run {name}", partial(_run, name, folder)
    yield "exports", partial(_exports, folder)
    yield "panels", _panels
    for code in LANGUAGES:
        yield f"language {code}", partial(_language, code)


def _expect(condition: object) -> None:
    if not condition:
        raise AssertionError("the check did not hold")


def _files() -> Iterator[tuple[str, Callable[[Path], object]]]:
    def text(content: str, encoding: str = "utf-8") -> Callable[[Path], object]:
        return lambda path: path.write_bytes(content.encode(encoding))

    def matlab(path: Path) -> None:
        from scipy.io import savemat

        savemat(path, {"x": TABLE})

    def spss(path: Path) -> None:
        import polars
        import pyreadstat

        plain = path.parent.parent / f"{path.parent.name[-8:]}.sav"  # it cannot write to every Unicode path
        pyreadstat.write_sav(polars.DataFrame(TABLE, ["a", "b"], orient="row"), plain)
        plain.replace(path)

    def npy(path: Path) -> None:
        np.save(out := io.BytesIO(), TABLE)
        path.write_bytes(out.getvalue())

    rows = "".join(f"{a},{b}\n" for a, b in TABLE)
    yield "gbk.csv", text("身高,体重\n" + rows, "gb18030")
    yield "large.csv", text("a,b\n" + rows * 20_000)
    yield "packed.csv.gz", lambda path: path.write_bytes(gzip.compress(f"a,b\n{rows}".encode()))
    yield "book.xlsx", partial(write_table, [("a", TABLE[:, 0]), ("b", TABLE[:, 1])])
    yield "weka.arff", text("@relation r\n@attribute a real\n@attribute b real\n@data\n" + rows)
    yield "sparse.libsvm", text("".join(f"1 1:{a} 2:{b}\n" for a, b in TABLE))
    yield from (("matrix.mat", matlab), ("survey.sav", spss), ("array.npy", npy))


def _read(path: Path, write: Callable[[Path], object]) -> None:
    write(path)
    _expect(np.allclose([column.values[:4] for column in load(path).features], TABLE.T))


def _read_images(root: Path) -> None:
    for name, kind in (("a", "png"), ("b", "bmp")):
        (root / name).mkdir(parents=True)
        image = QImage(8, 8, QImage.Format.Format_RGB32)
        image.fill(0xFF102030)
        (root / name / f"1.{kind}").write_bytes(encoded(image, kind))
    _expect(load(root).image_shape == (8, 8, 3))


def _references() -> None:
    _expect(abs(Pca().run(load("sample:six-points")).variance_ratio[0] - 0.95864607) < 1e-8)
    scores = KnnSweep(validation="none").run(load("sample:mnist-5k")).test_scores
    _expect(scores is not None and round(scores[4] * 202) == 192)
    _expect(GradientSvm().run(load("sample:two-blobs")).objective < 0.0111853 * 1.05)


def _run(name: str, folder: Path) -> None:
    data = load("sample:mnist-5k" if name == "knn-digit" else "sample:penguins")
    result = ANALYSES[name]().run(data.with_cell(0, "species", None) if name == "predict" else data)
    _expect(result.finding() and isinstance(result.summary(), dict))
    for table_name, table in result.tables().items():
        write_table(table, folder / f"{name}-{table_name}.csv")


def _exports(folder: Path) -> None:
    work = Work(load("sample:penguins"))
    picture = pictures(work)[0].picture
    for kind, start in (("png", b"\x89PNG"), ("tiff", b"II*")):
        _expect(encoded(as_raster(picture, Paper()), kind).startswith(start))
    _expect(b"Adelie" in as_vector(picture, Paper(format="svg")))
    _expect(as_vector(picture, Paper(format="pdf")).startswith(b"%PDF"))
    for name in ("report.html", "report.pdf"):
        write_report(Project(work), "penguins", folder / name)
        _expect((folder / name).stat().st_size > 10_000)
    write_table(data_table(work.data), folder / "data.xlsx")
    save(Project(work), folder / "saved.foldgui")
    _expect(len(open_project(folder / "saved.foldgui").work.data) == len(load(folder / "data.xlsx")) == 344)


def settle(window: Window, seconds: float = 300) -> None:
    """Let the window run until it has no more work."""
    deadline = time.monotonic() + seconds
    loop = QEventLoop()
    quiet = 0
    while quiet < 2:
        _expect(time.monotonic() < deadline)
        QTimer.singleShot(3, loop.quit)
        loop.exec()
        quiet = quiet + 1 if window.jobs.idle else 0


def _panels() -> None:
    window = Window()
    errors: list[BaseException] = []
    window.jobs.crashed.connect(errors.append)
    window.begin("sample:moons")
    try:
        settle(window)
        for name, (plan, view) in VIEWS.items():
            if view.name in ("digit", "predictions"):  # which need other data
                continue
            window.show_dock(plan.name, view.name)
            settle(window)
            panel = window.panels[plan.name]
            if panel.problem or not panel.is_complete or window.grab().isNull():
                raise AssertionError(f"{name}: {panel.problem}") from (errors[0] if errors else None)
    finally:
        window.close()


def _language(code: str) -> None:
    use_language(code)
    try:
        is_english = code == "en"
        _expect((tr("Open") == "Open") is is_english)
        _expect((QCoreApplication.translate("QPlatformTheme", "Cancel") == "Cancel") is is_english)
        _expect(built_in() and all(parse(lab_text(name)).steps for name in built_in()))
        _expect(all(page_path(name).stat().st_size for name in PAGES) and typeset("$x^2$")[1])
    finally:
        use_language("en")
