"""A whole Debian machine, on Linux's defconfig and on the packages of `iskios build --deb`."""

import csv
import shlex
import shutil
import socket
import subprocess
import tarfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from iskios import variants
from iskios.guest import box
from iskios.kernel import build, config, user_config

pytestmark = [
    pytest.mark.long,
    pytest.mark.skipif(not shutil.which("qemu-system-x86_64"), reason="see tests/packages.txt"),
]
VARIANT = "iskios-full"
# KPTI would make an emulated guest several times as slow.
PARAMETERS = "console=ttyS0 no_timer_check pti=off"
SELECTION = ["--suites", "bandwidth,size", "--repetitions", "1"]


@contextmanager
def booted(folder, *arguments):
    """Gives a function that runs a script as root, through an SSH login."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
    qemu = [
        *("qemu-system-x86_64", "-cpu", "max", "-smp", "2", "-m", "2048", "-display", "none"),
        *("-drive", "file=box.img,if=virtio", "-serial", "file:console", "-no-reboot"),
        *("-nic", f"user,model=virtio,restrict=on,hostfwd=tcp:127.0.0.1:{port}-:22", *arguments),
    ]
    login = [
        *("ssh", "-F", "none", "-i", box.ensure().private_key, "-p", str(port)),
        *("-oStrictHostKeyChecking=no", "-oUserKnownHostsFile=/dev/null", "-oConnectTimeout=60"),
        *("-oBatchMode=yes", "-oLogLevel=error", f"{box.USER}@127.0.0.1"),
    ]

    def as_root(script, stdin=b""):
        command = [*login, f"sudo sh -ec {shlex.quote(script)}"]
        done = subprocess.run(command, input=stdin, capture_output=True)
        assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")
        return done.stdout

    machine, deadline = subprocess.Popen(qemu, cwd=folder), time.monotonic() + 1800
    try:
        while subprocess.run([*login, "true"], capture_output=True).returncode:
            assert machine.poll() is None and time.monotonic() < deadline, folder / "console"
            time.sleep(5)
        yield as_root
        subprocess.run([*login, "sudo reboot"], capture_output=True)
        machine.wait(600)
    finally:
        machine.kill()
        machine.wait()


def booted_afresh(folder, kernel):
    with tarfile.open(box.ensure().archive) as archive, (folder / "box.img").open("wb") as disk:
        shutil.copyfileobj(archive.extractfile("box.img"), disk)
    line = f"root={box.ROOT_DEVICE} {PARAMETERS}"
    return booted(folder, "-kernel", kernel.bzimage, "-append", line)


def test_linuxs_defconfig_passes_the_audit_and_reaches_a_login(tmp_path, monkeypatch):
    monkeypatch.setenv(user_config.VARIABLE, "x86_64_defconfig")
    variant = variants.find("iskios")
    kernel = build.ensure(variant)
    assert config.read(kernel.config)["CONFIG_DRM_I915"] == "y"
    with booted_afresh(tmp_path, kernel) as as_root:
        said = as_root("systemctl is-system-running --wait; dmesg").decode()
    assert f"pkk: {variant.boot}" in said
    assert "Call Trace:" not in said
    (tmp_path / "box.img").unlink()


@pytest.fixture(scope="module")
def installed(iskios, tmp_path_factory):
    """A folder with a disk on which the packages and GRUB are, and the packages' release."""
    done = iskios("build", "--deb", VARIANT)
    assert done.returncode == 0, done.stderr
    *packages, _ = map(Path, done.stdout.splitlines())
    folder = tmp_path_factory.mktemp("machine")
    first = build.ensure(variants.find(VARIANT))
    with booted_afresh(folder, first) as as_root:
        as_root(
            f"echo 'GRUB_CMDLINE_LINUX=\"{PARAMETERS}\"' >/etc/default/grub; "
            "grub-install /dev/vda; touch /boot/grub/grub.cfg"
        )
        for package in packages:
            as_root("cat >/tmp/a.deb; dpkg --install /tmp/a.deb", package.read_bytes())
    yield folder, f"{first.release}-{VARIANT}"
    shutil.rmtree(folder)


def test_the_boot_loader_starts_it_and_reproduce_measures_it(iskios, installed, tmp_path):
    folder, release = installed
    bundle = tmp_path / "disk/bundle"
    bundle.parent.mkdir()
    assert iskios("bundle", bundle, "--variants", VARIANT, "--suites", "size").returncode == 0
    subprocess.run([bundle / "iskios", "variants"], check=True)
    subprocess.run(
        ["/usr/sbin/mke2fs", "-d", bundle.parent, folder / "tools.img", "8G"], check=True
    )
    shutil.rmtree(bundle)

    with booted(folder, "-drive", "file=tools.img,if=virtio,format=raw") as as_root:
        said = as_root("uname -r; cat /proc/cmdline; dmesg; systemctl is-system-running --wait")
        assert said.decode().startswith(f"{release}\nBOOT_IMAGE=/boot/vmlinuz-{release} ")
        assert f"pkk: {variants.find(VARIANT).boot}" in said.decode()
        assert "Unpacking initramfs" in said.decode() or "unpack rootfs" in said.decode()
        as_root(
            f"modinfo test_bpf; test -f $(cat /lib/modules/{release}/build/*/config/pkk-plugin)"
        )

        measure = shlex.join(["stage", "measure", "/tmp/run", "--running-kernel", *SELECTION])
        as_root(f"mount /dev/vdb /mnt; /mnt/bundle/iskios {measure}")
        subprocess.run(["tar", "-xC", tmp_path], input=as_root("tar -cC /tmp run"), check=True)

        as_root(f"dpkg --purge linux-image-{release} linux-headers-{release}")
        left = as_root("cat /boot/grub/grub.cfg; find /boot /lib/ /usr/src -maxdepth 2")
        assert release not in left.decode()

    assert iskios("stage", "collect", tmp_path / "run").returncode == 0
    rows = list(csv.DictReader((tmp_path / "run/measurements.csv").open()))
    assert len(rows) == 7
    assert {(row["suite"], row["variant"], row["clock"], row["status"]) for row in rows} == {
        ("bandwidth", VARIANT, "wall-emulated", "ok"),
        ("size", VARIANT, "static", "ok"),
    }
