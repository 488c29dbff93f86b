"""Figures 1 and 2, for each kernel and clock."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from iskios.report import clocks, names
from iskios.report.arithmetic import geomean_percent
from iskios.report.bars import NO_VALUE, Bar, Chart, Panel
from iskios.report.comparison import Comparison
from iskios.report.erim import paper, results, tables
from iskios.report.erim.results import NGINX, POINTERS, Results

_THEIRS = "The paper. Time on its authors' hardware"


def _bars(each: Comparison, rows: list[str], setup: str) -> list[Bar]:
    """Over the native set-up, with a standard deviation; then the geomean."""
    bars = []
    for row in rows:
        ours, native = results.mean(each, row, setup), results.mean(each, row, "native")
        if ours and native:
            sd = each.results[row, setup].sd
            bars.append(
                Bar(ours / native, ((ours - sd) / native, (ours + sd) / native) if sd else None)
            )
        else:
            bars.append(Bar(mark=NO_VALUE))
    return _with_geomean(bars)


def _with_geomean(bars: list[Bar]) -> list[Bar]:
    heights = [bar.height for bar in bars if bar.height]
    percent = geomean_percent(100 * (height - 1) for height in heights)
    is_whole = percent is not None and len(heights) == len(bars)
    return [*bars, Bar(1 + (percent or 0) / 100) if is_whole else Bar(mark=NO_VALUE)]


def _ours(kernel: str, each: Comparison) -> str:
    return f"This run, on {kernel}. {clocks.describe(each.clock)}"


def _throughput(title: str, kernel: str, each: Comparison) -> Chart:
    rows, printed = tables.one_worker(), paper.load()
    theirs = [Bar((printed.nginx[row].relative or 0) / 100) for row in rows]
    return Chart(
        title=title,
        quantity="normalised to native\n(higher is better)",
        labels=[*(f"{tables.size_of(row)} KiB" for row in rows), "geomean"],
        legend=[paper.NAME],
        panels=[
            Panel(_ours(kernel, each), {"erim": _bars(each, rows, "erim")}),
            Panel(_THEIRS, {"erim": _with_geomean(theirs)}),
        ],
        notes=[tables.ON_NGINX, f"The paper's bars are from its Table 4, on {printed.platform}."],
    )


def _pointers(title: str, kernel: str, each: Comparison) -> Chart:
    rows, geomeans = list(each.benchmarks), paper.load().pointer_geomeans
    quoted = ", ".join(f"{percent}% for {setup.upper()}" for setup, percent in geomeans.items())
    return Chart(
        title=title,
        quantity="normalised to native\n(lower is better)",
        labels=[*rows, "geomean"],
        legend=[setup.upper() for setup in geomeans],
        panels=[Panel(_ours(kernel, each), {s: _bars(each, rows, s) for s in geomeans})],
        notes=[tables.ON_POINTERS, f"The paper's geomean overheads are {quoted}."],
    )


@dataclass(frozen=True)
class Drawing:
    number: str
    subject: str
    suite: str
    make: Callable[[str, str, Comparison], Chart]

    @property
    def anchor(self) -> str:
        return f"figure{self.number}-erim"

    @property
    def title(self) -> str:
        return f"{paper.NAME} {names.title('figure', self.number, self.subject)}"

    def charts(self, found: Results) -> Iterator[tuple[str, str, Chart]]:
        """Each with the stem of its files, and its clock's line."""
        for clock, kernels in found.of(self.suite).items():
            for kernel, each in kernels.items():
                stem = f"{self.anchor}-{names.slug(kernel)}-{clock}"
                yield stem, clocks.describe(clock), self.make(self.title, kernel, each)


DRAWINGS = (
    Drawing("1", "NGINX's throughput with one worker", NGINX, _throughput),
    Drawing("2", "The cost of CPS and CPI", POINTERS, _pointers),
)
