"""Which rules a binary must follow."""

from collections.abc import Iterable
from dataclasses import dataclass

from iskios.audit.planes import MOST_PLANES, Shadow
from iskios.datafiles import look_up
from iskios.errors import UsageError
from iskios.variants import Variant

# Each rule, and the words of a variant's "boot" entry that call for it.
RULES = {
    "wrpkru": {"keys=on"},
    "xrstor": {"keys=on"},
    "branches": {"smep=on"},
    "returns": {"smep=on", "shadow-stack=on"},
    "calls": {"shadow-stack=on"},
    "r10": {"shadow-stack=on"},
    "decoding": {"smep=on", "shadow-stack=on", "pads=on"},
    "pads": {"pads=on"},
    "layout": {"layout=on"},
    "reads": {"range-checks=on"},
    "segments": {"segments=on"},
}
# Those of the variant `iskios`.
_OF_BARE_FILE = tuple(rule for rule in RULES if rule not in ("pads", "layout", "reads", "segments"))


@dataclass(frozen=True)
class Rights:
    """The values of PKRU's low half, which holds the kernel's keys."""

    kernel: int
    # Those that open one of keys 3-7.
    others: tuple[int, ...] = ()

    @property
    def read_code(self) -> int:
        return self.kernel & ~0x04

    @property
    def write_shadow(self) -> int:
        return self.kernel & ~0x20


SPARE_KEYS_SHUT = Rights(0xFFEC)
SPARE_KEYS_READABLE = Rights(0xAAAC, tuple(0xAAAC & ~(2 << 2 * key) for key in range(3, 8)))
TABLES_KEYED = Rights(0xFFEC, (0xFF2C,))


@dataclass(frozen=True)
class Policy:
    rules: tuple[str, ...]
    # None for a file of which nothing is declared.
    has_shadow_stack: bool | None
    # How many planes the shadow is declared to have.
    planes: int | None = None
    # As the first file shows it. A module must agree with its kernel.
    shadow: Shadow | None = None
    # The kernel's functions that a module may call without a way back.
    never_return: frozenset[str] = frozenset()
    rights: Rights = SPARE_KEYS_SHUT
    # Whether a function's one save has to last through its jump tables.
    saves_on_entry: bool = False
    # Whether compiled code may keep to the hidden shadow, which is no protection.
    has_hidden_shadow: bool = False
    # Whether bndcu counts as a range check, and whether code may load kR^X's keys.
    has_mpx: bool = True
    has_xor_keys: bool = True
    is_i386: bool = False


def of_variant(variant: Variant, rules: Iterable[str] | None) -> Policy:
    declared = set(variant.boot.split())
    own = tuple(rule for rule, words in RULES.items() if words & declared)
    return Policy(
        own if rules is None else known_rules(rules),
        "shadow-stack=on" in declared,
        _planes(variant),
        rights=_rights(declared),
        saves_on_entry="callee-saves=on" in declared,
        has_hidden_shadow="hidden=on" in declared,
        has_mpx="mpx=on" in declared,
        has_xor_keys="xor-keys=on" in declared,
        is_i386=variant.arch == "i386",
    )


def _rights(declared: set[str]) -> Rights:
    if "spare-keys=on" in declared:
        return SPARE_KEYS_READABLE
    return TABLES_KEYED if "pt=on" in declared else SPARE_KEYS_SHUT


def _planes(variant: Variant) -> int:
    words = (word.partition("=") for word in variant.boot.split())
    count = {name: value for name, _, value in words}.get("planes", "1")
    if count not in map(str, range(1, MOST_PLANES + 1)):
        raise UsageError(
            f"{variant.name} declares planes={count}", remedy=f"declare from 1 to {MOST_PLANES}"
        )
    return int(count)


def of_bare_file(rules: Iterable[str] | None) -> Policy:
    chosen = known_rules(_OF_BARE_FILE if rules is None else rules)
    has_shadow_stack = True if {"calls", "r10"} & set(chosen) else None
    return Policy(chosen, has_shadow_stack)


def known_rules(rules: Iterable[str]) -> tuple[str, ...]:
    chosen = list(rules)
    if not chosen:
        raise UsageError("--rules names nothing", remedy=f"choose from: {', '.join(RULES)}")
    for rule in chosen:
        look_up("rule", rule, RULES)
    return tuple(rule for rule in RULES if rule in chosen)
