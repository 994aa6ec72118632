"""The decorator for compiled code, on small modules of its own."""

import gc
import importlib
import sys
from pathlib import Path

import numba
import pytest

from pokerphysics._support import jit

ENGINE = Path("jit_sample/topic/engine")
CALLEE = """from pokerphysics._support.jit import jit
@jit(inline="always")
def factor(): return {}
"""
CALLER = """from pokerphysics._support.jit import jit
from jit_sample.topic.callee import factor
@jit
def scaled(x): return factor() * x
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Imports the two modules, from different folders, as a new process would."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    (tmp_path / ENGINE).mkdir(parents=True)
    (tmp_path / ENGINE / "caller.py").write_text(CALLER)

    def load(factor):
        (tmp_path / ENGINE.parent / "callee.py").write_text(CALLEE.format(factor))
        for name in [name for name in sys.modules if name.startswith("jit_sample")]:
            del sys.modules[name]
        jit._sources_digest.cache_clear()
        importlib.invalidate_caches()
        return importlib.import_module("jit_sample.topic.engine.caller").scaled

    return load


def test_code_is_cached_until_a_function_that_it_calls_changes(load):
    assert load(2)(5) == 10
    again = load(2)
    assert (again(5), len(again.stats.cache_hits)) == (10, 1)
    assert load(3)(5) == 15


def test_it_works_where_the_cache_can_be_neither_read_nor_replaced(load):
    scaled = load(2)
    scaled(5)
    for file in Path(scaled.stats.cache_path).glob("*.nb?"):
        file.unlink()
        file.mkdir()  # it fails as a full disk or another user's file does, even for a superuser
    again = load(2)
    assert (again(5), len(again.stats.cache_hits)) == (10, 0)


@pytest.mark.skipif(sys.platform == "win32", reason="the cache is not under HOME there")
def test_it_works_where_no_cache_can_be_written(load, tmp_path, monkeypatch):
    blocker = tmp_path / ENGINE / "__pycache__"
    blocker.write_text("a file, so that not even the superuser can write below it")
    for variable in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(variable, str(blocker))
    scaled = load(2)
    assert (scaled(5), scaled.stats.cache_path) == (10, None)


def test_a_step_becomes_machine_code_only_in_its_caller():
    """Otherwise Numba has changed, and compiling takes longer than it needs to."""
    double = jit.inline(lambda x: 2 * x)
    assert numba.njit(lambda x: double(x) + 1, pipeline_class=jit._Compiler)(3) == 7
    assert "define available_externally" in double.inspect_llvm(double.signatures[0])
    assert gc.isenabled()
