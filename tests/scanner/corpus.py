"""Seeded pairs of pages: a few sequences among many near-misses, above all at the edges."""

import functools
import random

from .oracle import PAGE

WRPKRU = bytes.fromhex("0f01ef")
XRSTOR_MODRMS = [mod << 6 | 5 << 3 | rm for mod in range(3) for rm in range(8)]
MASKED = [bytes.fromhex(f"0dffff0000 0f01ef {cmp} 75f2") for cmp in ("6683f8ff", "663dffff")]
RING_CHECK = bytes.fromhex("8cc9 f6c103 7402 0f0b")
MASK_CHECK = bytes.fromhex("a900020000 7402 0f0b")
PREFIXES = bytes.fromhex("66 67 f0 f2 f3 2e 36 3e 26 64 65 40 41 44 48 4f")
# With each byte's neighbours in value, which a search by whole words could confuse with it.
_TELLING_BYTES = bytes.fromhex("0f 0f 0e 10 8f 01 00 02 81 ae af 2e ef ee 28 2c 2d 6c ac e8 05 ff")
_NEAR_MISSES = [
    bytes.fromhex(text)
    for text in (
        *("0f01ee", "0f01ff", "0f01e7", "0f016f", "0f0128", "0e01ef", "8f01ef", "0f00ef", "0f81ef"),
        *("0faee8", "0faeef", "0fae20", "0fae30", "0fae08", "0fae38", "0faf28", "0f2e28", "10ae28"),
        *("0f0f0190", "0f0fae90", "0fc718", "0f3801ef", "c5f8ae28", "00", "90"),
    )
]


def _xrstor(rng):
    modrm = rng.choice(XRSTOR_MODRMS)
    sib = [rng.randrange(32) << 3 | rng.choice([5, rng.randrange(8)])] if modrm & 7 == 4 else []
    no_base = (sib or [modrm])[0] & 7 == 5
    displacement = [4 * no_base, 1, 4][modrm >> 6]
    return bytes([0x0F, 0xAE, modrm, *sib, *rng.choices(_TELLING_BYTES, k=displacement)])


def _corrupt(rng, code):
    at = rng.randrange(len(code))
    flipped = bytes([code[at] ^ 1 << rng.randrange(8)])
    prefixed = bytes([rng.choice(PREFIXES), code[at]])
    return code[:at] + rng.choice([flipped, flipped, prefixed, b""]) + code[at + 1 :]


def _fragment(rng):
    xrstor = _xrstor(rng)
    code = rng.choice(
        [
            *(WRPKRU, xrstor, xrstor, *MASKED),
            *(WRPKRU + RING_CHECK, WRPKRU + b"\x48" + RING_CHECK, xrstor + MASK_CHECK),
            rng.choice([WRPKRU + MASK_CHECK, xrstor + RING_CHECK]),
            # Two sequences that end at the same address.
            bytes.fromhex("0faea800") + WRPKRU,
            bytes(rng.choices(_TELLING_BYTES, k=12)),
        ]
    )
    if rng.random() < 0.35:
        code = _corrupt(rng, code)
    return bytes(rng.choices(PREFIXES, k=rng.choice([0, 0, 0, 1, 2, 12]))) + code


@functools.cache
def _backgrounds(seed):
    rng = random.Random(seed)
    near_misses = b"".join(rng.choices(_NEAR_MISSES, k=8 * PAGE))
    return [near_misses] * 4 + [rng.randbytes(8 * PAGE), bytes(4 * PAGE), b"\x0f" * 4 * PAGE]


def two_pages(seed, number):
    rng = random.Random(f"{seed}/{number}")
    background = rng.choice(_backgrounds(seed))
    start = rng.randrange(len(background) - 2 * PAGE)
    pages = bytearray(background[start : start + 2 * PAGE])

    def put(code, offset):
        for index, byte in enumerate(code, offset):
            if 0 <= index < len(pages):
                pages[index] = byte

    offset = 0
    for _ in range(rng.randrange(12)):
        code = _fragment(rng)
        offset = rng.choice([offset, rng.randrange(2 * PAGE), rng.randrange(2 * PAGE)])
        put(code, offset)
        offset += len(code)
    for edge in (0, PAGE, 2 * PAGE):
        code = _fragment(rng)
        opcode = max(code.find(0x0F), 0)
        before_edge = rng.choice([rng.randint(-1, len(code) + 1), opcode + rng.randint(0, 4)])
        put(code, edge - before_edge)
    return bytes(pages)


def every_placement():
    """Each kind of sequence at each offset across the seam, with nothing else to hide it."""
    xrstors = [bytes([0x0F, 0xAE, modrm, sib]) for modrm in XRSTOR_MODRMS for sib in (0x24, 0x25)]
    for code in (WRPKRU, *MASKED, *xrstors):
        for before_seam in range(len(code) + 2):
            yield (bytes(PAGE - before_seam) + code).ljust(2 * PAGE, b"\0")
