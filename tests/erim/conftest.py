"""ERIM as a user installs it, with this host's compiler."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from iskios import build_root, cache, lab, variants
from iskios.guest.job import Job, copies_of
from iskios.guest.machine import Machine
from iskios.guest.qemu import Guest, log_folder
from iskios.kernel.build import Kernel

SOURCE = Path(__file__).parents[2] / "erim"
HEADERS = ("Zydis", "intel-ipsec-mb.h", "openssl", "seccomp.h")
UNPACK_DEBIANS_KERNEL = """cd /var/cache &&
apt-get download $(apt-cache depends linux-image-6.12-amd64 | sed -n 's/.*Depends: //p') &&
dpkg-deb --fsys-tarfile *.deb | tar -xO --wildcards './boot/vmlinuz*' >/bzImage"""


def run(*words, **options):
    return subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    headers = [Path("/usr/include", name) for name in HEADERS]
    if not (all(map(shutil.which, ("cc", "pkg-config"))) and all(map(Path.exists, headers))):
        pytest.skip("needs the compiler and libraries of tests/packages.txt")
    base = tmp_path_factory.mktemp("erim")
    settings = (f"O={base}/build", f"PREFIX={base}/usr", "CFLAGS=-O2 -Werror")
    done = run("make", "-j2", "-C", SOURCE, *settings, "install", "install-provider")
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


def debians_kernel():
    def unpack(work):
        hook = f'--customize-hook=chroot "$1" sh -c {shlex.quote(UNPACK_DEBIANS_KERNEL)}'
        archive = build_root.bootstrap_archive(work, "Debian's kernel", ["tar"], [hook])
        run("tar", "-xf", archive, "-C", work.out, "./bzImage", check=True)

    return Kernel(cache.Entry("debian-linux", {"from": UNPACK_DEBIANS_KERNEL}).ensure(unpack))


@pytest.fixture(scope="session")
def in_guest(prefix):
    """Runs a script beside erim-run, on a variant or on "debian", whose kernel has seccomp."""

    def start(name, script, files, overlay=()):
        files = [prefix / "bin/erim-run", *files]
        libraries = re.findall(r"=> (\S*lib(?:Zy|seccomp|IPSec)\S*)", run("ldd", *files).stdout)
        job = Job(
            ["sh", "-c", f"export PATH=$PWD:$PATH LD_LIBRARY_PATH=$PWD\n{script}"],
            copies_of([*files, *map(Path, set(libraries))]),
            overlay=dict(overlay),
        )
        variant = variants.find("vanilla" if name == "debian" else name)
        kernel = debians_kernel() if name == "debian" else lab.build_kernel(name)
        with log_folder() as folder:
            return Guest(variant, kernel, Machine(cpus=2, append="syscall.x32=y"), job).run(
                folder, 900
            )

    return start
