"""Chooses KVM only where a guest has shown that protection keys work under it."""

import functools
import os
from pathlib import Path
from typing import Literal

from iskios.errors import HostError
from iskios.guest.job import Job
from iskios.guest.machine import Accelerator, Machine
from iskios.guest.qemu import Guest, log_folder
from iskios.kernel import build
from iskios.variants import Variant

Choice = Literal["auto", "kvm", "tcg"]

KVM = Path("/dev/kvm")
CPUINFO = Path("/proc/cpuinfo")
_PROBE_SECONDS = 60


def host_obstacle() -> str | None:
    """What rules KVM out before any guest is tried. Finding nothing proves nothing."""
    if "ospke" not in CPUINFO.read_text().split():
        return "this CPU has no protection keys, or a hypervisor hides them"
    if not KVM.exists():
        return f"there is no {KVM}; turn on virtualisation in the firmware or the hypervisor"
    if not os.access(KVM, os.R_OK | os.W_OK):
        return f"{KVM} is closed to this user; join the group 'kvm' and log in again"
    return None


def probe(variant: Variant, machine: Machine) -> str | None:
    """Why keys do not fault as they should on `machine`, or None if they do."""
    # A 32-bit kernel has no keys, and only has to boot.
    command = "iskios-key-probe" if variant.arch == "amd64" else "true"
    guest = Guest(variant, build.ensure(variant), machine, Job([command]))
    try:
        with log_folder() as folder:
            result = guest.run(folder, _PROBE_SECONDS)
    except HostError as error:
        return f"{error.message} (log: {error.log})"
    if result.status:
        return result.stderr.strip() or "the probe's fault did not come from a key"
    return None


@functools.cache
def kvm_obstacle(variant: Variant) -> str | None:
    return host_obstacle() or probe(variant, Machine("kvm"))


def choose(choice: Choice, variant: Variant) -> Accelerator:
    if choice == "tcg":
        return "tcg"
    obstacle = kvm_obstacle(variant)
    if obstacle and choice == "kvm":
        raise HostError(f"KVM cannot be used: {obstacle}", remedy="use --accel tcg to emulate")
    return "tcg" if obstacle else "kvm"
