"""The rules of a 32-bit kR^X kernel, where the CPU checks each read against its segment's limit.

`segments`: those limits lie below the code, and no instruction goes round them.
"""

from collections.abc import Iterator
from itertools import pairwise

from iced_x86 import Code, Decoder, Formatter, Instruction, Mnemonic, OpKind, Register

from iskios.audit import layout_rule
from iskios.audit.binary import Extent
from iskios.audit.elf32 import File, Part
from iskios.audit.layout_rule import END_OF_DATA, KEYS
from iskios.audit.results import Finding
from iskios.audit.verdicts import Placement

# Each CPU runs it at its physical address, so it counts as data.
_BOOT_CODE = ".head.text"
_GDT = "gdt_page"
_ENTRIES = {"__KERNEL_DS": 13, "__USER_DS": 15, "__KERNEL_PERCPU": 27}
_DATA_SEGMENTS = (Register.DS, Register.ES, Register.SS, Register.FS)
_FAR_POINTER_LOADS = (Mnemonic.LDS, Mnemonic.LES, Mnemonic.LSS, Mnemonic.LFS)
# %cs is flat, and %gs stays the program's.
_WIDE_SEGMENTS = (Register.CS, Register.GS)
_WORD = 4


def layout(file: File) -> Iterator[Placement]:
    if file.is_module:
        return
    if END_OF_DATA not in file.marks:
        yield Placement(END_OF_DATA, 0, "there is no such symbol, so this is no kernel of kR^X")
        return
    extents = [part.extent for part in file.parts]
    yield from layout_rule.placements(
        [Extent(*e[:3], is_code=False) if e.name == _BOOT_CODE else e for e in extents], file.marks
    )


def descriptors(file: File) -> Iterator[Placement]:
    if file.is_module:
        return
    for name, entry in _ENTRIES.items():
        address = file.marks.get(_GDT, 0) + 8 * entry
        yield Placement(name, address, _why_wide(file.read(address, 8), file))


def _why_wide(descriptor: bytes, file: File) -> str | None:
    if not descriptor:
        return f"there is no {_GDT} to hold it"
    bits = int.from_bytes(descriptor, "little")
    base = bits >> 16 & 0xFFFFFF | bits >> 56 << 24
    units = (bits & 0xFFFF | bits >> 32 & 0xF0000) + 1
    counts_pages, expands_down = bits >> 55 & 1, bits >> 42 & 1
    if expands_down or base + (units << 12 * counts_pages) > file.marks.get(END_OF_DATA, 0):
        return f"this segment reaches beyond {END_OF_DATA}"
    return None


def instructions(file: File, has_keys: bool, style: Formatter) -> Iterator[Finding]:
    """One for each load of a data segment and each use of a wide one. Most have no problem."""
    for part in file.parts:
        start, end = part.extent.start, part.extent.end
        if not part.extent.is_code:
            continue
        bounds = sorted({start, end, *(at for at in part.names if start < at < end)})
        for first, last in pairwise(bounds):
            code = part.data[first - start : last - start]
            for one, problem in _judged(Decoder(32, code, ip=first), file, part, has_keys):
                yield Finding(
                    rule="segments",
                    problem=problem,
                    section=part.extent.name,
                    symbol=part.names.get(first, part.extent.name),
                    offset=one.ip - first,
                    address=hex(one.ip),
                    instruction=style.format(one),
                    bytes=code[one.ip - first : one.next_ip - first].hex(" "),
                    patched=False,
                )


def _judged(
    code: Decoder, file: File, part: Part, has_keys: bool
) -> Iterator[tuple[Instruction, str]]:
    # The register that holds the selector of a limited segment, through loads of it alone.
    holder = None
    for one in code:
        is_load = one.op0_register in _DATA_SEGMENTS and one.mnemonic != Mnemonic.PUSH
        if one.segment_prefix in _WIDE_SEGMENTS and _touches_memory(one):
            is_fine = has_keys and _loads_key(one, file, part)
            yield one, "" if is_fine else "it goes through a segment that reaches the code"
        elif is_load or one.mnemonic in _FAR_POINTER_LOADS:
            is_fine = one.op1_kind == OpKind.REGISTER and one.op1_register == holder
            yield one, "" if is_fine else "it may load a segment that reaches the code"
        if one.code == Code.MOV_R32_IMM32 and _is_limited(one.immediate32):
            holder = one.op0_register
        elif not is_load:
            holder = None


def _is_limited(selector: int) -> bool:
    return any(selector & ~3 == 8 * entry for entry in _ENTRIES.values())


def _touches_memory(one: Instruction) -> bool:
    """Padding and branch hints have such prefixes too."""
    kinds = (one.op_kind(index) for index in range(one.op_count))
    return one.mnemonic not in (Mnemonic.NOP, Mnemonic.LEA) and any(
        kind in (OpKind.MEMORY, OpKind.MEMORY_SEG_ESI, OpKind.MEMORY_SEG_SI) for kind in kinds
    )


def _loads_key(one: Instruction, file: File, part: Part) -> bool:
    if one.code not in (Code.MOV_R32_RM32, Code.MOV_EAX_MOFFS32):
        return False
    if one.segment_prefix != Register.CS or one.memory_base or one.memory_index:
        return False
    if file.is_module:
        return part.targets.get(one.next_ip - _WORD) == KEYS
    return one.memory_displacement in layout_rule.table_addresses(file.marks, KEYS)
