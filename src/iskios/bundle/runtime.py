"""What runs `iskios` where nothing is installed: the build root's Python, and bubblewrap."""

import importlib.util
import os
import re
import shutil
from pathlib import Path

from iskios import cache, progress, tools
from iskios.build_root import BuildRoot
from iskios.digest import file_digest, tree_digests
from iskios.errors import HostError
from iskios.paths import data_root

_SECONDS = 90


def launchers() -> Path:
    return data_root() / "scripts/bundle"


def ensure(root: BuildRoot) -> Path:
    requirements, bwrap = data_root() / "requirements/run.txt", Path(tools.require("bwrap"))

    def make(work: cache.Workspace) -> None:
        top = work.out / "runtime"
        shutil.copytree(launchers() / "runtime", top)
        for program in (*top.glob("bin/*"), top / "fallback/bwrap"):
            program.chmod(0o755)
        _copy_with_libraries(bwrap, top / "fallback/lib")
        with progress.step("Fetching the Python packages", _SECONDS):
            _install(root, requirements, top, work)

    inputs = {
        "requirements": file_digest(requirements),
        "launchers": tree_digests(launchers() / "runtime"),
        "bwrap": file_digest(bwrap),
        **root.versions_of("python3"),
    }
    return cache.Entry("runtime", inputs).ensure(make) / "runtime"


def _copy_with_libraries(program: Path, folder: Path) -> None:
    listing = tools.output_of(["ldd", program], what=f"listing the libraries of {program}")
    folder.mkdir()
    for path in (program, *re.findall(r"(/\S+) \(0x", listing)):
        shutil.copy(path, folder)


def _install(root: BuildRoot, requirements: Path, top: Path, work: cache.Workspace) -> None:
    """Our pip under the build root's Python, so that it picks the wheels for that one."""
    if not ((pip := importlib.util.find_spec("pip")) and pip.origin):
        raise HostError("this Python has no pip", remedy="run `python -m ensurepip`")
    only_pip = work.scratch / "only-pip"
    shutil.copytree(Path(pip.origin).parent, only_pip / "pip", dirs_exist_ok=True)
    options = ["--require-hashes", "--only-binary=:all:", "--no-compile", "--ignore-installed"]
    install = ["-m", "pip", "install", *options, "-r", str(requirements)]
    tools.run_logged(
        [top / "bin/python", "-B", *install, "--target", top / "packages"],
        what="fetching the Python packages",
        log=work.log,
        remedy="check the network: a bundle is made with one, to be used without",
        env={**os.environ, "ISKIOS_PYTHON_TREE": str(root.tree), "PYTHONPATH": str(only_pip)},
    )
    # Their first lines name this machine's paths.
    shutil.rmtree(top / "packages/bin", ignore_errors=True)
