"""The results for a terminal."""

from iskios.calibration.results import CONFIDENCE, Results, Shape, Time
from iskios.calibration.settings import OURS, PAPER, SEQUENCES

_NOT_RUN = "not run"


def _time(time: Time | None) -> str:
    return f"{time.median:.2f} ±{(time.high - time.low) / 2:.2f}" if time else _NOT_RUN


def _row(shape: Shape) -> list[str]:
    ratio = shape.ours_over_paper
    return [
        shape.name,
        *(_time(shape.ns_per_call[each]) for each in SEQUENCES),
        "/".join(f"{shape.writes_per_call[each]:.2f}" for each in (PAPER, OURS)),
        f"{ratio.median:.3f} [{ratio.low:.3f}, {ratio.high:.3f}]" if ratio else "",
        shape.verdict,
    ]


def _verdict(results: Results) -> str:
    def named(verdict: str) -> str:
        return ", ".join(each.name for each in results.shapes if each.verdict == verdict)

    if results.ours_is_no_slower is None:
        return f"undecided. It holds in the shapes that ran, but not run were {named(_NOT_RUN)}"
    return "holds" if results.ours_is_no_slower else f"fails, in {named('slower')}"


def render(results: Results) -> str:
    rows = [["shape", *SEQUENCES, "writes", "ours/paper", "ours is"], *map(_row, results.shapes)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = [
        "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
        for name, *cells in rows
    ]
    keyless = ", like all code that writes its shadow, for want of protection keys"
    return "\n".join(
        [
            f"Nanoseconds per call and return on {results.cpu}, timed natively",
            "",
            *table,
            "",
            f"Medians of {results.layouts} layouts of the code, ± half the interquartile range.",
            f"Brackets hold the {CONFIDENCE:.0%} confidence interval. Writes are per call, "
            "the paper's/ours.",
            f"wrpkru: {_time(results.ns_per_wrpkru)}{' ns' if results.ns_per_wrpkru else keyless}",
            f"Ours is no slower than the paper's: {_verdict(results)}.",
        ]
    )
