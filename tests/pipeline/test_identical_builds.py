"""A second build, in another folder and without the compiler's cache, gives the same bytes."""

import os
import subprocess
from pathlib import Path

import pytest

from iskios import build_root, lab
from iskios.digest import file_digest


@pytest.mark.long
def test_two_builds_are_identical(iskios, tmp_path):
    first, other = lab.build_kernel("iskios").folder, tmp_path / "another cache"
    (other / "entries").mkdir(parents=True)
    subprocess.run(["cp", "-a", build_root.ensure().tree.parent, other / "entries"], check=True)
    done = iskios("build", "iskios", cwd=tmp_path, env={**os.environ, "ISKIOS_CACHE": str(other)})
    second = Path(done.stdout.strip())
    assert second.is_relative_to(other), done.stderr
    for name in ("bzImage", "vmlinux", ".config", "System.map", "iskios.so"):
        assert file_digest(second / name) == file_digest(first / name), name
