"""ERIM as a user installs it, with this host's compiler."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from iskios import build_root, cache, variants
from iskios.guest.job import Job, copies_of
from iskios.guest.machine import Machine
from iskios.guest.qemu import Guest, log_folder
from iskios.kernel.build import Kernel

SOURCE = Path(__file__).parents[2] / "erim"
UNPACK_DEBIANS_KERNEL = """cd /var/cache &&
apt-get download $(apt-cache depends linux-image-6.12-amd64 | sed -n 's/.*Depends: //p') &&
dpkg-deb --fsys-tarfile *.deb | tar -xO --wildcards './boot/vmlinuz*' >/bzImage"""


def run(*words, **options):
    return subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    headers = [Path("/usr/include", name) for name in ("Zydis", "seccomp.h")]
    if not (all(map(shutil.which, ("cc", "pkg-config"))) and all(map(Path.exists, headers))):
        pytest.skip("needs gcc, pkgconf, libzydis-dev and libseccomp-dev")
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


@pytest.fixture(scope="session")
def on_stock_linux(prefix):
    """Runs a script under Debian's own kernel, which has seccomp, with erim-run in its PATH."""

    def unpack(work):
        hook = f'--customize-hook=chroot "$1" sh -c {shlex.quote(UNPACK_DEBIANS_KERNEL)}'
        archive = build_root.bootstrap_archive(work, "Debian's kernel", ["tar"], [hook])
        run("tar", "-xf", archive, "-C", work.out, "./bzImage", check=True)

    kernel = Kernel(cache.Entry("debian-linux", {"from": UNPACK_DEBIANS_KERNEL}).ensure(unpack))
    program = prefix / "bin/erim-run"
    libraries = re.findall(r"=> (\S*lib(?:Zy|seccomp)\S*)", run("ldd", program).stdout)

    def start(script, files):
        job = Job(
            ["sh", "-c", f"export PATH=$PWD:$PATH LD_LIBRARY_PATH=$PWD\n{script}"],
            copies_of([program, *map(Path, libraries), *files]),
        )
        with log_folder() as folder:
            guest = Guest(variants.find("vanilla"), kernel, Machine(cpus=2), job)
            return guest.run(folder, 900)

    return start
