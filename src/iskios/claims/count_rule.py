"""The rule about shares of a kernel's range checks, which need no hardware."""

from typing import Literal

from iskios.claims.claim import Claim
from iskios.claims.estimate import Estimate
from iskios.claims.evidence import Evidence
from iskios.claims.percent_rules import band
from iskios.claims.terms import Percent, Terms, Tolerance
from iskios.claims.verdict import Verdict
from iskios.report import clocks, range_checks


class CountedShare(Claim):
    """The share is the paper's, within a tolerance."""

    rule: Literal["counted-share"]
    share: range_checks.ShareName
    paper: Percent
    tolerance: Tolerance

    def variants_named(self) -> list[str]:
        return list(range_checks.LEVELS)

    def judge(self, evidence: Evidence, terms: Terms) -> Verdict:
        found = range_checks.share(self.share, evidence.read_counts)
        said = [clocks.describe("static"), found.account]
        if found.percent is None:
            return self._verdict("not-run", said)
        share = Estimate.of(found.percent)
        return self._verdict(
            "holds" if share.within(self.tolerance, self.paper) else "fails",
            [*said, band(self.paper, self.tolerance)],
            f"{share} (static)",
        )
