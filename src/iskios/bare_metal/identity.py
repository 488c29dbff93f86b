"""Which kernel this machine runs, by the record that its package installs."""

import hashlib
import os
from pathlib import Path

from elftools.elf.elffile import ELFFile

from iskios.datafiles import Record, read_text
from iskios.digest import KEY_LENGTH
from iskios.errors import UsageError
from iskios.guest import accelerator
from iskios.kernel.build import Kernel
from iskios.measure import provenance, raw, size
from iskios.measure.raw import Build, Clock
from iskios.variants import Variant

RECORDS = Path("/usr/share/iskios")
NOTES = Path("/sys/kernel/notes")
COMMAND_LINE = Path("/proc/cmdline")
CLOCK_SOURCES = Path("/sys/devices/system/clocksource/clocksource0/available_clocksource")


class Identity(Record):
    variant: str
    append: tuple[str, ...] = ()
    build: Build
    notes_sha256: str
    """Of the ELF notes, which hold the linker's build id and which a running kernel shows."""
    sizes: dict[str, int] | None = None


def of_build(variant: Variant, kernel: Kernel) -> Identity:
    with kernel.vmlinux.open("rb") as stream:
        section = ELFFile(stream).get_section_by_name(".notes")
        notes = section.data() if section else b""
    return Identity(
        variant=variant.name,
        append=variant.append,
        build=provenance.of_build(variant, kernel),
        notes_sha256=hashlib.sha256(notes).hexdigest(),
        sizes=size.of_kernel(kernel),
    )


def running() -> Identity:
    """A kernel from elsewhere, such as a distribution's, goes by its release."""
    release, words = os.uname().release, read_text(COMMAND_LINE).split()
    notes = hashlib.sha256(NOTES.read_bytes() if NOTES.exists() else os.uname().version.encode())
    if (path := RECORDS / f"{release}.json").exists():
        known = raw.read(path, Identity)
    else:
        key = notes.hexdigest()[:KEY_LENGTH]
        build = Build(key=key, release=release, config_sha256="", bzimage_sha256="")
        known = Identity(variant=f"linux-{release}", build=build, notes_sha256=notes.hexdigest())
    if known.notes_sha256 != notes.hexdigest():
        raise UsageError(
            f"the package of {release} is not the build that is running", remedy="reboot into it"
        )
    if known.build.boot and (
        foreign := [w for w in words if w.startswith("pkk.") and w not in known.append]
    ):
        raise UsageError(
            f"this kernel was booted with {' '.join(foreign)}, so it is not {known.variant}",
            remedy="take that out of the boot loader's settings, and reboot",
        )
    booted = known.build.model_copy(update={"command_line": " ".join(words)})
    return known.model_copy(update={"build": booted})


def clock() -> Clock:
    """Under any hypervisor but KVM, the CPU may be an emulated one."""
    is_guest = "hypervisor" in read_text(accelerator.CPUINFO).split()
    under_kvm = CLOCK_SOURCES.exists() and "kvm-clock" in CLOCK_SOURCES.read_text().split()
    return "wall-emulated" if is_guest and not under_kvm else "wall"
