"""The rules `wrpkru` and `xrstor`: ring 3 can run kernel code, from any byte of it."""

import re
from collections.abc import Iterator

from iced_x86 import Mnemonic

from iskios.audit.binary import REPLACEMENTS
from iskios.audit.policy import Policy
from iskios.audit.program import REACH, Program, View
from iskios.audit.verdicts import Passed, Site, Verdicts

_USER_RIGHTS = 0xFFFF

WRPKRU = b"\x0f\x01\xef"
# mov %cs, %rcx; test $3, %cl; je 2f; 1: ud2; 2:
_RING_CHECK = rb"\x48?\x8c\xc9\xf6\xc1\x03\x74\x02\x0f\x0b"
_ANY_GUARD = re.compile(_RING_CHECK + rb"(?:\x66\x3d(..)|\x66\x83\xf8(.))\x75\xf8", flags=re.DOTALL)

# A ModRM byte for a memory operand, with 5 (XRSTOR) or 3 (XRSTORS) in its reg field.
_XRSTOR = re.compile(rb"\x0f\xae[\x28-\x2f\x68-\x6f\xa8-\xaf]")
_XRSTORS = re.compile(rb"\x0f\xc7[\x18-\x1f\x58-\x5f\x98-\x9f]")
# test $0x200, %eax; jz 1f; ud2; 1:
_MASK_CHECK = bytes.fromhex("a900020000 7402 0f0b")


def guard_pattern(*values: int) -> bytes:
    """Matches the ring check, then `cmp $value, %ax; jne 1b` in either encoding."""
    compares = [b"\x66\x3d" + value.to_bytes(2, "little") for value in values]
    compares += [b"\x66\x83\xf8" + bytes([value & 0xFF]) for value in values if value >= 0xFF80]
    return b"%b(?:%b)\x75\xf8" % (_RING_CHECK, b"|".join(map(re.escape, compares)))


def wrpkru(program: Program, policy: Policy) -> Verdicts:
    rights = policy.rights
    legal = [_USER_RIGHTS, rights.kernel, rights.read_code, *rights.others]
    if policy.has_shadow_stack is not False:
        legal.append(rights.write_shadow)
    guard = guard_pattern(*legal)
    yield Passed([match.start() for match in re.finditer(WRPKRU + guard, program.linked.code)])
    for view, position in _matches(program, re.compile(b"%b(?!%b)" % (WRPKRU, guard))):
        problem = "has no guard"
        if other := _ANY_GUARD.match(view.code, position + len(WRPKRU)):
            value = int.from_bytes(other[1] or other[2], "little", signed=True) & 0xFFFF
            problem = f"is guarded, but for the illegal value {value:#06x}"
        yield Site(view, position, f"{_describe(program, view, position, 'wrpkru')} {problem}")


def xrstor(program: Program, policy: Policy) -> Verdicts:
    # XRSTORS is privileged, so it counts only where the kernel itself runs it.
    intended = (
        (view, position)
        for view, position in _matches(program, _XRSTORS)
        if _is_instruction(view, position, "xrstors")
    )
    for name, sites in (("xrstor", _matches(program, _XRSTOR)), ("xrstors", intended)):
        for view, position in sites:
            problem = None
            if not view.code.startswith(_MASK_CHECK, view.instruction_at(position).next_ip):
                problem = f"{_describe(program, view, position, name)} has no guard"
            yield Site(view, position, problem)


def _matches(program: Program, pattern: re.Pattern[bytes]) -> Iterator[tuple[View, int]]:
    for view in program.views:
        for start, end in view.spans():
            # A guard may lie beyond the span's end.
            for match in pattern.finditer(view.code, start, end + REACH):
                if match.start() < end and view.unsettled.isdisjoint(range(*match.span())):
                    yield view, match.start()


def _is_instruction(view: View, position: int, name: str) -> bool:
    """Whether the encoding is the opcode of an instruction in the ordinary flow."""
    host = view.instruction_around(position)
    names = (name.upper(), f"{name.upper()}64")
    return (
        host is not None
        and host.mnemonic in [getattr(Mnemonic, name, None) for name in names]
        and view.code.index(0x0F, host.ip) == position
    )


def _describe(program: Program, view: View, position: int, name: str) -> str:
    if _is_instruction(view, position, name):
        return f"the {name} instruction"
    section = program.binary.section_at(position)
    host = view.instruction_around(position)
    if host is None or (section and section.name == REPLACEMENTS):
        return f"the {name} encoding among the replacement code"
    if position + 3 > host.next_ip:
        return f"the {name} encoding across the end of this instruction"
    return f"the {name} encoding inside this instruction, at byte {position - host.ip},"
