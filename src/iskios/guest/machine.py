"""A guest's hardware and kernel command line, as QEMU's arguments."""

import os
from dataclasses import dataclass
from typing import Literal

from iskios.arches import Arch
from iskios.errors import UsageError
from iskios.variants import PaperName, Variant

Accelerator = Literal["kvm", "tcg"]

ICOUNT_SHIFT = 4
NS_PER_INSTRUCTION = 1 << ICOUNT_SHIFT
SEED = 1
MAX_CPUS = 64
STREAMS = ("console", "stdout", "stderr", "status")
COUNTS = "counts"
STACKS = "stacks"

# Paths inside the sandbox. No host path, with its commas, reaches QEMU's options.
KERNEL, INITRD, COUNTER, OUTPUT = "/bzImage", "/initrd", "/counter.so", "/guest"
GDB_SOCKET = "/gdb/socket"

AS_IN_PAPER = ("mitigations=off", "nokaslr", "no5lvl", "clearcpuid=smep,smap")
# mitigations=off would overrule pti=on, so the others are turned off one by one.
_ALL_BUT_PTI = (
    *("gather_data_sampling", "indirect_target_selection", "l1tf", "mds", "mmio_stale_data"),
    *("reg_file_data_sampling", "retbleed", "spec_rstack_overflow", "spec_store_bypass_disable"),
    *("spectre_bhi", "spectre_v2", "srbds", "tsa", "tsx_async_abort", "vmscape"),
)
_AS_IN: dict[PaperName, tuple[str, ...]] = {
    "iskios-2021": AS_IN_PAPER,
    "iskios-2019": (
        *(f"{name}=off" for name in _ALL_BUT_PTI),
        *("nospectre_v1", "no5lvl", "clearcpuid=smep,smap"),
    ),
}
_CONSOLE = ("console=ttyS0", "earlyprintk=ttyS0", "panic=-1")
# On a busy host, the boot's test of the timer can miss its ticks and panic.
_TIMER = ("no_timer_check",)
# The counted TSC ticks once a nanosecond; a calibration would only blur that.
_COUNTED = ("norandmaps", "tsc=reliable", "tsc_early_khz=1000000")
_COMMAND_LINE_LIMIT = 2047


@dataclass(frozen=True)
class Paths:
    """A guest's files, as QEMU sees them."""

    kernel: str
    initrd: str
    counter: str
    output: str


IN_SANDBOX = Paths(KERNEL, INITRD, COUNTER, OUTPUT)


@dataclass(frozen=True)
class Machine:
    accel: Accelerator = "tcg"
    cpus: int = 1
    append: str = ""
    cpu: str | None = None
    counted: bool = False
    """Guest time is then the number of instructions, and the counter plugin is loaded."""
    gdb: bool = False
    counter_logs: Literal["clock", "boot"] = "clock"
    """Besides the marks: each reading of the time, or the two ends of the kernel's boot."""
    pins: tuple[int, ...] = ()
    """The host's CPU for each of the guest's."""
    as_in_paper: bool = True
    """Without it, the kernel keeps KASLR, 5-level paging and its mitigations."""
    virtual_time: bool = False
    """As when counted, but on any number of CPUs and without the plugin."""
    profiled: bool = False
    """When counted, the plugin also logs the kernel's call stacks."""
    bochs: bool = False
    """In place of QEMU, whose software CPU ignores the limits of data segments."""
    in_turn: bool = False
    """Emulated CPUs then share a thread. With one each, they can run code that was patched away."""

    def __post_init__(self) -> None:
        if not 1 <= self.cpus <= MAX_CPUS:
            raise UsageError(f"a guest has 1 to {MAX_CPUS} CPUs, not {self.cpus}")
        if self.counted and (self.accel, self.cpus) != ("tcg", 1):
            raise UsageError("instructions can be counted only on one emulated CPU")

    def kernel_command_line(self, variant: Variant) -> str:
        counted = _COUNTED if self.counted or self.virtual_time else ()
        mitigations = _AS_IN[variant.paper] if self.as_in_paper else ()
        words = [*_CONSOLE, *_TIMER, *mitigations, *counted, *variant.append, self.append]
        line = " ".join(words).strip()
        if len(os.fsencode(line)) > _COMMAND_LINE_LIMIT:
            raise UsageError(
                f"the kernel would cut its command line at {_COMMAND_LINE_LIMIT} bytes"
            )
        return line

    @property
    def cpu_model(self) -> str:
        if self.cpu:
            return self.cpu
        if self.accel == "kvm":
            return "host"
        # With fast strings, every copied byte would count as an instruction.
        return "max,-erms,-fsrm" if self.counted else "max"

    @property
    def shares_a_thread(self) -> bool:
        return self.in_turn and self.accel == "tcg"

    def qemu_arguments(self, variant: Variant, memory_mib: int, interactive: bool) -> list[str]:
        accel = "tcg,thread=single" if self.shares_a_thread else self.accel
        arguments = [
            *("qemu-system-x86_64", "-nodefaults", "-no-user-config", "-no-reboot"),
            *("-display", "none", "-machine", "pc", "-accel", accel),
            *("-cpu", self.cpu_model, "-m", str(memory_mib)),
            # Without ACPI the kernel reads the MP table, which lists one CPU a socket.
            *("-smp", f"{self.cpus},sockets={self.cpus}"),
            *("-kernel", KERNEL, "-initrd", INITRD, "-append", self.kernel_command_line(variant)),
        ]
        arguments += self.serial_arguments(IN_SANDBOX, interactive)
        arguments += self.counting_arguments(IN_SANDBOX, variant.arch)
        if self.pins:
            arguments += ["-name", "iskios,debug-threads=on"]
        if self.gdb:
            arguments += ["-S", "-gdb", f"unix:{GDB_SOCKET},server=on,wait=off"]
        return arguments

    def serial_arguments(self, paths: Paths, interactive: bool = False) -> list[str]:
        arguments = []
        for stream in STREAMS:
            if interactive and stream == "console":
                terminal = f"stdio,id=console,mux=on,signal=off,logfile={paths.output}/console"
                arguments += ["-chardev", terminal, "-serial", "chardev:console"]
            else:
                arguments += ["-serial", f"file:{paths.output}/{stream}"]
        return arguments

    def counting_arguments(self, paths: Paths, arch: Arch = "amd64") -> list[str]:
        clock = ["-icount", f"shift={ICOUNT_SHIFT},sleep=off"]
        if not self.counted:
            return clock if self.virtual_time else []
        plugin = [paths.counter, f"out={paths.output}/{COUNTS}"]
        if arch != "amd64":
            plugin.append(f"arch={arch}")
        if self.counter_logs == "boot":
            plugin.append("log=boot")
        if self.profiled:
            plugin.append(f"stacks={paths.output}/{STACKS}")
        return [
            *(*clock, "-seed", str(SEED)),
            *("-rtc", "base=2021-01-01T00:00:00,clock=vm"),
            *("-plugin", ",".join(part.replace(",", ",,") for part in plugin)),
        ]
