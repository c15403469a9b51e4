"""The cache of compiled loops, tried on tiny loops. A new `Compiled` stands for a later run."""

import errno
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numba.core.errors import TypingError

import foldgui
from foldgui.compute import cache, jit

LOOPS = """
import numpy as np
from foldgui.compute.distances import squared
from foldgui.compute.jit import compiled

@compiled
def triple(x):
    return 3 * x

@compiled
def distance(x):
    return squared(x, 0, x, 1)

@compiled
def wrong(x):
    return x.no_such_attribute

if __name__ == "__main__":
    print(distance(np.array([[0.0], [3.0]])))
"""


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    cache._root.cache_clear()
    yield tmp_path / "cache"
    cache._root.cache_clear()


@pytest.fixture
def script(tmp_path, root):
    (tmp_path / "loops.py").write_text(LOOPS)
    return tmp_path / "loops.py"


def run(script):
    """Three times 14, and whether its code came from the cache."""
    triple = runpy.run_path(str(script))["triple"]
    return triple(14), bool(triple._dispatcher.stats.cache_hits)


def files(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def with_damaged_machine_code(content):
    """It still unpickles: only bytes inside the object file change."""
    start = max(content.find(b"\x7fELF"), 0) + 64
    return content[:start] + b"\xcc" * 200 + content[start + 200 :]


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda old: old[: len(old) // 2], lambda old: old[::-1], with_damaged_machine_code],
    ids=["emptied", "cut off", "garbled", "machine code"],
)
def test_a_damaged_file_is_compiled_and_written_again(script, root, damage):
    assert run(script) == (42, False)
    for path in files(root):
        path.write_bytes(damage(path.read_bytes()))
    assert [run(script), run(script)] == [(42, False), (42, True)]


def test_a_file_under_another_files_name_is_not_used(script, root):
    triple = runpy.run_path(str(script))["triple"]
    assert (triple(1), triple(0.5)) == (3, 1.5)
    one, other = files(root)
    contents = one.read_bytes(), other.read_bytes()
    other.write_bytes(contents[0])
    one.write_bytes(contents[1])
    assert run(script) == (42, False)


def test_a_full_disk_costs_only_the_cache(script, root, monkeypatch):
    def write_half(path, content):
        with path.open("wb") as file:
            file.write(content[: len(content) // 2])
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as full:
        full.setattr(Path, "write_bytes", write_half)
        assert run(script) == (42, False)
    assert files(root) == []
    assert [run(script), run(script)] == [(42, False), (42, True)]


def test_a_folder_that_vanishes_is_made_again(script, root):
    run(script)
    shutil.rmtree(root)
    assert [run(script), run(script)] == [(42, False), (42, True)]


def test_a_folder_that_becomes_unwritable_costs_only_the_cache(script, root):
    run(script)
    shutil.rmtree(root)
    root.write_text("a file, in which even root cannot make a folder")
    assert [run(script), run(script)] == [(42, False), (42, False)]


def test_an_unwritable_folder_gives_way_to_the_users_own(script, root):
    root.write_text("a file, in which even root cannot make a folder")
    assert [run(script), run(script)] == [(42, False), (42, True)]
    assert files(Path(os.environ["FOLDGUI_HOME"]) / "kernels")


def test_a_compile_error_is_raised(script):
    with pytest.raises(TypingError, match="no_such_attribute"):
        runpy.run_path(str(script))["wrong"](1)


def test_the_loops_own_file_counts_by_content_and_its_old_code_is_replaced(script, root):
    run(script)
    os.utime(script, (0, 0))
    assert run(script) == (42, True)
    script.write_text(LOOPS.replace("3 * x", "4 * x"))
    os.utime(script, (0, 0))
    assert run(script) == (56, False)
    assert len(files(root)) == 1


def test_code_is_not_kept_if_the_source_changed_after_its_import(script, root, monkeypatch):
    monkeypatch.setattr(jit, "digest_of_compute", lambda: "upgraded")
    assert run(script) == (42, False)
    assert files(root) == []


def test_only_the_versions_used_last_are_kept(script, root):
    for age in range(cache.VERSIONS_KEPT + 3):
        (root / f"foldgui-{age:016x}").mkdir(parents=True)
        os.utime(root / f"foldgui-{age:016x}", (1e9 - age, 1e9 - age))
    (root / "foldgui-notes").mkdir()
    os.utime(root / "foldgui-notes", (0, 0))
    run(script)
    left = {path.name for path in root.iterdir()}
    assert left > {"foldgui-notes", *(f"foldgui-{age:016x}" for age in range(cache.VERSIONS_KEPT - 1))}
    assert len(left) == cache.VERSIONS_KEPT + 1


def test_numbas_own_cache_setting_is_left_alone(script, monkeypatch):
    monkeypatch.delenv("NUMBA_CACHE_DIR")
    assert run(script) == (42, False)
    assert "NUMBA_CACHE_DIR" not in os.environ


def test_two_processes_share_the_cache_and_follow_a_change_in_a_called_loop(script, root, tmp_path):
    package = tmp_path / "foldgui"  # beside the script, which therefore imports this copy
    for part in ("base", "compute"):
        shutil.copytree(Path(foldgui.__file__).parent / part, package / part, ignore=shutil.ignore_patterns("*.pyc"))
    (package / "__init__.py").touch()
    command = [sys.executable, "-B", str(script)]
    both = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    assert [float(process.communicate()[0]) for process in both] == [9, 9]
    assert {path.suffix for path in files(root)} == {".nbc"}
    called = package / "compute" / "distances.py"
    called.write_text(called.read_text("utf-8").replace("total += gap * gap\n", "total += 2 * gap * gap\n"), "utf-8")
    assert float(subprocess.check_output(command)) == 18


def test_a_loop_without_a_source_file_runs_uncached(root):
    names = {}
    exec(LOOPS, names)
    assert names["triple"](np.int64(14)) == 42
    assert files(root) == []
