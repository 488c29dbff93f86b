"""The kernel addresses that the probe module needs and the kernel does not export."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from elftools.elf.elffile import ELFFile

from iskios.arches import Arch
from iskios.datafiles import read_text
from iskios.errors import HostError, UsageError
from iskios.kernel.build import Kernel

_WRPKRU = bytes.fromhex("0f01ef")
_SYMBOLS = {
    "init_task": "init_task",
    "text": "_stext",
    "text_end": "_etext",
    "entry_text": "__entry_text_start",
    "entry_text_end": "__entry_text_end",
    "exception_table": "__start___ex_table",
    "jump_table": "__start___jump_table",
    "unused_function": "sys_ni_syscall",
    "verw_selector": "x86_verw_sel",
    "real_mode_header": "real_mode_header",
    "idle_task": "idle_task",
    "execmem_alloc": "execmem_alloc",
    "execmem_free": "execmem_free",
    "set_memory_rox": "set_memory_rox",
    "text_poke_copy": "text_poke_copy",
}
# The first of these functions that has a wrpkru. Vanilla has one only in __switch_to.
_WRPKRU_SITES = {
    "entry_wrpkru": ("entry_SYSCALL_64", "__switch_to"),
    "compiled_wrpkru": ("__switch_to", "strncpy_from_user"),
}


def read_system_map(path: Path) -> dict[str, int]:
    rows = (line.split() for line in read_text(path).splitlines())
    return {row[2]: int(row[0], 16) for row in rows if len(row) == 3}


def _address(name: str, addresses: Mapping[str, int]) -> int:
    if name not in addresses:
        raise HostError(
            f"the kernel's System.map has no '{name}', which the probe module needs",
            remedy="give its new name in src/iskios/checks/symbols.py",
        )
    return addresses[name]


def first_wrpkru(functions: Sequence[str], addresses: Mapping[str, int], text: bytes) -> int:
    """`text` holds the bytes from _stext on. A function ends where the next symbol begins."""
    base = _address("_stext", addresses)
    for name in functions:
        start = _address(name, addresses)
        end = min(address for address in addresses.values() if address > start)
        if (offset := text.find(_WRPKRU, start - base, end - base)) >= 0:
            return base + offset
    raise HostError(
        f"there is no wrpkru in {' or '.join(functions)} for the probes to aim at",
        remedy="name a function that has one in src/iskios/checks/symbols.py",
    )


def with_addresses(probe: str, kernel: Kernel) -> str:
    """Puts the kernel's address in place of each <symbol NAME>."""

    def address_of(mention: re.Match[str]) -> str:
        if (address := read_system_map(kernel.system_map).get(mention[1])) is None:
            raise UsageError(f"a probe names '{mention[1]}', which is not in {kernel.system_map}")
        return f"{address:#x}"

    return re.sub(r"<symbol (\S+)>", address_of, probe)


def module_parameters(kernel: Kernel, arch: Arch = "amd64") -> list[str]:
    addresses = read_system_map(kernel.system_map)
    values = {name: _address(symbol, addresses) for name, symbol in _SYMBOLS.items()}
    if arch == "amd64":
        with kernel.vmlinux.open("rb") as stream:
            text = next(s for s in ELFFile(stream).iter_sections() if s.name == ".text").data()
        values |= {n: first_wrpkru(sites, addresses, text) for n, sites in _WRPKRU_SITES.items()}
    return [f"{name}={value:#x}" for name, value in values.items()]
