"""What PyInstaller finds and a bundle does without. The self-test is the proof."""

import re
from pathlib import Path

Entry = tuple[str, str, str]  # PyInstaller's: place in the bundle, source, kind

# unittest, torch.testing, QtSvg and QtOpenGL look just as idle, but torch and pyqtgraph import them.
# torch.optim would need torch._dynamo and sympy back.
MODULES = [
    *("torch._dynamo", "torch._inductor", "torch.onnx", "torch.utils.tensorboard", "torch.utils.benchmark"),
    *("PySide6.QtNetwork", "PySide6.QtQml", "PySide6.QtDBus", "PySide6.QtUiTools", "PySide6.QtTest"),
    *("PIL._avif", "PIL.AvifImagePlugin", "PIL.ImageQt", "PIL.ImageTk", "PIL._imagingft"),
    *("tkinter", "setuptools", "pkg_resources", "pip", "PyInstaller", "numpy.f2py.tests", "pyqtgraph.examples"),
    "readline",  # GPL
]

_QT_PLUGINS = re.compile(
    r"platforms/(lib)?q(xcb|wayland|windows|cocoa|offscreen)\.|imageformats/(lib)?q(svg|tiff|jpeg|ico)\."
    r"|iconengines/|platforminputcontexts/lib(compose|ibus)|platformthemes/libqxdg"
    r"|wayland-decoration-client/|wayland-shell-integration/libxdg"
)
_FILES = re.compile(
    r"PySide6/(Qt/)?translations/(?!qtbase_zh_CN)"
    r"|Qt6?(Network|Qml|Quick|Pdf|VirtualKeyboard|EglFS|EglFs|WlShell)|opengl32sw"
    r"|sklearn/datasets/(tests|images)/|^sklearn/.*\.(pyx|pxd|pxi|tp|c|cpp|h|build)$|\.(pyi|lib)$"
    r"|^(api-ms-win-.*|ucrtbase|icu.*|mscms|bcryptprimitives)\.dll$"  # part of Windows 10
)
# Taken from the building machine: Qt's xcb helpers, which desktops often lack, and what Python links to.
# The C++ runtime, fontconfig, glib and X11 must be the desktop's own, or its drivers and font settings break.
_SYSTEM_LIBRARIES = re.compile(
    r"lib(xcb-(cursor|icccm|image|keysyms|randr|render|render-util|shape|shm|sync|util|xfixes|xkb)"
    r"|xkbcommon(-x11)?|python[\d.]+|bz2|crypto|ffi|lzma|sqlite3|ssl|uuid|zstd)\.so"
)


def is_system_library(source: str) -> bool:
    return source.startswith(("/lib", "/usr/lib")) and Path(source).name.startswith("lib")


def _is_wanted(place: str, source: str) -> bool:
    place = Path(place).as_posix()
    if is_system_library(source):
        return bool(_SYSTEM_LIBRARIES.match(place))
    if place.startswith("PySide6/") and "/plugins/" in place:
        return bool(_QT_PLUGINS.search(place))
    return not _FILES.search(place)


def pruned(entries: list[Entry]) -> list[Entry]:
    return [entry for entry in entries if _is_wanted(*entry[:2])]


def with_newest_runtime(entries: list[Entry]) -> list[Entry]:
    """Every copy of a Visual C++ runtime DLL becomes the newest one.

    Windows keeps whichever loads first, and torch fails with error 1114 on an older one that Qt has brought.
    """
    import pefile  # type: ignore[import-not-found]

    def version(source: str) -> tuple[int, int]:
        with pefile.PE(source) as library:
            return library.VS_FIXEDFILEINFO[0].FileVersionMS, library.VS_FIXEDFILEINFO[0].FileVersionLS

    copies: dict[str, list[str]] = {}
    for place, source, _ in entries:
        if re.fullmatch(r"(msvcp|vcruntime|vcomp|concrt)140\w*\.dll", name := Path(place).name.lower()):
            copies.setdefault(name, []).append(source)
    newest = {name: max(sources, key=version) for name, sources in copies.items()}
    return [(place, newest.get(Path(place).name.lower(), source), kind) for place, source, kind in entries]
