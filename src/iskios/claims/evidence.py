"""What a run offers for judging claims."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from iskios import variants
from iskios.checks import results
from iskios.erim import counts
from iskios.measure import read_counts, syscall_table
from iskios.measure.read_counts import KernelReads
from iskios.report.clocks import Clock
from iskios.report.comparison import Comparison
from iskios.report.erim import results as of_erim


class NoEvidence(Exception):
    """The run lacks what a claim needs. The message says what, as a sentence without its stop."""


@dataclass(frozen=True)
class Evidence:
    comparisons: Mapping[tuple[str, Clock], Comparison]
    checks: results.Results | None
    syscalls: Sequence[syscall_table.SyscallRow]
    variants: Mapping[str, variants.Variant]
    read_counts: Sequence[KernelReads] = ()
    erim: of_erim.Results = field(default_factory=of_erim.Results)

    @classmethod
    def of_run(cls, run_dir: Path, comparisons: Sequence[Comparison]) -> "Evidence":
        erim = of_erim.gather(comparisons, counts.of_run(run_dir))
        comparisons = [
            *comparisons,
            *(c for each in erim.by_kernel.values() for c in each.values()),
        ]
        return cls(
            # Reversed, so that among a suite's imported clocks its headline wins.
            comparisons={(each.suite, _clock(each)): each for each in reversed(comparisons)},
            checks=results.of_run(run_dir),
            syscalls=syscall_table.of_run(run_dir),
            variants=variants.load(),
            read_counts=read_counts.of_run(run_dir),
            erim=erim,
        )


def _clock(comparison: Comparison) -> Clock:
    """A file can name any clock, and that must not make its figures ours."""
    return "imported" if comparison.has_imported_rows else comparison.clock
