"""The Vagrantfile, with the real Vagrant and a session daemon of libvirt."""

import os
import shutil
import subprocess

import pytest

from iskios import build_root, paths, variants
from iskios.guest import box

pytestmark = pytest.mark.skipif(not shutil.which("vagrant"), reason="Vagrant is not installed")
VARIANT = "pkk+xom"


@pytest.fixture
def vagrant(daemon, as_daemon_user, tmp_path):
    # Debian cannot be installed inside the daemon user's namespace, which has only one user.
    build_root.ensure()
    box.ensure()
    environment = {
        **os.environ,
        "HOME": str(tmp_path),
        "ISKIOS_CACHE": str(paths.cache_root()),
        "VAGRANT_CHECKPOINT_DISABLE": "1",
        "VAGRANT_DOTFILE_PATH": str(tmp_path / "my machines"),
    }

    def run(*arguments):
        done = subprocess.run(
            [*as_daemon_user, "vagrant", *arguments],
            cwd=paths.data_root(),
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.mark.long
def test_a_machine_runs_its_variant_keeps_its_disk_and_leaves_no_domain(vagrant, daemon):
    assert set(variants.load()) <= set(vagrant("status").split())
    try:
        assert "failed=0" in vagrant("up", VARIANT)
        look = "cat /etc/os-release; systemctl is-system-running --wait; sudo dmesg; touch kept"
        said = vagrant("ssh", "-c", look)
        assert "ID=debian" in said and "running" in said.splitlines()
        assert f"pkk: {variants.find(VARIANT).boot}" in said
        vagrant("reload", VARIANT)
        assert "config-6.12" in vagrant("ssh", VARIANT, "-c", "ls kept /boot")
    finally:
        vagrant("destroy", "--force", VARIANT)
    assert not daemon.listAllDomains()
