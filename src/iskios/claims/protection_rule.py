"""The rule that ties a protection to the checks that show it, and to their controls."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from iskios.checks import matrix
from iskios.checks.table import Protection
from iskios.claims.claim import Claim, Text
from iskios.claims.evidence import Evidence
from iskios.claims.figures import some
from iskios.claims.terms import Terms
from iskios.claims.verdict import Verdict

_CLOCK = "Clock: none (protection checks)"
_OfKrx = Literal["layout", "range-checks", "shuffle", "xor-keys", "decoys", "tracing"]


def _working_everywhere(given: object) -> object:
    return dict.fromkeys(map(str, given), "works") if isinstance(given, list) else given


_Working = Annotated[Mapping[str, Literal["works", "n/a"]], BeforeValidator(_working_everywhere)]


class Checks(Claim):
    """`refused` and `works` map each check to its control, the result on the baseline."""

    rule: Literal["checks"]
    paper: Text
    protection: Protection | _OfKrx
    refused: Mapping[str, Literal["goes-through", "stopped", "works", "n/a"]]
    works: _Working = Field(default_factory=dict)
    goes_through: tuple[str, ...] = ()
    """What the paper admits that the protection does not stop."""
    but: tuple[str, ...] = ()
    """Variants that have the protection, and of which the paper does not claim this."""
    has_own_controls: bool = False
    """Each of its probes runs a control first, and the baseline has no result."""

    def variants_named(self) -> list[str]:
        return list(self.but)

    def faults(self, terms: Terms) -> Iterator[str]:
        if self.protection == "otherwise":
            yield "'otherwise' is no protection"
        if set(self.refused.values()) <= {"n/a"} and not (self.has_own_controls and self.refused):
            yield "'refused' needs a check that has a control on the baseline"

    def judge(self, evidence: Evidence, terms: Terms) -> Verdict:
        if (found := evidence.checks) is None:
            return self._verdict("not-run", [_CLOCK, "The run has no checks"])
        paper = evidence.variants[terms.baseline].paper
        having = [
            name
            for name, each in evidence.variants.items()
            if each.paper == paper and self.protection in each.declared and name not in self.but
        ]
        if not (protected := [name for name in having if name in found.variants]):
            gap = f"The checks ran on no variant with this protection ({some(having)})"
            return self._verdict("not-run", [_CLOCK, gap])

        cells = {row.name: row.results for row in found.checks}
        needed = list(self._needed(protected, terms.baseline))
        wrong, missing = [], []
        for check, variant, result in needed:
            if (cell := cells.get(check, {}).get(variant)) is None:
                missing.append(f"{check} on {variant}")
            elif not cell.ok or cell.result != result:
                wrong.append(f"{check} on {variant} is {matrix.label(cell)} (needs {result})")

        said = [_CLOCK]
        if wrong:
            said.append(some(wrong))
        if missing:
            said.append(f"The run has no result for {some(missing)}")
        measured = f"{len(needed) - len(wrong) - len(missing)} of {len(needed)} results as claimed"
        if wrong:
            return self._verdict("fails", said, measured)
        if missing:
            return self._verdict("not-run", said)
        return self._verdict("holds", [*said, *self._account(protected, terms.baseline)], measured)

    def _needed(self, protected: list[str], baseline: str) -> Iterator[tuple[str, str, str]]:
        """Each check, variant and the result that the claim needs there."""
        for result, controls in (("refused", self.refused), ("works", self.works)):
            for check, control in controls.items():
                yield from ((check, variant, result) for variant in protected)
                if not self.has_own_controls:
                    yield check, baseline, control
        for check in self.goes_through:
            yield from ((check, variant, "goes-through") for variant in protected)

    def _account(self, protected: list[str], baseline: str) -> Iterator[str]:
        attempts = [f"{check} ({baseline}: {control})" for check, control in self.refused.items()]
        if self.has_own_controls:
            attempts = [*self.refused, "each beside its own control"]
        yield f"Refused on {some(protected)}: {', '.join(attempts)}"
        if self.goes_through:
            yield f"Going through all the same: {', '.join(self.goes_through)}"
        if self.works:
            yield f"Still working: {', '.join(self.works)}"
