"""Fuzzes the kernel's scanner against iced-x86.

ISKIOS_FUZZ_PAIRS sets how many pairs of pages are tried, and ISKIOS_FUZZ_SEED which.
"""

import functools
import os
import random
from collections import Counter

import pytest

from . import corpus, oracle
from .oracle import PAGE
from .scanner import MAX_SITES, SOURCE, Disagreement, Scanner

USUAL_SEED, USUAL_PAIRS = "0", 500
SEED = os.environ.get("ISKIOS_FUZZ_SEED", USUAL_SEED)
PAIRS = int(os.environ.get("ISKIOS_FUZZ_PAIRS", USUAL_PAIRS))


class Case:
    """Two neighbouring pages, and the decoder's view of them."""

    def __init__(self, name, code):
        self.name, self.code = name, code
        self.pages = code[:PAGE], code[PAGE:]
        self.sequences = oracle.sequences(code)
        self.exposed = [s for s in self.sequences if not oracle.is_masked(code, s)]
        self.unguarded = {s.opcode for s in self.sequences if not oracle.is_guarded(code, s)}
        self.needed = [
            oracle.sites_needed(code[base : base + PAGE], self._sequences_from(base))
            for base in (0, PAGE)
        ]

    def _sequences_from(self, base):
        later = (s for s in self.sequences if s.opcode >= base)
        return [s._replace(opcode=s.opcode - base, end=s.end - base) for s in later]


@functools.lru_cache(maxsize=USUAL_PAIRS)
def fuzzed(seed, number):
    return Case(f"pair {number} of seed {seed}", corpus.two_pages(seed, number))


@functools.cache
def placed():
    return [Case(f"placement {n}", code) for n, code in enumerate(corpus.every_placement())]


def usual_cases():
    return [*placed(), *(fuzzed(USUAL_SEED, number) for number in range(USUAL_PAIRS))]


def no_sequence_escapes(scanner, case):
    sites = [scanner.sites(page) for page in case.pages]
    for opcode, end, _ in case.exposed:
        holders = {opcode // PAGE, (opcode + 2) // PAGE} & {0, 1}
        # What ends beyond the second page is the decoder's padding, not this pair's.
        if opcode + 3 <= 2 * PAGE and not any(
            sites[page] is None or end - page * PAGE in sites[page] for page in holders
        ):
            missed = case.code[opcode:end].hex(" ")
            raise Disagreement(f"{case.name}: {missed} at {opcode} is not among {sites}")


def sites_and_overflows_are_exact(scanner, case):
    for page, needed in zip(case.pages, case.needed, strict=True):
        found = scanner.sites(page)
        if found != (sorted(needed) if len(needed) <= MAX_SITES else None):
            raise Disagreement(f"{case.name}: the sites are {sorted(needed)}, not {found}")


def unguarded_sequences_are_exact(scanner, case):
    rng = random.Random(case.name)
    longest = PAGE - scanner.reach
    windows = [(0, longest), (PAGE // 2, longest), (PAGE, longest)]
    # Each sequence is also the last byte of a range, and the first beyond one.
    for opcode, _, _ in sorted(case.sequences):
        lead = rng.randint(0, min(opcode, 40))
        if opcode + scanner.reach < len(case.code):
            windows += [(opcode - lead, lead), (opcode - lead, lead + 1)]
    for base, stop in windows:
        code = case.code[base : base + stop + scanner.reach]
        expected = sorted(at - base for at in case.unguarded if 0 <= at - base < stop)
        for start, first in zip([0, *(at + 1 for at in expected)], [*expected, stop], strict=True):
            if (found := scanner.first_unguarded(code, start, stop)) != first:
                where = f"{case.name}, in [{start}, {stop}) from {base}"
                raise Disagreement(f"{where}: the first unguarded is {first}, not {found}")


PROPERTIES = [no_sequence_escapes, sites_and_overflows_are_exact, unguarded_sequences_are_exact]


@pytest.fixture(scope="module")
def scanner(tmp_path_factory):
    return Scanner(SOURCE, tmp_path_factory.mktemp("scanner"))


@pytest.mark.parametrize("holds", PROPERTIES)
def test_every_placement_across_the_seam(scanner, holds):
    for case in placed():
        holds(scanner, case)


def test_fuzzed_pages(scanner):
    for number in range(PAIRS):
        case = fuzzed(SEED, number)
        for holds in PROPERTIES:
            holds(scanner, case)


def test_the_fuzzed_pages_reach_every_kind_of_case():
    """Pages that all overflowed, or held nothing, would pass whatever the scanner did."""
    seen = Counter()
    for case in (fuzzed(USUAL_SEED, number) for number in range(USUAL_PAIRS)):
        seen.update(f"{min(len(needed), MAX_SITES + 1)} sites" for needed in case.needed)
        for s in case.sequences:
            kind = "wrpkru" if s.is_wrpkru else "xrstor"
            seen[f"guarded {kind}"] += s.opcode not in case.unguarded
            seen[f"{kind} across the seam"] += s.opcode < PAGE < s.end
            seen["masked"] += s not in case.exposed
    assert len(seen) == 11
    assert min(seen.values()) >= 30, seen


ESCAPES, SITES, GUARDS = PROPERTIES
MUTATIONS = {
    "operand-length": (ESCAPES, "(base == 5 ? 4 : 0)", "(base == 5 && !has_sib ? 4 : 0)"),
    "sib-in-next-page": (ESCAPES, "SIB_NO_BASE\t0x05", "SIB_NO_BASE\t0x04"),
    "head-of-page": (ESCAPES, "add_site(sites, 2);", ";"),
    "tail-of-page": (ESCAPES, "sites->count = PKK_MAX_SITES + 1;", ";"),
    "word-search": (ESCAPES, "EACH_BYTE(0x80)", "(EACH_BYTE(0x80) >> 8)"),
    "mask-unchecked": (ESCAPES, "mask, sizeof(mask)) &&", "mask, 1) &&"),
    "lfence": (SITES, "modrm < 0xc0 && ", ""),
    "duplicate-site": (SITES, "sites->after[i] == after", "false"),
    "read-after-page": (SITES, "modrm + 1 < PKK_PAGE_BYTES", "true"),
    "read-before-page": (SITES, "offset < sizeof(mask) || ", ""),
    "short-guard": (GUARDS, "sizeof(ring_check))", "sizeof(ring_check) - 1)"),
    "range-overrun": (GUARDS, "to - from >= 8", "to - from >= 7"),
}


@pytest.mark.parametrize(("holds", "old", "new"), MUTATIONS.values(), ids=MUTATIONS)
def test_a_mutated_scanner_is_caught(tmp_path, holds, old, new):
    source = SOURCE.read_text()
    assert source.count(old) == 1, "the scanner has changed; adapt this mutation"
    (tmp_path / "mutant.c").write_text(source.replace(old, new))
    mutant = Scanner(tmp_path / "mutant.c", tmp_path)
    cases = usual_cases()
    with pytest.raises(Disagreement):
        for case in cases:
            holds(mutant, case)
