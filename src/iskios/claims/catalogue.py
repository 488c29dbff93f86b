"""Reads experiments/claims/, which has one file for each paper."""

from collections.abc import Container, Iterator
from typing import Annotated

from pydantic import Field

from iskios import variants
from iskios.claims.claim import Claim
from iskios.claims.count_rule import CountedShare
from iskios.claims.erim_rules import AddedCycles, NotBuilt, Surveyed
from iskios.claims.order_rules import Costs, Dearer, MostRows, NoCost, WorstRows
from iskios.claims.percent_rules import Below, CausedShare, Near
from iskios.claims.protection_rule import Checks
from iskios.claims.syscall_rules import SyscallShare, TopSyscalls
from iskios.claims.terms import Terms
from iskios.datafiles import read_yaml
from iskios.errors import UsageError
from iskios.paths import data_root

_MAIN = "iskios-2021"
Entry = Annotated[
    Near
    | Below
    | CausedShare
    | Costs
    | NoCost
    | Dearer
    | WorstRows
    | MostRows
    | TopSyscalls
    | SyscallShare
    | CountedShare
    | AddedCycles
    | Surveyed
    | NotBuilt
    | Checks,
    Field(discriminator="rule"),
]


class PaperClaims(Terms):
    claims: list[Entry]


def load() -> list[PaperClaims]:
    folder = data_root() / "experiments/claims"
    found = [*folder.glob("*.yml"), *folder.glob("*.yaml")]
    if not (paths := sorted(found, key=lambda path: (path.stem != _MAIN, path))):
        raise UsageError(f"{folder} has no claims", remedy="restore its files")
    papers, known = [], variants.load()
    ids: set[str] = set()
    for path in paths:
        paper = read_yaml(path, PaperClaims)
        for claim in paper.claims:
            if fault := next(_faults(claim, paper, ids, known), None):
                raise UsageError(f"{path}: claim {claim.id}: {fault}")
            ids.add(claim.id)
        papers.append(paper)
    return papers


def _faults(
    claim: Claim, terms: Terms, ids: Container[str], known_variants: Container[str]
) -> Iterator[str]:
    if claim.id in ids:
        yield "another claim has this id"
    # A claim about a kernel of the paper that nothing builds here is not-run, and no mistake.
    tables = terms.rival.tables.values() if terms.rival else ()
    in_paper = {name for table in tables for name in (table.baseline, *table.columns)}
    for name in (terms.baseline, *claim.variants_named()):
        if name not in known_variants and name not in {*in_paper, *terms.erim_setups}:
            yield f"kernel-src/variants.yml has no variant '{name}'"
    yield from claim.faults(terms)
