"""What two seeds make of kR^X's compiled functions."""

from collections import Counter

import pytest
from elftools.elf.elffile import ELFFile
from iced_x86 import Decoder, FlowControl

from iskios import variants
from iskios.kernel import build


def shuffled_functions(seed):
    """By name: the address, and the offset and mnemonic of each instruction."""
    kernel = build.ensure(variants.find("krx-x").model_copy(update={"seed": seed}))
    with kernel.vmlinux.open("rb") as stream:
        elf = ELFFile(stream)
        symbols = list(elf.get_section_by_name(".symtab").iter_symbols())
        text = elf.get_section_by_name(".text")
        base, code = text["sh_addr"], text.data()
    named = Counter(symbol.name for symbol in symbols)
    found = {}
    for symbol in symbols:
        start, size = symbol["st_value"] - base, symbol["st_size"]
        if symbol["st_info"]["type"] == "STT_FUNC" and 0 <= start < len(code) and size:
            listing = list(Decoder(64, code[start : start + size]))
            # Only compiled code starts with a jump and loads a key, which lies above the code.
            is_compiled = listing[0].flow_control == FlowControl.UNCONDITIONAL_BRANCH and any(
                one.is_ip_rel_memory_operand and one.ip_rel_memory_address + start > len(code)
                for one in listing
                if one.ip_rel_memory_address < 2**63
            )
            if is_compiled and named[symbol.name] == 1:
                found[symbol.name] = start, [(one.ip, one.mnemonic) for one in listing]
    return found


@pytest.mark.long
def test_no_function_keeps_its_place_or_its_layout():
    first, second = shuffled_functions(1), shuffled_functions(2)
    assert first.keys() == second.keys()
    # The kernel has about 13,800 functions, those in assembly included.
    assert len(first) > 13000
    assert [name for name in first if first[name][0] == second[name][0]] == []
    assert [name for name in first if first[name][1] == second[name][1]] == []
    # The control: the comparison does see what stays the same.
    assert shuffled_functions(1) == first
