"""The wheel and a remote host's bundle work away from the checkout."""

import os
import shutil
import subprocess
import sys

import pytest

from iskios import paths, remote

WHERE_IS_THE_DATA = """
from iskios import build_root, paths
from iskios.measure.plan import make_plan
assert make_plan("paper").variants and build_root.wanted_packages()
print(paths.data_root())
"""


def wheel(folder):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "-d", folder]
    subprocess.run(build, cwd=paths.data_root(), check=True)
    return next(folder.glob("*.whl")), "zip", ["playbooks/site.yml", "plots"]


def bundle(_):
    return remote.bundle(), "gztar", []


@pytest.mark.usefixtures("empty_cache")
@pytest.mark.parametrize("pack", [wheel, bundle])
def test_the_package_carries_its_data(tmp_path, pack):
    archive, archive_format, extras = pack(tmp_path)
    shutil.unpack_archive(archive, tmp_path / "site", archive_format)
    found = subprocess.check_output(
        [sys.executable, "-c", WHERE_IS_THE_DATA],
        env={**os.environ, "PYTHONPATH": str(tmp_path / "site")},
        text=True,
    )
    data = tmp_path / "site/iskios/data"
    assert found.strip() == str(data)
    needed = ["images/debian/overlay/etc/passwd", "requirements/run.txt", *extras]
    needed += ["experiments/calibrate/enter.S", "experiments/calibrate/linux/linkage.h"]
    assert [name for name in needed if not (data / name).exists()] == []
