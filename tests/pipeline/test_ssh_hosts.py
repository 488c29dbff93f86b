"""A run over two SSH servers on the loopback device, each with a cache of its own."""

import csv
import getpass
import re
import shutil
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from iskios import build_root, lab
from iskios.guest import image
from iskios.kernel import plugin

SSHD = "/usr/sbin/sshd"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def seed(cache, variant):
    """The tools, and one kernel as if this host had just built it."""
    (cache / "entries").mkdir(parents=True)
    root = build_root.ensure()
    tools = (root.tree, plugin.ensure(root), image.ensure())
    entries = [*(path.parent for path in tools), lab.build_kernel(variant).folder]
    subprocess.run(["cp", "-al", *entries, cache / "entries"], check=True)


def serve(folder, key, port, stack):
    settings = [
        f"ListenAddress 127.0.0.1:{port}",
        f"HostKey {key}",
        f"AuthorizedKeysFile {key}.pub",
        f"SetEnv ISKIOS_CACHE={folder}/cache",
        "Subsystem sftp internal-sftp",
        *("PidFile none", "StrictModes no", "PasswordAuthentication no"),
    ]
    (folder / "sshd_config").write_text("\n".join(settings) + "\n")
    # sshd wants /run/sshd, which only its service makes.
    private_run = ["bwrap", "--dev-bind", "/", "/", "--tmpfs", "/run", "--dir", "/run/sshd"]
    # Its sessions and their guests end with it, as when a machine loses power.
    mortal = ["--unshare-pid", "--proc", "/proc", "--die-with-parent"]
    command = [*private_run, *mortal, SSHD, "-De", "-f", folder / "sshd_config"]
    server = stack.enter_context(subprocess.Popen(command))
    stack.callback(server.kill)
    while server.poll() is None:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return server
        time.sleep(0.1)
    pytest.fail("sshd did not start")


@pytest.fixture
def lab_hosts():
    if not (shutil.which(SSHD) and shutil.which("ssh")):
        pytest.skip("OpenSSH is not installed; see tests/packages.txt")
    # Beside the cache, for the hard links.
    top = build_root.entry().path.parents[1] / "ssh-test"
    shutil.rmtree(top, ignore_errors=True)
    top.mkdir(parents=True)
    with ExitStack() as stack:
        stack.callback(shutil.rmtree, top)
        key = top / "key"
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
        ports, servers = {}, {}

        def start(host):
            servers[host] = serve(top / host, key, ports[host], stack)

        for host, variant in (("one", "vanilla"), ("two", "pkk")):
            seed(top / host / "cache", variant)
            # Spares the download of the Python packages.
            (top / host / "venv").symlink_to(sys.prefix)
            ports[host] = free_port()
            start(host)
        ports["down"] = free_port()
        lines = [f"{h} ansible_port={port} iskios_home={top / h}" for h, port in ports.items()]
        lines += [
            "[all:vars]",
            "ansible_host=127.0.0.1",
            f"ansible_python_interpreter={sys.executable}",
            f"ansible_user={getpass.getuser()}",
            f"ansible_ssh_private_key_file={key}",
            "ansible_ssh_args=-F none -o UserKnownHostsFile=/dev/null -o StrictHostKeyChecking=no",
        ]
        (top / "inventory").write_text("\n".join(lines) + "\n")
        yield SimpleNamespace(top=top, start=start, stop=lambda host: servers[host].kill())


def rows_of(run):
    with (run / "measurements.csv").open() as stream:
        return {(r["host"], r["suite"], r["variant"], r["status"]) for r in csv.DictReader(stream)}


@pytest.mark.long
def test_hosts_swap_kernels_share_the_suites_and_outlive_one_that_is_down(
    iskios, lab_hosts, tmp_path
):
    (mine := lab_hosts.top / "my overlay").mkdir()
    (mine / "variants.yml").write_text("mine: {parent: pkk, description: d, append: [mine=1]}")
    selection = ["--variants", "vanilla,mine", "--suites", "bandwidth,size", "--accel", "tcg"]
    inventory = ["--inventory", lab_hosts.top / "inventory", "--overlay", mine]
    done = iskios("reproduce", *selection, *inventory, "--out", tmp_path)
    assert (done.returncode, "failed on down" in done.stderr) == (3, True), done.stderr
    assert done.stderr.count("error:") == 1, done.stderr

    assert rows_of(tmp_path) == {
        (host, suite, variant, "ok")
        for host, suite in (("one", "bandwidth"), ("two", "size"))
        for variant in ("vanilla", "mine")
    }
    assert (tmp_path / "report/index.html").is_file()
    assert not list(tmp_path.glob(".kernels*"))
    for host in ("one", "two"):
        entries = lab_hosts.top / host / "cache/entries"
        assert len(list(entries.glob("kernel-*"))) == 2
        assert not list(entries.glob("source-*")), "a build would have unpacked Linux"


@pytest.mark.long
def test_a_host_lost_while_it_measures_costs_its_share_until_it_is_back(
    iskios, lab_hosts, tmp_path
):
    inventory = lab_hosts.top / "inventory"
    inventory.write_text(re.sub(r"(?m)^down .*\n", "", inventory.read_text()))
    selection = ["--variants", "vanilla", "--suites", "bandwidth,size", "--accel", "tcg"]
    command = ["reproduce", *selection, "--inventory", inventory, "--out", tmp_path]
    with ThreadPoolExecutor() as pool:
        running = pool.submit(iskios, *command)
        while not any(lab_hosts.top.glob("one/runs/*/raw/**/job.sh")):
            assert not running.done(), running.result().stderr
            time.sleep(0.1)
        lab_hosts.stop("one")
        done = running.result()
    assert (done.returncode, "failed on one" in done.stderr) == (3, True), done.stderr
    others_share = {("two", "size", "vanilla", "ok")}
    assert rows_of(tmp_path) == others_share

    lab_hosts.start("one")
    done = iskios(*command)
    assert done.returncode == 0, done.stderr
    assert rows_of(tmp_path) == {*others_share, ("one", "bandwidth", "vanilla", "ok")}
