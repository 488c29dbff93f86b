"""Turns the rows ROW/SETUP of each kernel into a comparison of its set-ups."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from iskios.erim.counts import Counts
from iskios.report.clocks import Clock
from iskios.report.comparison import Comparison
from iskios.report.record import Measurement

GATES, NGINX, SQLITE, POINTERS = "erim-gates", "erim-nginx", "erim-sqlite", "erim-pointers"
_BASELINES = {GATES: "plain", NGINX: "native", SQLITE: "native", POINTERS: "native"}


def is_own(comparison: Comparison) -> bool:
    return comparison.suite in _BASELINES and all("/" in name for name in comparison.benchmarks)


def suite_on(suite: str, kernel: str) -> str:
    """What a claim calls one kernel's comparison."""
    return f"{suite} on {kernel}"


@dataclass(frozen=True)
class Results:
    whole: list[Comparison] = field(default_factory=list)
    """As measurements.csv has them, across kernels."""
    by_kernel: dict[tuple[str, Clock], dict[str, Comparison]] = field(default_factory=dict)
    counts: Counts = field(default_factory=Counts)

    def __bool__(self) -> bool:
        return bool(self.by_kernel or self.counts.survey)

    def of(self, suite: str) -> dict[Clock, dict[str, Comparison]]:
        """The headline clock first."""
        return {clock: each for (own, clock), each in self.by_kernel.items() if own == suite}

    def switches(self, suite: str, kernel: str, row: str, setup: str) -> float | None:
        """In a million modelled cycles."""
        wanted = (suite, kernel, row, setup)
        found = (s for s in self.counts.switches if (s.suite, s.variant, s.row, s.setup) == wanted)
        return next((each.per_million_cycles for each in found), None)


def _rows(whole: Comparison, kernel: str) -> Iterator[Measurement]:
    for name, benchmark in whole.benchmarks.items():
        row, _, setup = name.rpartition("/")
        result = whole.results[name, kernel]
        shared = {"suite": suite_on(whole.suite, kernel), "benchmark": row, "variant": setup}
        shared["clock"] = "imported" if whole.has_imported_rows else whole.clock
        for (host, build, repetition), value in result.samples.items():
            trial = {"host": host, "build": build, "repetition": repetition}
            scale = {"value": value, "unit": benchmark.unit, "better": benchmark.better}
            yield Measurement.model_validate(shared | trial | scale)
        if not result.samples and (result.failures or result.skips):
            yield Measurement.model_validate(shared | {"repetition": 1, "status": result.status})


def gather(comparisons: Iterable[Comparison], counts: Counts) -> Results:
    results = Results([each for each in comparisons if is_own(each)], {}, counts)
    for whole in results.whole:
        for kernel in whole.variants:
            if rows := list(_rows(whole, kernel)):
                setups = dict.fromkeys([_BASELINES[whole.suite], *(row.variant for row in rows)])
                kernels = results.by_kernel.setdefault((whole.suite, rows[0].clock), {})
                kernels[kernel] = Comparison(rows, list(setups))
    return results


def mean(comparison: Comparison, row: str, setup: str) -> float | None:
    is_there = row in comparison.benchmarks and setup in comparison.variants
    return comparison.results[row, setup].mean if is_there else None


def relative(comparison: Comparison, row: str) -> float | None:
    """ERIM's throughput, in percent of the native one."""
    ours, native = mean(comparison, row, "erim"), mean(comparison, row, "native")
    return 100 * ours / native if ours and native else None


def added_by_gate(comparison: Comparison, row: str) -> float | None:
    gated, plain = mean(comparison, row, "erim"), mean(comparison, row, "plain")
    return gated - plain if gated and plain else None
