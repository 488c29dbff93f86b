"""Judges the addresses that an instruction holds in full: absolute ones and those from %rip."""

from typing import NamedTuple

from iskios.audit.binary import Binary, Reference
from iskios.audit.layout_rule import END_OF_DATA, KEYS, SECRET_TABLES, table_addresses
from iskios.audit.policy import Policy

# __START_KERNEL_map. A module cannot know its kernel's limit, but no code lies below this.
_KERNEL_IMAGE = 0xFFFFFFFF80000000
# A compiler folds a member of container_of(NULL) to such an address. It is unmapped.
_JUST_BELOW_ZERO = 2**64 - (64 << 10)
_KEY_SIZE = 8


class Target(NamedTuple):
    # From the reference's anchor if there is one, and otherwise from 0.
    offset: int
    reference: Reference | None = None
    # In a module, an address from %rip that the assembler could resolve.
    is_own_section: bool = False


class FixedReads:
    def __init__(self, binary: Binary, policy: Policy) -> None:
        self._binary, self._has_keys = binary, policy.has_xor_keys
        self._keys = table_addresses(binary.marks, KEYS)
        self._end_of_data = binary.marks.get(END_OF_DATA, _KERNEL_IMAGE)

    def is_symbol(self, target: Target, name: str) -> bool:
        """Whether it is that symbol of the kernel's."""
        if reference := target.reference:
            return (reference.section, reference.anchor, target.offset) == (None, name, 0)
        return target.offset == self._binary.marks.get(name)

    def why_unsafe(self, target: Target, *, is_word_load: bool) -> str | None:
        if self._is_key(target):
            if not self._has_keys:
                return "it reads a key, but the variant declares none"
            return None if is_word_load else "only a 64-bit mov or xor may read a key"
        if reference := target.reference:
            is_secret = reference.is_code or reference.section in SECRET_TABLES
            return f"it reads the module's {reference.section}" if is_secret else None
        if target.is_own_section:
            return "it reads the module's own code"
        if self._end_of_data <= target.offset < _JUST_BELOW_ZERO:
            return f"it reads {target.offset:#x}, which is not below {END_OF_DATA}"
        return None

    def _is_key(self, target: Target) -> bool:
        if target.reference:
            return target.reference.section == KEYS
        return target.offset in self._keys and target.offset + _KEY_SIZE - 1 in self._keys
