"""What two seeds make of kR^X's functions."""

from collections import Counter
from typing import NamedTuple

import pytest
from elftools.elf.elffile import ELFFile
from iced_x86 import Decoder, FlowControl, Mnemonic

from iskios import variants
from iskios.kernel import build


class Function(NamedTuple):
    address: int
    layout: list
    """The offset and mnemonic of each instruction. Traps do not count."""
    is_compiled: bool


def functions(seed):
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
        is_function = symbol["st_info"]["type"] == "STT_FUNC" and size
        if is_function and 0 <= start < len(code) and named[symbol.name] == 1:
            listing = list(Decoder(64, code[start : start + size]))
            # Only compiled code starts with a jump and loads a key, which lies above the code.
            is_compiled = listing[0].flow_control == FlowControl.UNCONDITIONAL_BRANCH and any(
                one.is_ip_rel_memory_operand and one.ip_rel_memory_address + start > len(code)
                for one in listing
                if one.ip_rel_memory_address < 2**63
            )
            layout = [(one.ip, one.mnemonic) for one in listing if one.mnemonic != Mnemonic.INT3]
            found[symbol.name] = Function(symbol["st_value"], layout, is_compiled)
    return found


@pytest.mark.long
def test_no_function_keeps_its_place_or_its_layout():
    first, second = functions(1), functions(2)
    assert first.keys() == second.keys()
    compiled = [name for name in first if first[name].is_compiled]
    # The kernel has about 13,800 functions, those in assembly included.
    assert len(compiled) > 13000
    assert [name for name in first if first[name].address == second[name].address] == []
    assert [name for name in compiled if first[name].layout == second[name].layout] == []
    # The control: the comparison does see what stays the same, as assembly's layout does.
    assert first["clear_page_orig"].layout == second["clear_page_orig"].layout
