import os
from functools import cache

import pytest

os.environ["QT_QPA_PLATFORM"] = os.environ.get("FOLDGUI_TEST_PLATFORM", "offscreen")

import foldgui as fg
from foldgui.base import threads
from foldgui.base.language import set_language
from foldgui.base.places import writable_folder

# Settled before each test gets a home of its own, so that kernels are compiled once.
os.environ.setdefault("NUMBA_CACHE_DIR", str(writable_folder("kernels")))


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("FOLDGUI_HOME", str(tmp_path_factory.mktemp("home")))
    yield
    set_language("en")
    assert threads._users == 0, "blocks are still running"


@pytest.fixture(scope="session")
def sample():
    return cache(lambda name: fg.load(f"sample:{name}"))
