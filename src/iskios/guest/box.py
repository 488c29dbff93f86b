"""A whole Debian machine, with systemd and SSH: its disk, and the Vagrant box around it."""

import json
import os
import shlex
import tarfile
from dataclasses import dataclass
from pathlib import Path

from iskios import build_root, cache, progress, tools
from iskios.datafiles import read_lines
from iskios.digest import tree_digests
from iskios.paths import data_root
from iskios.variants import Variant

ROOT_DEVICE = "/dev/vda1"
USER = "vagrant"
_DISK_GIB = 16
_SECONDS = 60
_TOOLS = ("e2fsprogs", "fdisk", "genext2fs", "openssh-client", "qemu-utils")


@dataclass(frozen=True)
class Box:
    folder: Path

    @property
    def name(self) -> str:
        """Vagrant keeps a box by its name, so another content needs another."""
        return f"iskios-{self.folder.name}"

    @property
    def archive(self) -> Path:
        return self.folder / "debian.box"

    @property
    def private_key(self) -> Path:
        return self.folder / "key"


def with_devices(variant: Variant) -> Variant:
    """The measured kernels have neither disk nor network card, which keeps their builds short."""
    variant.require_amd64("a Debian machine")
    base, *rest = variant.config
    return variant.model_copy(update={"config": (base, "machine", *rest)})


def _recipe() -> Path:
    return data_root() / "images/box"


def _packages() -> list[str]:
    # With the host's packages there, provisioning needs no network.
    lists = (_recipe() / "packages.txt", data_root() / "playbooks/host-packages.txt")
    return sorted({package for path in lists for package in read_lines(path)})


def ensure() -> Box:
    def make(work: cache.Workspace) -> None:
        workshop = build_root.ensure_tree("box-tools", _TOOLS, title="the tools for a disk")

        # ssh-keygen insists on a name for its user.
        (accounts := work.scratch / "passwd").write_text(f"maker:x:{os.getuid()}:0::/tmp:\n")
        read = {"/recipe": _recipe(), "/etc/passwd": accounts}

        def run(what: str, *argv: str) -> None:
            mounts = {"/scratch": work.scratch, "/out": work.out}
            command = workshop.command(argv, read=read, write=mounts)
            tools.run_logged(command, what=what, log=work.log)

        # The box's own, so that no well-known key opens the machine.
        run("making a key", "ssh-keygen", "-t", "ed25519", "-N", "", "-C", USER, "-f", "/out/key")
        key = (work.out / "key.pub").read_text().strip()
        script = shlex.quote((_recipe() / "configure.sh").read_text())
        hook = f'--customize-hook=chroot "$1" sh -ec {script} configure {USER} {shlex.quote(key)}'
        build_root.bootstrap_archive(work, "the machine's Debian", _packages(), [hook])
        with progress.step("Making the machine's disk", _SECONDS):
            run("making the disk", "sh", "/recipe/make-disk.sh", f"{_DISK_GIB}G")
            metadata = {"provider": "libvirt", "format": "qcow2", "virtual_size": _DISK_GIB}
            (work.scratch / "metadata.json").write_text(json.dumps(metadata))
            with tarfile.open(Box(work.out).archive, "w") as archive:
                for name in ("metadata.json", "box.img"):
                    archive.add(work.scratch / name, name)

    inputs = {**build_root.tree_entry("box", _packages()).inputs, "recipe": tree_digests(_recipe())}
    return Box(cache.Entry("box", inputs).ensure(make))
