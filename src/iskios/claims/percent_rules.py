"""Rules about the size of an overhead. For run time, only hardware can decide them."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from iskios.claims.claim import Finding, OverheadClaim, Text
from iskios.claims.estimate import Estimate
from iskios.claims.evidence import Evidence, NoEvidence
from iskios.claims.figures import Figure, Reading
from iskios.claims.terms import Percent, Share, Terms, Tolerance
from iskios.report.clocks import Clock
from iskios.report.numbers import percent


def band(centre: float, tolerance: float) -> str:
    if not tolerance:
        return f"The claim needs exactly {percent(centre)}"
    return f"The claim needs {percent(centre - tolerance)} to {percent(centre + tolerance)}"


class Near(OverheadClaim):
    """The overhead is the paper's, within a tolerance."""

    is_percentage = True
    rule: Literal["near"]
    paper: Percent
    tolerance: Tolerance
    beside: str | None = None

    def _assess(self, evidence: Evidence, terms: Terms, clock: Clock) -> Finding:
        reading = self.of.read(evidence, terms, clock)
        centre, paper, said = self.paper, "", reading.caveats()
        if reading.lacks:
            centre = _in_paper(reading, terms, reading.present)
            paper = (
                f"{percent(centre)} on our {len(reading.present)} rows ({self.printed()} on all)"
            )
            said.append(f"On the same rows the paper has {percent(centre)}")
        if self.beside:
            with suppress(NoEvidence):
                other = self.of.model_copy(update={"rows": (self.beside,)})
                said.append(f"In {self.beside} it is {other.read(evidence, terms, clock).estimate}")
        return Finding(
            reading.estimate.within(self.tolerance, centre),
            str(reading.estimate),
            [str(reading), band(centre, self.tolerance), *said],
            paper,
        )


class Below(OverheadClaim):
    """The overhead is under a limit that the paper states."""

    is_percentage = True
    rule: Literal["below"]
    paper: Percent

    def printed(self) -> str:
        return f"under {self.paper:g}%"

    def _assess(self, evidence: Evidence, terms: Terms, clock: Clock) -> Finding:
        reading = self.of.read(evidence, terms, clock)
        limit, paper, said = self.paper, "", reading.caveats()
        if reading.lacks:
            part = _in_paper(reading, terms, reading.present)
            whole = _in_paper(reading, terms, self.of.wanted(terms))
            limit += part - whole
            paper = f"under {percent(limit)} on our {len(reading.present)} rows"
            paper += f" ({self.printed()} on all)"
            said.append(
                f"The paper has {percent(part)} on the same rows and {percent(whole)} on all, "
                "and the limit moves by the difference"
            )
        return Finding(
            reading.estimate.below(limit),
            str(reading.estimate),
            [str(reading), f"The claim needs less than {percent(limit)}", *said],
            paper,
        )


class CausedShare(OverheadClaim):
    """More than a share of the overhead is gone, or remains, in the variant `without`."""

    is_percentage = True
    rule: Literal["share", "remains"]
    paper: Text
    without: str
    above: Share

    def _share(self, left: float, total: float) -> float:
        return 100 * left / total if self.rule == "remains" else 100 - 100 * left / total

    def _figures(self) -> list[Figure]:
        return [self.of, self.of.model_copy(update={"variant": self.without})]

    def _assess(self, evidence: Evidence, terms: Terms, clock: Clock) -> Finding:
        whole, rest = (figure.read(evidence, terms, clock) for figure in self._figures())
        for reading in (whole, rest):
            reading.require(self.of.wanted(terms), 100)
        said = [str(whole), str(rest)]
        total, left = whole.estimate, rest.estimate
        if not (is_dearer := total.above(self.of.tie(terms))):
            said.append(f"{self.of.variant} has no clear overhead to take a share of")
            return Finding(is_dearer, "no overhead", said)
        ends = [self._share(a, b) for a in (left.low, left.high) for b in (total.low, total.high)]
        share = Estimate(self._share(left.value, total.value), min(ends), max(ends))
        said.append(f"The share is {share}, and the claim needs more than {self.above:g}%")
        said += dict.fromkeys([*whole.caveats(), *rest.caveats()])
        return Finding(share.above(self.above), f"{share} of the overhead", said)


def _in_paper(reading: Reading, terms: Terms, rows: Sequence[str]) -> float:
    if (figure := reading.figure.in_paper(terms, rows)) is None:
        raise NoEvidence(
            f"{reading.caveats()[0]}, and the paper prints no rows of {reading.subject} "
            "from which to take its figure for the others"
        )
    return figure
