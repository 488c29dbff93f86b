"""A guest as libvirt's domain XML."""

import os
from collections.abc import Collection
from xml.etree.ElementTree import Element, SubElement, register_namespace, tostring

from iskios.guest import pinning
from iskios.guest.machine import Machine, Paths
from iskios.variants import Variant

_QEMU = "http://libvirt.org/schemas/domain/qemu/1.0"
register_namespace("qemu", _QEMU)


def _add(parent: Element, tag: str, text: object = None, /, **attributes: object) -> Element:
    child = SubElement(parent, tag, {name: str(value) for name, value in attributes.items()})
    child.text = None if text is None else str(text)
    return child


def _add_cpus(domain: Element, machine: Machine) -> None:
    _add(domain, "vcpu", machine.cpus)
    model, *changes = machine.cpu_model.split(",")
    mode = {"host": "host-passthrough", "max": "maximum"}.get(model, "custom")
    cpu = _add(domain, "cpu", mode=mode, check="none")
    if mode == "custom":
        _add(cpu, "model", model, fallback="forbid")
    _add(cpu, "topology", sockets=machine.cpus, cores=1, threads=1)
    for change in changes:
        policy = "disable" if change.startswith("-") else "require"
        _add(cpu, "feature", policy=policy, name=change.lstrip("+-"))
    if machine.pins:
        tuning = _add(domain, "cputune")
        for guest_cpu, host_cpu in enumerate(machine.pins):
            _add(tuning, "vcpupin", vcpu=guest_cpu, cpuset=host_cpu)
        spare = sorted(pinning.spare_cpus(machine.pins) or machine.pins)
        _add(tuning, "emulatorpin", cpuset=",".join(map(str, spare)))


def _run_as_this_user(domain: Element, security_models: Collection[str]) -> None:
    """A system daemon's own user could neither read the cache nor write to the run."""
    for model in security_models:
        if model == "dac":
            label = _add(domain, "seclabel", type="static", model=model, relabel="no")
            _add(label, "label", f"+{os.getuid()}:+{os.getgid()}")
        elif model != "none":
            _add(domain, "seclabel", type="none", model=model)


def describe(
    machine: Machine,
    variant: Variant,
    memory_mib: int,
    paths: Paths,
    name: str = "iskios",
    security_models: Collection[str] = (),
) -> str:
    domain = Element("domain", type="kvm" if machine.accel == "kvm" else "qemu")
    _add(domain, "name", name)
    _add(domain, "memory", memory_mib, unit="MiB")
    _add_cpus(domain, machine)
    system = _add(domain, "os")
    _add(system, "type", "hvm", arch="x86_64", machine="pc")
    _add(system, "kernel", paths.kernel)
    _add(system, "initrd", paths.initrd)
    _add(system, "cmdline", machine.kernel_command_line(variant))
    _add(_add(domain, "features"), "acpi")
    _add(domain, "on_reboot", "destroy")
    devices = _add(domain, "devices")
    _add(devices, "controller", type="usb", model="none")
    _add(devices, "memballoon", model="none")
    _run_as_this_user(domain, security_models)
    # libvirt has no word for counting, and its own serial files are rotated at 2 MiB.
    passed_on = _add(domain, f"{{{_QEMU}}}commandline")
    for word in [
        *machine.serial_arguments(paths),
        *machine.counting_arguments(paths, variant.arch),
    ]:
        _add(passed_on, f"{{{_QEMU}}}arg", value=word)
    return tostring(domain, encoding="unicode")
