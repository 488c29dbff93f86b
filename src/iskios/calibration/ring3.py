"""The only changes that the kernel's code needs to run in a process."""

import re

from iskios.errors import HostError

_WRPKRU = re.compile(r"^\s*wrpkru\b", re.MULTILINE)
_RDPKRU = re.compile(r"^\s*rdpkru\b", re.MULTILINE)
_RING_CHECK = re.compile(r"(\btestb\s+\$3,\s*%cl\b.*\n\s*)je\b")


def invert_ring_checks(assembly: str) -> str:
    """The guard then passes in ring 3, with the same length and the same branches taken."""
    inverted, checks = _RING_CHECK.subn(r"\1jne", assembly)
    if checks != (writes := len(_WRPKRU.findall(assembly))):
        raise HostError(
            f"the timed code has {writes} wrpkru, but {checks} ring checks of the known form",
            remedy="adapt src/iskios/calibration/ring3.py to the new guard",
        )
    return inverted


def count_key_switches(assembly: str, pkru: int) -> str:
    """Runs on any CPU: each wrpkru is counted instead, and rdpkru reads `pkru`."""
    assembly = _RDPKRU.sub(f"\tmovl ${pkru:#x}, %eax", assembly)
    return _WRPKRU.sub("\tincq wrpkru_count(%rip)", assembly)
