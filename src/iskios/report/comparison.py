"""Compare every variant with the baseline, for one suite on one clock."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import fmean, stdev

from iskios.report.arithmetic import Better, geomean_percent, overhead_percent, slowdown_percent
from iskios.report.clocks import Clock
from iskios.report.intervals import Interval, Pair, Samples, overhead_interval
from iskios.report.measurements import Measurement
from iskios.report.paper import PaperRow, PaperTable, load_paper

SIZE_SUITE = "size"


@dataclass(frozen=True)
class Benchmark:
    """A row of a table. Unit and direction are unknown if it never gave a value."""

    label: str
    unit: str
    better: Better | None


@dataclass(frozen=True)
class Result:
    """All repetitions of one benchmark on one variant."""

    samples: Samples
    failures: int
    skips: int

    @property
    def status(self) -> str:
        if self.samples:
            return "ok"
        if self.failures:
            return "failed"
        return "skipped" if self.skips else "not run"

    @property
    def mean(self) -> float | None:
        return fmean(self.samples.values()) if self.samples else None

    @property
    def sd(self) -> float | None:
        return stdev(self.samples.values()) if len(self.samples) > 1 else None


@dataclass(frozen=True)
class Change:
    """A variant against the baseline, in percent, over `count` benchmarks."""

    count: int = 0
    overhead: float | None = None
    slowdown: float | None = None
    interval: Interval | None = None
    lacks: dict[str, str] = field(default_factory=dict)  # benchmark: why it has no ratio


class Comparison:
    """The numbers of one table and its figure. Its rows share one clock, so none can mix."""

    def __init__(self, rows: Sequence[Measurement], variants: Sequence[str]) -> None:
        """`variants` gives the order of the columns, the baseline first."""
        self.suite: str = rows[0].suite
        self.clock: Clock = rows[0].clock
        self.baseline = variants[0]
        present = {row.variant for row in rows}
        self.others = [variant for variant in variants[1:] if variant in present]
        self.variants = [self.baseline, *self.others]
        self.hosts = sorted({row.host for row in rows})

        self.counterpart: PaperTable | None = load_paper().tables.get(self.suite)
        self.benchmarks = _benchmarks(rows, self.counterpart.labels if self.counterpart else {})

        grouped = defaultdict(list)
        for row in rows:
            grouped[row.benchmark, row.variant].append(row)
        cells = [(name, variant) for name in self.benchmarks for variant in self.variants]
        self.results = {cell: _result(grouped[cell]) for cell in cells}
        self.changes = {(name, variant): self.change([name], variant) for name, variant in cells}
        self.geomeans = {each: self.change(self.benchmarks, each) for each in self.variants}

    @property
    def paper(self) -> PaperTable | None:
        """The paper's table, if it has our baseline and some of our rows and columns."""
        table = self.counterpart
        if table is None or table.baseline != self.baseline:
            return None
        shares_rows = table.labels.keys() & self.benchmarks
        return table if shares_rows and table.rows.keys() & self.others else None

    @property
    def has_higher_is_better(self) -> bool:
        """Whether overhead and slowdown differ anywhere."""
        return any(benchmark.better == "higher" for benchmark in self.benchmarks.values())

    @property
    def paper_rows_not_run(self) -> list[str]:
        """The labels of the paper's benchmarks that no variant ran."""
        labels = self.paper.labels if self.paper else {}
        return [label for name, label in labels.items() if name not in self.benchmarks]

    def paper_row(self, benchmark: str, variant: str) -> PaperRow | None:
        return self.paper.rows.get(variant, {}).get(benchmark) if self.paper else None

    def paper_geomean(self, variant: str) -> float | None:
        return self.paper.geomeans.get(variant) if self.paper else None

    def _obstacle(self, benchmark: str, variant: str) -> str | None:
        """Why this benchmark gives no ratio, if it gives none."""
        for name, where in ((variant, ""), (self.baseline, f" on {self.baseline}")):
            result = self.results[benchmark, name]
            if not result.mean:
                return ("zero" if result.samples else result.status) + where
        return None

    def change(self, benchmarks: Iterable[str], variant: str) -> Change:
        pairs, lacks = [], {}
        for name in benchmarks:
            if obstacle := self._obstacle(name, variant):
                lacks[name] = obstacle
            elif better := self.benchmarks[name].better:
                ours, base = self.results[name, variant], self.results[name, self.baseline]
                pairs.append(Pair(ours.samples, base.samples, better))
        means = [(fmean(p.variant.values()), fmean(p.baseline.values()), p.better) for p in pairs]
        overheads = [overhead_percent(*each) for each in means]
        return Change(
            count=len(pairs),
            # One row has an overhead even where a geomean of it would be undefined.
            overhead=overheads[0] if len(overheads) == 1 else geomean_percent(overheads),
            slowdown=geomean_percent(slowdown_percent(*each) for each in means),
            interval=None if variant == self.baseline else overhead_interval(pairs),
            lacks=lacks,
        )


def _benchmarks(rows: Sequence[Measurement], labels: dict[str, str]) -> dict[str, Benchmark]:
    """The paper's benchmarks in its order, then the others in the file's."""
    examples = {row.benchmark: row for row in rows}
    examples |= {row.benchmark: row for row in rows if row.status == "ok"}
    return {
        name: Benchmark(labels.get(name, name), examples[name].unit, examples[name].better)
        for name in [*labels, *examples]
        if name in examples
    }


def _result(rows: Sequence[Measurement]) -> Result:
    return Result(
        samples={(r.host, r.build, r.repetition): r.value for r in rows if r.value is not None},
        failures=sum(row.status == "failed" for row in rows),
        skips=sum(row.status == "skipped" for row in rows),
    )
