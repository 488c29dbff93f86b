"""These tests build real kernels, through the user's cache, and boot them."""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def iskios():
    def run(*arguments, **options):
        command = [sys.executable, "-m", "iskios", *map(str, arguments)]
        done = subprocess.run(
            command, capture_output=True, text=True, errors="surrogateescape", **options
        )
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def as_daemon_user():
    """Starts a command line. Started by root, libvirtd would be the system's daemon."""
    return ["bwrap", "--dev-bind", "/", "/", "--unshare-user", "--uid", "65534", "--gid", "65534"]


@pytest.fixture(scope="module")
def daemon(as_daemon_user):
    """A session daemon of libvirt, of the tests' own."""
    libvirt = pytest.importorskip("libvirt", reason="run `make setup-libvirt`")
    if not (program := shutil.which("libvirtd", path="/usr/sbin")):
        pytest.skip("libvirtd is not installed; see tests/packages.txt")
    # Not below pytest's folder: a socket's path must be short.
    with (
        tempfile.TemporaryDirectory(prefix="libvirt-") as home,
        pytest.MonkeyPatch.context() as patch,
    ):
        folders = ("HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_CACHE_HOME")
        process = subprocess.Popen(
            [*as_daemon_user, "--unshare-pid", "--proc", "/proc", "--die-with-parent", program],
            env={"PATH": "/usr/sbin:/usr/bin", **dict.fromkeys(folders, home)},
        )
        try:
            socket = Path(home, "libvirt/libvirt-sock")
            while not socket.exists() and process.poll() is None:
                time.sleep(0.2)
            uri = f"qemu+unix:///session?socket={socket}"
            patch.setenv("LIBVIRT_DEFAULT_URI", uri)
            connection = libvirt.open(uri)
            yield connection
            connection.close()
        finally:
            process.kill()
            process.wait()
