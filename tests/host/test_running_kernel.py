"""How a machine tells which kernel it runs, and on which clock."""

import hashlib
import os
from types import SimpleNamespace

import pytest

from iskios import variants
from iskios.bare_metal import identity, packages
from iskios.errors import UsageError
from iskios.guest import accelerator
from iskios.kernel import configuring
from iskios.measure.raw import Build


@pytest.fixture
def machine(tmp_path, monkeypatch):
    files = {name: tmp_path / name for name in ("NOTES", "COMMAND_LINE", "CLOCK_SOURCES")}
    for name, path in {**files, "RECORDS": tmp_path}.items():
        monkeypatch.setattr(identity, name, path)
    monkeypatch.setattr(accelerator, "CPUINFO", tmp_path / "cpuinfo")
    files["NOTES"].write_bytes(b"build id")
    files["COMMAND_LINE"].write_text("pkk.xom=off root=/dev/sda1\n")
    release = os.uname().release
    build = Build(key="k", release=release, config_sha256="c", bzimage_sha256="b", boot="keys=on")
    notes = hashlib.sha256(b"build id").hexdigest()
    known = identity.Identity(
        variant="pkk", append=["pkk.xom=off"], build=build, notes_sha256=notes
    )
    (record := tmp_path / f"{release}.json").write_text(known.model_dump_json())
    return SimpleNamespace(record=record, cpuinfo=tmp_path / "cpuinfo", **files)


def test_a_packaged_kernel_goes_by_its_variant_and_any_other_by_its_release(machine):
    found = identity.running()
    assert (found.variant, found.build.command_line) == ("pkk", "pkk.xom=off root=/dev/sda1")
    machine.record.unlink()
    assert identity.running().variant == f"linux-{os.uname().release}"


def test_a_package_that_was_replaced_since_the_boot_is_refused(machine):
    machine.NOTES.write_bytes(b"an earlier build")
    with pytest.raises(UsageError, match="not the build that is running"):
        identity.running()


def test_a_protection_that_the_boot_loader_changed_is_refused(machine):
    machine.COMMAND_LINE.write_text("pkk.xom=off pkk.scan=off\n")
    with pytest.raises(UsageError, match=r"booted with pkk\.scan=off, so it is not pkk"):
        identity.running()


@pytest.mark.parametrize(
    ("flags", "sources", "clock"),
    [
        ("fpu pku", "tsc hpet", "wall"),
        ("fpu hypervisor", "kvm-clock tsc", "wall"),
        ("fpu hypervisor", "tsc hpet", "wall-emulated"),
    ],
)
def test_an_emulator_never_passes_as_hardware(machine, flags, sources, clock):
    machine.cpuinfo.write_text(f"flags : {flags}\n")
    machine.CLOCK_SOURCES.write_text(sources)
    assert identity.clock() == clock


def test_variants_of_one_build_get_releases_and_parameters_of_their_own():
    plain, xom = (packages.installable(variants.find(name)) for name in ("pkk", "pkk+xom"))
    assert plain.local_version != xom.local_version
    assert configuring.inputs(xom)["config"]["CONFIG_CMDLINE"] == '"pkk.xom=on pkk.scan=off"'
