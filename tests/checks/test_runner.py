from itertools import chain
from pathlib import Path
from types import SimpleNamespace

import pytest

from iskios.checks import runner
from iskios.checks.table import Setup
from iskios.errors import UsageError
from iskios.guest import image, packages


def test_the_time_limit_starts_anew_with_each_probe_but_not_with_other_output(
    tmp_path, monkeypatch
):
    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr(runner, "time", clock)
    watch = runner._watchdog(tmp_path, runner._STALL_SECONDS)

    def after(limits, console):
        clock.monotonic = lambda: limits * runner._STALL_SECONDS
        (tmp_path / "console").write_text(console)
        watch()

    after(0.9, "@@ probe 0\n")
    after(1.8, "@@ probe 0\n")
    with pytest.raises(runner._Stalled):
        after(2, "@@ probe 0\nrcu: INFO: stall\n")


@pytest.fixture
def bench(tmp_path, monkeypatch):
    """With a build root of two packages: a program with its data and manual, and another."""
    files = {
        "jit": ["usr/bin/jit", "usr/share/jit/data", "usr/share/man/jit.1"],
        "other": ["usr/bin/other"],
    }
    root = SimpleNamespace(arch="amd64", tree=tmp_path / "root", versions=dict.fromkeys(files, "1"))
    for name in chain(*files.values()):
        (root.tree / name).parent.mkdir(parents=True, exist_ok=True)
        (root.tree / name).write_text(name)
    monkeypatch.setenv("ISKIOS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(image.build_root, "ensure", lambda: root)
    monkeypatch.setattr(packages, "_files_of", lambda _, package: map(Path, files[package]))
    return runner._Bench(None, None, "tcg", [], "insmod probe.ko")


def test_only_a_machine_that_names_a_package_gets_its_files(bench):
    members = bench._job(Setup(packages=("jit",)), ["jit"]).files
    assert {name for name, member in members.items() if member.data} == {
        "packages/usr/bin/jit",
        "packages/usr/share/jit/data",
    }
    assert bench._job(Setup(), ["jit"]).files == {}


def test_a_package_that_the_build_root_lacks_is_named(bench):
    with pytest.raises(UsageError, match="no package named jti"):
        bench._job(Setup(packages=("jit", "jti")), ["jit"])
