"""ERIM as a user installs it, with this host's compiler."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[2] / "erim"


def run(*words, **options):
    return subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    if not (all(map(shutil.which, ("cc", "pkg-config"))) and Path("/usr/include/Zydis").is_dir()):
        pytest.skip("needs gcc, pkgconf and libzydis-dev")
    base = tmp_path_factory.mktemp("erim")
    settings = (f"O={base}/build", f"PREFIX={base}/usr", "CFLAGS=-O2 -Werror")
    done = run("make", "-j2", "-C", SOURCE, *settings, "install")
    assert done.returncode == 0, done.stderr
    return base / "usr"


@pytest.fixture(scope="session")
def tool(prefix):
    return lambda name, *words: run(prefix / "bin" / f"erim-{name}", *words, timeout=60)


@pytest.fixture(scope="session")
def compile_with(prefix):
    """Builds a program with what pkg-config says of a package."""

    def build(package, source, output, *flags):
        environment = {**os.environ, "PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")}
        needed = run("pkg-config", "--cflags", "--libs", package, env=environment, check=True)
        done = run(
            "cc", "-O2", "-Wall", "-Werror", source, *flags, *needed.stdout.split(), "-o", output
        )
        assert done.returncode == 0, done.stderr
        return output

    return build


@pytest.fixture(scope="session")
def link(tmp_path_factory):
    """Makes a file from assembly."""

    def build(source, *flags):
        folder = tmp_path_factory.mktemp("link")
        (folder / "in.s").write_text(f'{source}\n.section .note.GNU-stack, ""\n')
        done = run("cc", "in.s", *flags, "-o", "out", cwd=folder)
        assert done.returncode == 0, done.stderr
        return folder / "out"

    return build
