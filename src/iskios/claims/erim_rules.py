"""The rules that only ERIM's claims need."""

from typing import Literal

from iskios.claims.claim import Claim, Finding, OverheadClaim, Text
from iskios.claims.evidence import Evidence
from iskios.claims.terms import Share, Terms
from iskios.claims.verdict import Verdict
from iskios.report.clocks import Clock
from iskios.report.erim import paper, results


class AddedCycles(OverheadClaim):
    """In each row, a gate adds no more than so many cycles."""

    is_percentage = True
    rule: Literal["added-cycles"]
    paper: Text
    at_most: float

    def _assess(self, evidence: Evidence, terms: Terms, clock: Clock) -> Finding:
        reading = self.of.read(evidence, terms, clock)
        reading.require(self.of.wanted(terms), 100)
        is_time = clock not in ("model", "instructions")
        scale = paper.load().cycles_per_second / 10**9 if is_time else 1
        added = [
            scale * (results.added_by_gate(reading.comparison, r) or 0) for r in reading.present
        ]
        measured = f"{min(added):.0f} to {max(added):.0f} cycles"
        said = [f"A gate adds {measured}", f"The claim needs at most {self.at_most:g}"]
        if is_time:
            said.append("Time is converted at the frequency of the paper's CPU")
        return Finding(max(added) <= self.at_most, measured, said)


class Surveyed(Claim):
    """The survey's share of rewritten sequences, or its scan's time for a page."""

    rule: Literal["surveyed"]
    paper: Text
    rewritten_at_least: Share | None = None
    us_per_page_at_most: float | None = None

    def variants_named(self) -> list[str]:
        return []

    def judge(self, evidence: Evidence, terms: Terms) -> Verdict:
        if not (survey := evidence.erim.counts.survey):
            return self._verdict("not-run", ["Clock: none", "The run has no erim-survey"])
        if self.us_per_page_at_most is not None:
            time, limit = survey.scan_us_per_page, self.us_per_page_at_most
            said = ["Clock: native time on the host", f"The claim needs at most {limit:g} µs"]
            return self._verdict(
                "holds" if time <= limit else "fails", said, f"{time:.2f} µs (native)"
            )
        if not (gone := [f.is_gone for each in survey.collections for f in each.findings]):
            return self._verdict("not-run", ["Clock: none", "The survey found no sequence"])
        least = self.rewritten_at_least or 100
        said = ["Clock: static (read from the binaries)", f"The claim needs at least {least:g}%"]
        holds = 100 * sum(gone) >= least * len(gone)
        measured = f"{sum(gone)} of {len(gone)} (static)"
        return self._verdict("holds" if holds else "fails", said, measured)


class NotBuilt(Claim):
    """It takes something that this project does not have."""

    rule: Literal["not-built"]
    paper: Text
    needs: Text

    def variants_named(self) -> list[str]:
        return []

    def judge(self, evidence: Evidence, terms: Terms) -> Verdict:
        return self._verdict("not-run", ["Clock: none", f"It needs {self.needs}"])
