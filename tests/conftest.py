import os
import shutil

import pytest

from iskios import paths


def pytest_runtest_setup(item):
    if item.get_closest_marker("long") and not os.environ.get("ISKIOS_TEST_PROFILE"):
        pytest.skip("takes a build or a long run of its own; `make test-all` runs it")


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A copy of the project's data, which this process then reads and the test may change."""
    copy = tmp_path / "project"
    for name in (
        "erim",
        "experiments",
        "images",
        "kernel-src",
        "playbooks",
        "scripts",
        "toolchain",
    ):
        shutil.copytree(paths.data_root() / name, copy / name)
    monkeypatch.setattr(paths, "__file__", str(copy / "src/iskios/paths.py"))
    return copy
