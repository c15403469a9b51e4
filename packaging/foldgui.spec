# The one-folder app, on all three systems. build.py runs this in a clean environment.

import sys
from importlib.metadata import files
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

HERE = Path(SPECPATH)
ROOT, WORK = HERE.parent, Path(workpath)
sys.path[:0] = [str(HERE), str(ROOT)]

import prune
from icons import write_icons
from notices import write_notices

from foldgui.base import VERSION

WINDOWS, MACOS = sys.platform == "win32", sys.platform == "darwin"
SOURCES = {".".join(path.relative_to(ROOT).with_suffix("").parts): path for path in ROOT.glob("foldgui/**/*.py")}
# Without a real source file numba keys its cache on the working folder, and compiles again in each.
# The cache also depends on the source of all of foldgui.compute.
AS_SOURCE = [
    name.removesuffix(".__init__")
    for name, path in SOURCES.items()
    if name.startswith("foldgui.compute.") or "@compiled" in path.read_text("utf-8")
]

found = Analysis(
    [str(HERE / "entry.py")],
    pathex=[str(ROOT)],
    hookspath=[str(HERE / "hooks")],
    datas=[
        (str(ROOT / "resources"), "foldgui/resources"),
        (str(ROOT / "docs"), "foldgui/resources/docs"),
        *(file for package in ("chardet", "ziamath", "ziafont", "latex2mathml") for file in collect_data_files(package)),
    ],
    # Imported by name, or from compiled code, where PyInstaller cannot see it.
    hiddenimports=[
        *(name for name in SOURCES if not name.endswith("__")),
        *(name for package in ("chardet", "pyreadstat", "ziamath", "ziafont") for name in collect_submodules(package)),
        "_polars_runtime_compat",
        *(file.name.partition(".")[0] for file in files("chardet") if "__mypyc" in file.name),
    ],
    excludes=prune.MODULES,
    module_collection_mode=dict.fromkeys(AS_SOURCE, "py"),
)
binaries, datas = prune.pruned(found.binaries), prune.pruned(found.datas)
if WINDOWS:
    binaries = prune.with_newest_runtime(binaries)
write_icons(ROOT / "resources" / "icons" / "foldgui.svg", WORK)
write_notices(WORK / "licences", [source for _, source, _ in binaries])


def version_resource(name):
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, VERSION.split(".")[:3]), 0)
    words = {
        "ProductName": "foldgui",
        "FileDescription": "foldgui",
        "ProductVersion": VERSION,
        "FileVersion": VERSION,
        "OriginalFilename": f"{name}.exe",
    }
    table = info.StringTable("040904B0", [info.StringStruct(*pair) for pair in words.items()])
    english = info.VarFileInfo([info.VarStruct("Translation", [0x409, 1200])])
    return info.VSVersionInfo(info.FixedFileInfo(numbers, numbers), [info.StringFileInfo([table]), english])


def program(name, console):
    details = {"icon": str(WORK / "foldgui.ico"), "version": version_resource(name)} if WINDOWS else {}
    return EXE(modules, found.scripts, name=name, console=console, exclude_binaries=True, upx=False, **details)


modules = PYZ(found.pure)
programs = [program("foldgui", console=not (WINDOWS or MACOS))]
if WINDOWS:  # a program there either always has a console or never
    programs.append(program("foldgui-cli", console=True))
folder = COLLECT(*programs, binaries, datas, name="foldgui", upx=False)
if MACOS:
    BUNDLE(folder, name="foldgui.app", icon=str(WORK / "foldgui.icns"), version=VERSION, bundle_identifier="foldgui")
