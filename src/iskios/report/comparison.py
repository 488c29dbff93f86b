"""Compare every variant with the baseline, for one suite on one clock."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from iskios.report.arithmetic import GEOMEANS, Better, Formula
from iskios.report.clocks import IMPORTED_HOST, Clock
from iskios.report.grid import Change, Grid, Result
from iskios.report.measurements import Measurement, as_frame
from iskios.report.paper import PaperRow, PaperTable, labels_of, paper_of, rival_with

__all__ = ["SIZE_SUITE", "Benchmark", "Change", "Comparison", "Result"]

SIZE_SUITE = "size"


@dataclass(frozen=True)
class Benchmark:
    """A row of a table. Unit and direction are unknown if it never gave a value."""

    label: str
    unit: str
    better: Better | None


class _Benchmarks(Mapping[str, Benchmark]):
    """The paper's in its order, then the others in the file's. Each is made when asked for."""

    def __init__(self, frame: pd.DataFrame, labels: dict[str, str]) -> None:
        codes, names = pd.factorize(frame["benchmark"])
        # The example of each is its last row with a value, or else its last row.
        rank = np.arange(len(frame)) + len(frame) * (frame["status"] == "ok").to_numpy()
        best = np.zeros(len(names), dtype=np.intp)
        np.maximum.at(best, codes, rank)
        places = {name: place for place, name in enumerate(labels)}
        order = np.argsort([places.get(name, len(places)) for name in names], kind="stable")
        examples = frame.iloc[best[order] % len(frame)]

        self._labels = labels
        self.rows = {name: row for row, name in enumerate(examples["benchmark"].tolist())}
        self.units: list[str] = examples["unit"].tolist()
        self._betters = examples["better"].tolist()
        self.higher_is_better = (examples["better"] == "higher").to_numpy()

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[str]:
        return iter(self.rows)

    def __getitem__(self, name: str) -> Benchmark:
        row = self.rows[name]
        return Benchmark(self._labels.get(name, name), self.units[row], self._betters[row] or None)


class Comparison:
    """The numbers of one table and its figure. Its rows share one clock, so none can mix."""

    def __init__(self, rows: Sequence[Measurement] | pd.DataFrame, variants: Sequence[str]) -> None:
        """`variants` gives the order of the columns, the baseline first."""
        frame = rows if isinstance(rows, pd.DataFrame) else as_frame(rows)
        self.suite: str = frame["suite"].iloc[0]
        self.clock: Clock = frame["clock"].iloc[0]
        self.baseline = variants[0]
        present = set(frame["variant"].unique())
        self.others = [variant for variant in variants[1:] if variant in present]
        self.variants = [self.baseline, *self.others]
        self.hosts: list[str] = sorted(frame["host"].unique())

        self.source = rival_with(self.suite) or paper_of(self.baseline)
        self.counterpart: PaperTable | None = self.source.tables.get(self.suite)
        self.benchmarks = _Benchmarks(frame, labels_of(self.suite))
        rows_by_name, higher = self.benchmarks.rows, self.benchmarks.higher_is_better
        self._grid = Grid(frame, rows_by_name, self.variants, higher)
        self.results = self._grid.results
        self.changes = self._grid.changes

    @cached_property
    def geomeans(self) -> dict[str, Change]:
        return {each: self.change(self.benchmarks, each) for each in self.variants}

    @property
    def has_imported_rows(self) -> bool:
        """Whether any figure came from `iskios import`, whatever clock its file named."""
        return self.clock == "imported" or any(h.startswith(IMPORTED_HOST) for h in self.hosts)

    @cached_property
    def paper(self) -> PaperTable | None:
        """The paper's table, if it has our baseline and some of our rows and columns."""
        table = self.counterpart
        if table is None or table.baseline != self.baseline:
            return None
        shares_rows = any(name in self.benchmarks for name in table.labels)
        return table if shares_rows and table.rows.keys() & self.others else None

    @property
    def has_higher_is_better(self) -> bool:
        """Whether overhead and slowdown differ anywhere."""
        return bool(self.benchmarks.higher_is_better.any())

    @property
    def paper_rows_not_run(self) -> list[str]:
        """The labels of the paper's benchmarks that no variant ran."""
        labels = self.paper.labels if self.paper else {}
        return [label for name, label in labels.items() if name not in self.benchmarks]

    def paper_row(self, benchmark: str, variant: str) -> PaperRow | None:
        return self.paper.rows.get(variant, {}).get(benchmark) if self.paper else None

    def paper_geomean(self, variant: str) -> float | None:
        return self.paper.comparable_geomean(variant) if self.paper else None

    def geomean_by(self, formula: Formula, variant: str) -> float | None:
        return GEOMEANS[formula](self._overheads(variant))

    def maximum(self, variant: str) -> float | None:
        return max(self._overheads(variant), default=None)

    def _overheads(self, variant: str) -> Iterator[float]:
        overheads = (self.changes[name, variant].overhead for name in self.benchmarks)
        return (each for each in overheads if each is not None)

    def change(self, benchmarks: Iterable[str], variant: str, over: str | None = None) -> Change:
        """`over` names a variant to take the baseline's place."""
        return self._grid.change(benchmarks, variant, over or self.baseline)

    def cells(self) -> pd.DataFrame:
        """`results` and `changes` in bulk and in their order, with NaN for None. Read-only."""
        cells = self._grid.as_frame()
        units = pd.Categorical(self.benchmarks.units)
        return cells.assign(unit=units.repeat(len(self.variants)))
