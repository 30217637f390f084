from importlib.metadata import version

import pytest

from simulator.site import BuildError
from simulator.site.bundle import mentioned_names
from simulator.site.cache import cached, read_files, write_files
from simulator.site.components import WHEELS_LOCK, runtime


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PERCEPTRON_LAB_CACHE", str(tmp_path))
    return tmp_path


@pytest.mark.parametrize("package", ["bokeh", "panel"])
def test_the_browser_and_the_server_have_the_same_version(package):
    assert f"\n{package}=={version(package)} " in WHEELS_LOCK.read_text()


def test_a_missing_node_is_named_and_leaves_nothing_in_the_cache(empty_cache, monkeypatch):
    monkeypatch.setenv("PATH", str(empty_cache))
    with pytest.raises(BuildError, match=r"npm was not found\. Install Node"):
        runtime()
    assert list(empty_cache.iterdir()) == []


@pytest.mark.usefixtures("empty_cache")
def test_the_first_of_two_simultaneous_builds_fills_the_cache():
    def overtaken(folder):
        write_files(folder, {"by": b"slow"})
        cached("layer", lambda other: write_files(other, {"by": b"quick"}))

    assert read_files(cached("layer", overtaken)) == {"by": b"quick"}


def test_imports_inside_functions_and_numpys_lazy_parts_are_found():
    source = b"def f(x):\n import csv\n from xml import dom\n from . import y\n np.fft.fft(x)"
    assert set(mentioned_names(source)) == {"csv", "xml.dom", "numpy.fft"}
