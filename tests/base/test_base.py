import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import problem
from threadpoolctl import threadpool_info, threadpool_limits

import foldgui as fg
from foldgui.base.text import listing, tr
from foldgui.base.threads import checkpoint, in_parallel, serial_blas


def test_importing_loads_nothing_heavy():
    code = "import sys, foldgui; print([*{'PySide6', 'torch', 'numba', 'sklearn', 'polars'} & set(sys.modules)])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


@pytest.mark.parametrize(
    "settings", [{"components": 0}, {"components": 1.5}, {"components": True}, {"scale": "z"}, {"gamma": float("nan")}]
)
def test_a_bad_setting_is_refused_when_it_is_made(settings):
    with problem("bad_setting"):
        fg.Pca(**settings)


def test_users_braces_stay_text_and_plurals_agree():
    assert tr("{n} {n:row|rows} of {name}", n=1, name="{n.__class__}") == "1 row of {n.__class__}"
    assert tr("{n} {n:row|rows}", n=2) == "2 rows"
    assert listing("abcdef", 2) == "a, b and 4 more"


def test_blocks_come_back_in_order():
    assert list(in_parallel(lambda n: time.sleep(0.002 * (n % 3)) or n, range(20))) == list(range(20))


def test_cancelling_ends_blocks_that_are_under_way():
    started = []

    def endless(_):
        started.append(1)
        while True:
            checkpoint()
            time.sleep(0.001)

    def cancel(fraction, partial=None):
        if started:
            raise fg.Cancelled

    with pytest.raises(fg.Cancelled):
        list(in_parallel(endless, range(8), cancel))


def test_blas_stays_serial_until_the_last_of_overlapping_jobs_ends():
    def threads():
        return [pool["num_threads"] for pool in threadpool_info() if "numpy" in pool["filepath"]]

    before, first, second = threads(), serial_blas(), serial_blas()
    with ThreadPoolExecutor(1) as other:
        other.submit(first.__enter__).result()
        second.__enter__()
        other.submit(first.__exit__, None, None, None).result()
        assert threads() == [1] * len(before)
        second.__exit__(None, None, None)
        assert threads() == before


def test_a_scripts_own_thread_limits_work_after_an_analysis():
    with serial_blas():
        pass
    for limit in (1, 2):
        with threadpool_limits(limit, user_api="blas"):
            assert {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"} == {limit}


def test_blocks_have_a_deep_stack_where_the_default_is_small():
    code = """
import functools, threading
from foldgui.base.threads import in_parallel
threading.stack_size(2**16)
nested = functools.reduce(lambda inner, _: [inner], range(800), [])
print(*in_parallel(lambda _: len(repr(nested)), range(2)), threading.stack_size())
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["1602", "1602", "65536"]
