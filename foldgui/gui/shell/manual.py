"""The manual inside the app, from the same files as docs/."""

from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QDialog, QListWidget, QWidget

from foldgui.base import VERSION
from foldgui.base.language import language
from foldgui.base.places import DOCS
from foldgui.base.text import tr
from foldgui.gui.state.jobs import Jobs, Request
from foldgui.gui.state.workspace import Workspace
from foldgui.gui.widgets.basic import box, configured
from foldgui.gui.widgets.prose import Prose, typeset

PAGES = (
    "window",
    "data",
    "prepare",
    "scores",
    "pca",
    "folds",
    "prototypes",
    "kmeans",
    "knn",
    "outliers",
    "svm",
    "compare",
    "fold-merge",
    "merge",
    "chain",
    "projects",
    "labs",
    "credits",
)


def page_path(name: str) -> Path:
    translated = DOCS / language() / f"{name}.md"
    return translated if translated.is_file() else DOCS / f"{name}.md"


class Manual(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace, jobs: Jobs) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"{tr('Manual')} – foldgui {VERSION}")
        self._workspace = workspace
        self._jobs = jobs
        self.contents = configured(QListWidget(), accessibleName=tr("Contents"))
        self.prose = Prose()
        self.contents.addItems([page_path(name).read_text("utf-8").partition("\n")[0].lstrip("# ") for name in PAGES])
        self.contents.setFixedWidth(self.contents.sizeHintForColumn(0) + 30)
        self.contents.setSpacing(2)
        self.contents.currentRowChanged.connect(self._turn_to)
        self.prose.anchorClicked.connect(self._follow)
        self.setLayout(box(self.contents, self.prose, grow=1, spacing=0))
        self.resize(940, 620)

    def show_page(self, name: str) -> None:
        self.show()
        self.raise_()
        self.contents.setCurrentRow(PAGES.index(name))

    def _turn_to(self, index: int) -> None:
        if index >= 0:
            self._load(PAGES[index])

    def _follow(self, url: QUrl) -> None:
        name = Path(url.path()).stem
        if name in PAGES:
            self.show_page(name)
        elif url.isRelative() and page_path(name).is_file():
            self.contents.setCurrentRow(-1)
            self._load(name)

    def _load(self, name: str) -> None:
        path = page_path(name)
        self.prose.folder = path.parent
        request = Request(
            work=lambda _: typeset(path.read_text("utf-8")),
            done=lambda text: self.prose.show_text(text, self._workspace.look),
            failed=self._workspace.refused.emit,
        )
        self._jobs.submit(self, request)
