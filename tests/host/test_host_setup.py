"""`iskios setup` for an ordinary user whom the host denies user namespaces."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from iskios import host_setup, paths

# A host of the test's own: a user namespace has its own limit, and a mount namespace its own /etc.
HOST = r"""
read -r _
set -e
mount -t tmpfs none /mnt
for folder in /etc "$PREFIX" "$BASE_PREFIX" "$PROJECT"; do
	mkdir -p "/mnt/$folder"
	mount --bind "$folder" "/mnt/$folder"
done
mkdir /mnt/own
cp -a /etc /mnt/own/
mount --bind /mnt/own/etc /etc
if [ -d "/mnt/$HOME" ]; then mount --rbind "/mnt/$HOME" "$HOME"; fi
echo "reviewer:x:4242:4242::/tmp:/bin/sh" >>/etc/passwd
echo "reviewer:*:1::::::" >>/etc/shadow
echo "reviewer ALL=(ALL) NOPASSWD: ALL" >/etc/sudoers
printf 'other:100000:65536' | tee /etc/subuid >/etc/subgid
echo 0 >/proc/sys/user/max_user_namespaces
set +e
user() {
	setpriv --reuid 4242 --regid 4242 --clear-groups env -i PATH=/usr/bin HOME=/tmp \
		ISKIOS_CACHE=/mnt/cache "$PYTHON" -m iskios "$@" </dev/null 2>&1
	echo "@@ $? limit=$(cat /proc/sys/user/max_user_namespaces) ids=$(tail -n 1 /etc/subuid)"
}
user doctor
user setup
user setup --yes
user doctor
"""


@pytest.mark.skipif(os.getuid() != 0, reason="only root can map the ids of a whole host")
@pytest.mark.skipif(not shutil.which("sudo"), reason="sudo is missing; see tests/packages.txt")
def test_it_offers_a_way_through_and_takes_it_only_with_consent():
    where = {"PREFIX": sys.prefix, "BASE_PREFIX": sys.base_prefix, "PYTHON": sys.executable}
    host = subprocess.Popen(
        ["unshare", "--user", "--mount", "--keep-caps", "sh", "-c", HOST],
        env={**os.environ, **where, "PROJECT": str(paths.data_root())},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )
    process = Path(f"/proc/{host.pid}")
    while (process / "ns/user").readlink() == Path("/proc/self/ns/user").readlink():
        time.sleep(0.01)
    for ids in ("uid_map", "gid_map"):
        (process / ids).write_text("0 0 1000000")
    output = host.communicate("\n")[0]

    denied, mended = "limit=0 ids=other:100000:65536", "limit=10000 ids=reviewer:165536:65536"
    ends = [line[3:] for line in output.splitlines() if line.startswith("@@ ")]
    assert ends == [f"3 {denied}", f"3 {denied}", f"0 {mended}", f"0 {mended}"], output
    assert "user.max_user_namespaces is 0" in output and "iskios setup --yes" in output


@pytest.mark.parametrize(
    ("setting", "denying", "allowing"),
    [("apparmor_restrict_unprivileged_userns", "1", "0"), ("unprivileged_userns_clone", "0", "1")],
)
@pytest.mark.usefixtures("empty_cache")
def test_the_settings_of_ubuntu_and_debian(setting, denying, allowing, tmp_path, monkeypatch):
    path = tmp_path / "proc sys/kernel" / setting
    path.parent.mkdir(parents=True)
    path.write_text(f"{denying}\n")
    monkeypatch.setattr(host_setup, "SYSCTL", path.parents[1])
    monkeypatch.setattr(host_setup, "ID_FILES", ())
    monkeypatch.setattr(os, "getuid", lambda: 1000)
    [change] = host_setup.needed_changes()
    subprocess.run(["sh", "-c", change.script], check=True)
    assert (path.read_text(), host_setup.needed_changes()) == (f"{allowing}\n", [])
