"""The scanner of a kernel that runs 32-bit programs, against iced-x86."""

import pytest

from . import oracle
from .oracle import PAGE
from .scanner import SOURCE, Scanner

PREFIXES = [b"", b"\x67", b"\x67\x66\x2e", b"\x67\x90", b"\xf3\x26"]
MEMORY_OPERANDS = [modrm for modrm in range(0xC0) if modrm & 0x38 == 0x28]
# The middle of a page, and each way to lie across the seam.
PLACES = [PAGE // 2, *range(PAGE - 4, PAGE + 4)]


def unwatched(scanner):
    missed = []
    for prefix in PREFIXES:
        for modrm in MEMORY_OPERANDS:
            instruction = prefix + bytes([0x0F, 0xAE, modrm, 0x25]) + bytes(8)
            ends = {s.end for bits in (32, 64) for s in oracle.sequences(instruction, bits=bits)}
            assert ends
            for opcode in PLACES:
                start = opcode - len(prefix)
                code = (b"\x90" * start + instruction).ljust(2 * PAGE, b"\x90")
                first, second = scanner.sites(code[:PAGE]), scanner.sites(code[PAGE:])
                # A page with too many sites is stepped through.
                if first is not None and second is not None:
                    watched = {*first, *(PAGE + site for site in second)}
                    missed += [(instruction, opcode) for end in ends if start + end not in watched]
    return missed


@pytest.mark.parametrize("expects_32_bits", [True, False])
def test_every_end_of_an_xrstor_is_watched(expects_32_bits, tmp_path):
    scanner = Scanner(SOURCE, tmp_path, ["-DCONFIG_IA32_EMULATION"] * expects_32_bits)
    assert (unwatched(scanner) == []) == expects_32_bits
