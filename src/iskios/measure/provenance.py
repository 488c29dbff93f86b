"""Facts about what a run was made from."""

import re
from typing import Literal

from iskios import build_root, overlay, version_lock
from iskios.applications import tree
from iskios.checkout import commit as commit
from iskios.digest import file_digest
from iskios.guest import accelerator, image, libvirt_backend, machine, qemu
from iskios.kernel import config, source, verdict
from iskios.kernel.build import Kernel
from iskios.measure import guests
from iskios.measure.raw import Build, HostRecord
from iskios.variants import Variant


def cpu_name() -> str:
    name = re.search(r"^model name\s*: (.*)", accelerator.CPUINFO.read_text(), re.MULTILINE)
    return name[1] if name else "unknown"


def of_host(
    accel: machine.Accelerator | Literal["none"],
    kvm_obstacle: str | None = None,
    *,
    with_applications: bool = False,
) -> HostRecord:
    root, own_image = build_root.ensure(), guests.lmbench_image()
    return HostRecord(
        commit=commit(),
        overlay=overlay.digest(),
        cpu=cpu_name(),
        accelerator=accel,
        libvirt=libvirt_backend.versions() if qemu.uses_libvirt() else None,
        # The path of the probe's log is the host's.
        emulated_because=kvm_obstacle and kvm_obstacle.partition(" (log: ")[0],
        seed=machine.SEED,
        image_sha256=file_digest(image.ensure()),
        buildroot_sha256=file_digest(own_image) if own_image else None,
        kernel_source=dict(source.entry(root).inputs),
        drift=version_lock.drift(root.versions),
        packages=root.versions,
        applications=tree.versions() if with_applications else {},
    )


def with_i386(facts: HostRecord, *, with_applications: bool) -> HostRecord:
    return facts.model_copy(
        update={
            "i386_image_sha256": file_digest(image.ensure("i386")),
            "i386_packages": build_root.ensure_for_guests("i386").versions,
            "i386_applications": tree.versions("i386") if with_applications else {},
        }
    )


def of_build(variant: Variant, kernel: Kernel) -> Build:
    return Build(
        key=kernel.key,
        release=kernel.release,
        config_sha256=file_digest(kernel.config),
        bzimage_sha256=file_digest(kernel.bzimage),
        audit_skipped=verdict.is_skipped(variant),
        boot=variant.boot or None,
        seed=_seed(variant, kernel),
    )


def _seed(variant: Variant, kernel: Kernel) -> str | None:
    if not variant.seed_option:
        return None
    seed = config.read(kernel.config).get(variant.seed_option)
    return seed if seed == hex(variant.seed) else "own"
