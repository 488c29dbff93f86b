"""An instruction's displacement and immediate, as they are once a module has been loaded."""

from bisect import bisect_right

from iced_x86 import Decoder, DecoderOptions, OpKind, Register

from iskios.audit.binary import Binary, Reference
from iskios.audit.fixed_reads import Target
from iskios.audit.program import View
from iskios.audit.sums import FS, GS, Sum, terms_of

_LEGACY = ("%rax", "%rcx", "%rdx", "%rbx", "%rsp", "%rbp", "%rsi", "%rdi")
# By their numbers in an encoding.
REGISTERS = (*_LEGACY, *(f"%r{number}" for number in range(8, 16)))
NAMES = dict(enumerate(REGISTERS, start=Register.RAX))
# The other segments have no base in 64-bit mode.
SEGMENTS: dict[int, str] = {Register.GS: GS, Register.FS: FS}


def signed(number: int) -> int:
    return (number + 2**63) % 2**64 - 2**63


def references_in(binary: Binary, view: View, start: int, end: int) -> dict[int, Reference]:
    """An instruction's relocations, by their distance from its start."""
    if view.is_patched_at(start):
        patch = view.patches[bisect_right(view.patches, start, key=lambda p: p.site) - 1]
        origin = patch.origin[start - patch.site : end - patch.site]
    else:
        origin = range(start, end)
    known = binary.references
    return {index: known[place] for index, place in enumerate(origin) if place in known}


class Operands:
    def __init__(
        self, binary: Binary, code: bytes, position: int, references: dict[int, Reference]
    ) -> None:
        decoder = Decoder(64, code, DecoderOptions.MPX, ip=position)
        self.instruction = instruction = decoder.decode()
        self._base = binary.base
        self.displacement: Reference | None = None
        self.immediate: Reference | None = None
        self.has_stray_reference = False
        if references:
            fields = decoder.get_constant_offsets(instruction)
            if fields.displacement_size >= 4:
                self.displacement = references.pop(fields.displacement_offset, None)
                self._after_displacement = len(code) - fields.displacement_offset
            if fields.immediate_size >= 4:
                self.immediate = references.pop(fields.immediate_offset, None)
            expected = (
                (self.displacement, instruction.is_ip_rel_memory_operand),
                (self.immediate, instruction.op0_kind == OpKind.NEAR_BRANCH64),
            )
            self.has_stray_reference = bool(references) or any(
                found and found.is_relative != is_relative for found, is_relative in expected
            )

    def target(self) -> Target | None:
        """Where the memory operand points, if it names no register but %rip."""
        instruction, reference = self.instruction, self.displacement
        if instruction.memory_base == Register.RIP:
            if reference:
                return Target(reference.offset + self._after_displacement, reference)
            if self._base is None:
                return Target(0, is_own_section=True)
            return Target((self._base + instruction.ip_rel_memory_address) % 2**64)
        if instruction.memory_base != Register.NONE or instruction.memory_index != Register.NONE:
            return None
        if reference:
            return Target(reference.offset, reference)
        return Target(instruction.memory_displacement)

    def effective_address(self) -> Sum | None:
        """What lea makes of the memory operand, if that is a sum of 64-bit registers."""
        instruction = self.instruction
        return self.address(instruction.memory_base, instruction.memory_index, Register.NONE)

    def address(self, base: int, index: int, segment: int) -> Sum | None:
        instruction, reference = self.instruction, self.displacement
        scaled = ((base, 1), (index, instruction.memory_index_scale))
        registers = [(register, scale) for register, scale in scaled if register != Register.NONE]
        if not registers or any(register not in NAMES for register, _ in registers):
            return None
        factors = [(NAMES[register], scale) for register, scale in registers]
        if segment in SEGMENTS:
            factors.append((SEGMENTS[segment], 1))
        if reference:
            return Sum(terms_of([*factors, (f"${reference.anchor}", 1)]), reference.offset)
        return Sum(terms_of(factors), signed(instruction.memory_displacement))
